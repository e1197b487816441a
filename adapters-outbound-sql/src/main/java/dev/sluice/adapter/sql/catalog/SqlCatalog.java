package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.TableDetail.ColumnDetail;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.ConstantDefaults;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.derived.Derivations;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the SQL engines' catalogs share. Each supplies queries whose rows have the shapes given here. */
public abstract class SqlCatalog implements Catalog {
    /** Keeps a query's parameters and branches within every engine's limits. */
    private static final int NAMES_PER_QUERY = 100;

    private static final int MAX_MATCHES = 200_000;

    protected final Queries queries;

    protected SqlCatalog(Queries queries) {
        this.queries = queries;
    }

    @Override
    public abstract Dialect dialect();

    /**
     * Rows as {@link FactRows} reads them, with the roles {@code table}, {@code system}, {@code invisible},
     * {@code relative}, {@code view} and {@code default}.
     *
     * @param names at least one
     */
    protected abstract Sql resolving(List<TableName> names);

    protected List<Row> resolved(List<TableName> names) {
        return resolving(names).rows(queries);
    }

    /**
     * What lies inside the columns of rows that {@link #resolving} gave, as rows of the role {@code field} that name it by
     * its dotted path from the column. Only a table that has such a column costs a query. Definitions that {@link #resolving} cannot
     * bring come here too, a column's in a row of the role {@code generated}.
     */
    protected List<Row> fieldsIn(List<Row> resolved) {
        return List.of();
    }

    protected abstract Column.Kind kind(String type);

    /** Schema, table, kind, rows, bytes, comment. */
    protected abstract Sql listing(boolean estimates);

    /** Schema, table, column, type, comment. */
    protected abstract Sql searching(List<Glob> patterns);

    @Override
    public abstract SqlStructure whole();

    @Override
    public final CatalogFacts facts(Set<TableName> names) {
        Map<TableName, List<CatalogFacts.Table>> defaults = new HashMap<>();
        for (TableName name : names) {
            if (name.equals(ConstantDefaults.OF_ALL)) {
                defaults.put(name, withConstantDefaults(defaults()));
            }
            ConstantDefaults.tableOf(name).ifPresent(table -> defaults.put(name, withConstantDefaults(table)));
        }
        return Derivations.follow(names, dialect(), this::resolve).and(new CatalogFacts(null, defaults));
    }

    private List<CatalogFacts.Table> withConstantDefaults(List<Row> columns) {
        return columns.stream()
                .filter(row -> ConstantDefaults.holdsValue(row.text(4)))
                .map(row -> new CatalogFacts.Table(
                        row.table(0), false, List.of(new Column(row.text(2), kind(row.text(3)))), List.of()))
                .toList();
    }

    private List<CatalogFacts.Table> withConstantDefaults(TableName name) {
        List<Column> columns = whole().columnDetails(name).stream()
                .filter(detail -> ConstantDefaults.holdsValue(Objects.requireNonNullElse(detail.defaultValue(), "")))
                .map(ColumnDetail::column)
                .toList();
        return columns.isEmpty()
                ? List.of()
                : resolve(Set.of(name)).facts().resolve(name).stream()
                        .map(table -> new CatalogFacts.Table(table.name(), false, columns, List.of()))
                        .toList();
    }

    /** Rows of a schema, a table, a column, its type for {@link #kind} and its default as SQL. */
    protected List<Row> defaults() {
        return List.of();
    }

    @Override
    public final List<Value.Obj> sample(TableName table, List<Column> wanted, int most) {
        List<String> columns = wanted.stream()
                .filter(column -> column.kind() == Column.Kind.TEXT || column.kind() == Column.Kind.OTHER)
                .map(Column::name)
                .toList();
        if (columns.isEmpty()) {
            return List.of();
        }
        String query = "SELECT " + columns.stream().map(dialect()::quote).collect(Collectors.joining(", ")) + " FROM "
                + dialect().quote(table) + " LIMIT " + most;
        List<Value.Obj> rows = new ArrayList<>();
        queries.eachStored(
                query,
                row -> rows.add(new Value.Obj(IntStream.range(0, columns.size())
                        .mapToObj(i -> new Value.Field(columns.get(i), Value.of(row.text(i))))
                        .toList())));
        return rows;
    }

    @Override
    public final void expectToDescribe(Set<TableName> readings, TableName table) {
        List<Sql> parts = whole().describing(table);
        if (!parts.isEmpty()) {
            queries.expect(
                    Stream.concat(Stream.of(resolving(inOrder(readings)), resolving(List.of(table))), parts.stream())
                            .toList());
        }
    }

    @Override
    public final void prepareToDescribe(List<TableName> tables) {
        whole().prepareToDescribe(tables);
    }

    /** So that the same names always make the same query. */
    private static List<TableName> inOrder(Set<TableName> names) {
        return names.stream().sorted(Comparator.comparing(TableName::toString)).toList();
    }

    private Derivations.Resolved resolve(Set<TableName> names) {
        // With no name to resolve, one that nothing has still brings back the default schema.
        List<TableName> asked = names.isEmpty() ? List.of(TableName.of("\u0001")) : inOrder(names);
        FactRows facts = new FactRows(asked, this::kind);
        for (int first = 0; first < asked.size(); first += NAMES_PER_QUERY) {
            List<TableName> batch = asked.subList(first, Math.min(asked.size(), first + NAMES_PER_QUERY));
            List<Row> rows = resolved(batch);
            facts.add(
                    first, Stream.concat(rows.stream(), fieldsIn(rows).stream()).toList());
        }
        return facts.resolved();
    }

    protected KeyQueries keyQueries() {
        return KeyQueries.STANDARD;
    }

    @Override
    public final List<String> storedKeys(KeyLook look, Predicate<String> counts) {
        List<String> kept = new ArrayList<>();
        queries.eachStored(keyQueries().sql(look, dialect()), row -> {
            if (kept.size() < look.kind().mostRows() && counts.test(row.text(0))) {
                kept.add(row.text(0));
            }
        });
        return kept;
    }

    @Override
    public List<TableSummary> tables() {
        return list(true);
    }

    @Override
    public final List<TableSummary> tablesWithoutEstimates() {
        return list(false);
    }

    private List<TableSummary> list(boolean estimates) {
        List<TableSummary> tables = new ArrayList<>();
        listing(estimates).each(queries, row -> tables.add(SqlStructure.summary(row)));
        return tables;
    }

    @Override
    public final List<ColumnMatch> columnsMatching(List<Glob> patterns) {
        List<ColumnMatch> matches = new ArrayList<>();
        Map<TableName, TableName> shared = new HashMap<>();
        searching(patterns).each(queries, row -> {
            if (Glob.anyMatches(patterns, row.text(2)) || Glob.anyMatches(patterns, row.text(4))) {
                matches.add(new ColumnMatch(
                        shared.computeIfAbsent(row.table(0), table -> table),
                        row.text(2),
                        row.text(3),
                        row.optional(4)));
            }
            if (matches.size() > MAX_MATCHES) {
                throw Code.TOO_LARGE.refusal("More than " + MAX_MATCHES
                        + " columns match. Search for something longer, or within one schema.");
            }
        });
        return matches;
    }

    @Override
    public final Optional<TableDetail> describe(TableName name) {
        Stream<TableName> resolved = name.schema() == null
                ? facts(Set.of(name)).resolve(name).stream().map(CatalogFacts.Table::name)
                : Stream.of(name);
        return resolved.findFirst().flatMap(whole()::describe);
    }

    @Override
    public final List<Key> keys(CatalogFacts.Table table) {
        return whole().keys(table);
    }

    /** Reads rows of a schema and its comment. */
    protected final Map<String, Value.Obj> schemas(Sql sql) {
        Map<String, Value.Obj> schemas = new TreeMap<>();
        sql.each(
                queries,
                row -> schemas.put(
                        row.text(0),
                        new Fields().put("comment", row.optional(1)).build()));
        return schemas;
    }
}
