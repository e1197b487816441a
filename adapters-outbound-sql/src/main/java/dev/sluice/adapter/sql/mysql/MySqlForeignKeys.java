package dev.sluice.adapter.sql.mysql;

import static dev.sluice.adapter.sql.mysql.MySqlCatalog.MOST_TABLES_TO_OPEN;
import static dev.sluice.adapter.sql.mysql.MySqlCatalog.THE_TABLE;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads foreign keys, and then their rules. Keys that point at a table are sought in its own schema and those covered. */
record MySqlForeignKeys(Queries queries, MySqlCatalog catalog, MySqlPrograms programs, List<String> schemas) {
    private static final Sql ANY_TABLE = Sql.of("TRUE");

    /** A key's line in SHOW CREATE TABLE, with its name and its rules. */
    private static final Pattern KEY_LINE = Pattern.compile(
            "(?m)^  CONSTRAINT [`\"](.+?)[`\"] FOREIGN KEY .*\\)(?: ON DELETE ([A-Z ]+?))?(?: ON UPDATE ([A-Z ]+))?,?$");

    /**
     * Whether to ask InnoDB which tables point at one, since MariaDB opens every table whose keys it looks at. InnoDB
     * tells only an account with PROCESS. The keys that are found are the same either way.
     */
    enum Shortcut {
        UNTRIED,
        OPEN,
        CLOSED
    }

    /** What {@link #rows} will ask first, if that can share a round trip. A query that is refused would fail the others. */
    Optional<Sql> firstQuery(TableName table) {
        return switch (catalog.keyShortcut.get()) {
            case UNTRIED -> Optional.empty();
            case OPEN -> Optional.of(childQuery(table));
            case CLOSED -> Optional.of(keyQuery(table, ANY_TABLE));
        };
    }

    /** What it will ask next, given the reply to that. */
    List<Sql> laterQueries(TableName table) {
        return mayShareAKeyWith(table)
                .map(tables -> keysAndRules(table, tables))
                .orElseGet(() -> ruleQueries(keyQuery(table, ANY_TABLE).rows(queries), Optional.empty()));
    }

    List<Row> rows(@Nullable TableName only) {
        if (only == null) {
            return withRules(
                    inOrder(catalog.inEachSchema("TABLE_SCHEMA", MySqlForeignKeys::keysWhere))
                            .rows(queries),
                    Optional.empty());
        }
        Optional<Sql> candidates = mayShareAKeyWith(only);
        candidates.ifPresent(tables -> queries.expect(keysAndRules(only, tables)));
        return withRules(keyQuery(only, candidates.orElse(ANY_TABLE)).rows(queries), candidates);
    }

    private List<Sql> keysAndRules(TableName table, Sql candidates) {
        return Stream.concat(
                        Stream.of(keyQuery(table, candidates)),
                        schemasAround(table).map(schema -> ruleQuery(schema, candidates)))
                .toList();
    }

    private Sql keyQuery(TableName table, Sql candidates) {
        return inOrder(Sql.join(
                " UNION ALL ",
                schemasAround(table)
                        .map(schema -> keysWhere(Sql.fill(
                                "%s AND %s AND (%s OR %s)",
                                Sql.of("TABLE_SCHEMA = ?", schema),
                                candidates,
                                Sql.about(table, THE_TABLE),
                                Sql.about(table, "REFERENCED_TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME = ?"))))));
    }

    private static Sql keysWhere(Sql chosen) {
        return Sql.fill("""
                SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME,
                  REFERENCED_COLUMN_NAME, NULL AS on_delete, NULL AS on_update, NULL AS traits, ORDINAL_POSITION
                FROM information_schema.KEY_COLUMN_USAGE WHERE %s AND REFERENCED_TABLE_NAME IS NOT NULL""", chosen);
    }

    private static Sql inOrder(Sql keys) {
        return Sql.fill("%s ORDER BY 1, 2, 3, 11", keys);
    }

    private static Sql ruleQuery(String schema, Sql tables) {
        return Sql.fill("""
                SELECT CONSTRAINT_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE
                FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE %s AND %s""", Sql.of("CONSTRAINT_SCHEMA = ?", schema), tables);
    }

    private Stream<String> schemasAround(TableName table) {
        return Stream.concat(Stream.of(Sql.schemaOf(table)), schemas.stream()).distinct();
    }

    /** A condition on TABLE_NAME; empty if any table may. */
    private Optional<Sql> mayShareAKeyWith(TableName table) {
        if (catalog.keyShortcut.get() == Shortcut.CLOSED) {
            return Optional.empty();
        }
        Optional<List<Row>> children = catalog.ifPermitted(childQuery(table));
        catalog.keyShortcut.set(children.isPresent() ? Shortcut.OPEN : Shortcut.CLOSED);
        return children.filter(rows -> rows.size() <= MOST_TABLES_TO_OPEN)
                .map(rows -> Sql.in(
                        "TABLE_NAME",
                        Stream.concat(Stream.of(table.name()), Row.column(rows, 0).stream())
                                .toList()));
    }

    /** InnoDB gives names in the encoding of file names. */
    private static Sql childQuery(TableName table) {
        String decoded = "CONVERT(CONVERT(CAST(SUBSTRING_INDEX(%s, '/', -1) AS BINARY) USING filename) USING utf8mb4)";
        return Sql.of(
                "SELECT DISTINCT " + decoded.formatted("FOR_NAME")
                        + " FROM information_schema.INNODB_SYS_FOREIGN WHERE LOWER(" + decoded.formatted("REF_NAME")
                        + ") = LOWER(?)",
                table.name());
    }

    /** What is done to a child row when its parent is deleted or updated. RESTRICT is InnoDB's other word for NO ACTION. */
    private record Rules(String onDelete, String onUpdate) {
        Row fill(Row key) {
            return key.with(7, onDelete.replace("RESTRICT", "")).with(8, onUpdate.replace("RESTRICT", ""));
        }
    }

    private static List<Sql> ruleQueries(List<Row> keys, Optional<Sql> candidates) {
        List<Sql> ofEachSchema = new ArrayList<>();
        for (List<Row> inSchema : Row.grouped(keys, key -> key.text(0))) {
            List<String> tables = Row.column(inSchema, 1).stream().distinct().toList();
            Sql chosen = candidates.orElseGet(
                    () -> tables.size() > MOST_TABLES_TO_OPEN ? ANY_TABLE : Sql.in("TABLE_NAME", tables));
            ofEachSchema.add(ruleQuery(inSchema.getFirst().text(0), chosen));
        }
        return ofEachSchema;
    }

    private List<Row> withRules(List<Row> keys, Optional<Sql> candidates) {
        Map<TableName, Map<String, Rules>> rules = new HashMap<>();
        for (Sql query : ruleQueries(keys, candidates)) {
            query.each(
                    queries,
                    row -> rules.computeIfAbsent(row.table(0), _ -> new HashMap<>())
                            .put(row.text(2), new Rules(row.text(3), row.text(4))));
        }
        return keys.stream()
                .map(key -> rules.computeIfAbsent(key.table(0), this::rulesAsCreated)
                        .getOrDefault(key.text(2), new Rules("", ""))
                        .fill(key))
                .toList();
    }

    /** MariaDB keeps REFERENTIAL_CONSTRAINTS from an account that can only select, and shows it this. */
    private Map<String, Rules> rulesAsCreated(TableName table) {
        Map<String, Rules> rules = new HashMap<>();
        programs.asCreated("TABLE", table, 1)
                .ifPresent(sql -> KEY_LINE.matcher(sql)
                        .results()
                        .forEach(key -> rules.put(
                                key.group(1),
                                new Rules(
                                        Objects.requireNonNullElse(key.group(2), ""),
                                        Objects.requireNonNullElse(key.group(3), "")))));
        return rules;
    }
}
