package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.TableDetail.Clause;
import dev.sluice.application.port.out.TableDetail.ColumnDetail;
import dev.sluice.application.port.out.TableDetail.ForeignKey;
import dev.sluice.application.port.out.TableDetail.Index;
import dev.sluice.application.port.out.WholeSchema;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Builds descriptions from a vendor's rows. Each kind of row is asked for one table, or with null for all that are listed,
 * so a whole schema costs as many queries as a table. A row starts with its table's schema and name.
 */
public abstract class SqlStructure implements WholeSchema {
    private static final int FIRST_EXTRA = 7;

    /** The extra that holds a table's collation, which its columns then need not repeat. */
    private static final String COLLATION = "collation";

    protected final Queries queries;

    protected SqlStructure(Queries queries) {
        this.queries = queries;
    }

    /** Kind, rows, bytes, comment, a view's definition, then extras under their own names. For all tables, no estimates. */
    protected abstract List<Row> summaries(@Nullable TableName only);

    /** Column, type, type for {@link #kind}, nullable, default, comment, collation: in the columns' order. */
    protected abstract List<Row> columns(@Nullable TableName only);

    /** Index, column, primary, unique, kind, cardinality, the column's order: a row for each column of each key, in order. */
    protected abstract List<Row> indexes(@Nullable TableName only);

    /**
     * Constraint, column, the schema, table and column that it points at, on delete, on update, other traits: a row for each
     * pair of columns, in order. For one table, also the keys that point at it.
     */
    protected abstract List<Row> foreignKeyColumns(@Nullable TableName only);

    /** A {@link Clause}'s kind in lower case, name and definition, and whether it is a program. */
    protected List<Row> clauses(@Nullable TableName only) {
        return List.of();
    }

    /** The queries that the methods above will send for this table, where they can share a round trip. */
    protected List<Sql> describing(TableName table) {
        return List.of();
    }

    /** Those that depend on the replies to {@link #describing}. */
    protected List<Sql> describingFurther(TableName table) {
        return List.of();
    }

    /** The same as {@link #describing}, for {@link #indexes} and {@link #columns} alone. */
    protected List<Sql> findingKeys(TableName table) {
        return List.of();
    }

    protected Column.Kind kind(String type) {
        return TypeNames.kind(type);
    }

    public static TableSummary summary(Row row) {
        return new TableSummary(row.table(0), row.text(2), row.count(3), row.count(4), row.optional(5));
    }

    /** Reads schema, name, kind, comment, arguments, traits, definition. */
    protected static SchemaObject object(Row row, Map<TableName, Set<String>> usedBy) {
        return new SchemaObject(
                new TableName(row.optional(0), row.text(1)),
                row.text(2),
                row.optional(3),
                row.optional(4),
                row.optional(5),
                row.optional(6),
                usedBy);
    }

    final void prepareToDescribe(List<TableName> tables) {
        queries.expect(
                tables.stream().flatMap(table -> describing(table).stream()).toList());
        queries.expect(tables.stream()
                .flatMap(table -> describingFurther(table).stream())
                .toList());
    }

    final Optional<TableDetail> describe(TableName name) {
        queries.expect(describing(name));
        return summaries(name).stream().findFirst().map(summary -> {
            TableName table = summary.table(0);
            TableDetail detail =
                    detail(summary, columns(table), indexes(table), foreignKeyColumns(table), clauses(table));
            return detail.withExtras(Trees.with(detail.extras(), COLLATION, null));
        });
    }

    @Override
    public final List<TableDetail> tables() {
        List<Row> summaries = summaries(null);
        Function<Row, List<Row>> columns = byTable(columns(null));
        Function<Row, List<Row>> indexes = byTable(indexes(null));
        Function<Row, List<Row>> keys = byTable(foreignKeyColumns(null));
        Function<Row, List<Row>> clauses = byTable(clauses(null));
        return summaries.stream()
                .map(table -> detail(
                        table, columns.apply(table), indexes.apply(table), keys.apply(table), clauses.apply(table)))
                .toList();
    }

    private static Function<Row, List<Row>> byTable(List<Row> rows) {
        Map<TableName, List<Row>> groups = rows.stream().collect(Collectors.groupingBy(row -> row.table(0)));
        return summary -> groups.getOrDefault(summary.table(0), List.of());
    }

    @Override
    public final List<ForeignKey> foreignKeys() {
        return foreignKeys(foreignKeyColumns(null));
    }

    final List<Catalog.Key> keys(CatalogFacts.Table table) {
        queries.expect(findingKeys(table.name()));
        // A table that others inherit from reads their rows too, which its own key does not cover.
        boolean covered = table.relatives().isEmpty()
                || summaries(table.name()).stream().anyMatch(row -> row.text(2).contains("partition"));
        List<Row> indexes = covered ? indexes(table.name()) : List.of();
        return indexes.isEmpty() ? List.of() : UniqueKeys.among(indexes, columnDetails(table.name()));
    }

    final List<ColumnDetail> columnDetails(TableName table) {
        return columnDetails(columns(table), null);
    }

    private TableDetail detail(
            Row summary, List<Row> columns, List<Row> indexColumns, List<Row> keys, List<Row> clauses) {
        List<String> primaryKey = List.of();
        List<Index> indexes = new ArrayList<>();
        for (List<Row> parts : Row.grouped(indexColumns, row -> row.text(2))) {
            Row last = parts.getLast();
            indexes.add(new Index(
                    last.text(2),
                    Row.column(parts, 3),
                    Row.column(parts, 8),
                    last.flag(5),
                    last.optional(6),
                    last.count(7)));
            primaryKey = last.flag(4) ? Row.column(parts, 3) : primaryKey;
        }
        Value.Obj extras = extras(summary);
        return new TableDetail(
                summary(summary),
                columnDetails(columns, Trees.text(extras, COLLATION)),
                primaryKey,
                indexes,
                foreignKeys(keys),
                clauses.stream()
                        .map(SqlStructure::clause)
                        .sorted(Comparator.comparing(Clause::kind).thenComparing(Clause::name))
                        .toList(),
                extras,
                summary.optional(6));
    }

    private List<ColumnDetail> columnDetails(List<Row> rows, @Nullable String tableCollation) {
        return rows.stream()
                .map(row -> {
                    String collation = row.optional(8);
                    String type = collation == null || collation.equals(tableCollation)
                            ? row.text(3)
                            : row.text(3) + " collate " + collation;
                    return new ColumnDetail(
                            new Column(row.text(2), kind(row.text(4))),
                            type,
                            row.flag(5),
                            row.optional(6),
                            row.optional(7));
                })
                .toList();
    }

    private static List<ForeignKey> foreignKeys(List<Row> rows) {
        return Row.grouped(rows, row -> List.of(row.table(0), row.text(2))).stream()
                .map(pairs -> new ForeignKey(
                        pairs.getFirst().table(0),
                        Row.column(pairs, 3),
                        pairs.getFirst().table(4),
                        Row.column(pairs, 6),
                        actions(pairs.getFirst())))
                .toList();
    }

    private static @Nullable String actions(Row key) {
        String actions = (action("on delete ", key.text(7)) + action("on update ", key.text(8)) + key.text(9)).strip();
        return actions.isEmpty() ? null : actions.toLowerCase(Locale.ROOT);
    }

    private static String action(String event, String rule) {
        return rule.isEmpty() || rule.equalsIgnoreCase("no action") ? "" : event + rule + " ";
    }

    private static Clause clause(Row row) {
        return new Clause(
                Clause.Kind.valueOf(row.text(2).toUpperCase(Locale.ROOT)),
                row.text(3),
                Value.of(row.text(4)),
                row.flag(5));
    }

    private static Value.Obj extras(Row summary) {
        Fields extras = new Fields();
        for (int cell = FIRST_EXTRA; cell < summary.cells().size(); cell++) {
            String text = summary.optional(cell);
            if (text != null) {
                extras.put(
                        summary.names().get(cell).toLowerCase(Locale.ROOT),
                        text.matches("[0-9]+") ? new Value.Num(text) : Value.of(text));
            }
        }
        return extras.build();
    }
}
