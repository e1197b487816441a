package dev.sluice.adapter.sql.sqlite;

import static dev.sluice.adapter.sql.sqlite.SqliteCatalog.KIND;
import static dev.sluice.adapter.sql.sqlite.SqliteCatalog.LISTED;
import static dev.sluice.adapter.sql.sqlite.SqliteCatalog.SMALL_FILE;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.domain.name.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes SQLite's tables from its pragmas. What those leave out comes from the statements that made them. */
final class SqliteStructure extends SqlStructure {
    // An INTEGER PRIMARY KEY is the rowid: it has no index of its own, and is never null.
    private static final String ROWID =
            "c.pk > 0 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk')";

    private final SqliteCatalog catalog;
    private final Map<String, CreateText> parsed = new HashMap<>();

    SqliteStructure(Queries queries, SqliteCatalog catalog) {
        super(queries);
        this.catalog = catalog;
    }

    /** The tables, as {@code t}. */
    private static Sql chosen(@Nullable TableName only) {
        return only == null
                ? Sql.of("(SELECT * FROM pragma_table_list t WHERE " + LISTED + ") t")
                : Sql.of(
                        "(SELECT * FROM pragma_table_list(?) WHERE schema = lower(?)) t",
                        only.name(),
                        Sql.schemaOf(only));
    }

    /** The tables, and their columns as {@code c}. */
    private Sql withColumns(@Nullable TableName only) {
        List<String> broken = only == null
                ? catalog.brokenTables()
                : catalog.isReadable(only.name()) ? List.of() : List.of(only.name());
        return Sql.fill(
                "%s, pragma_table_xinfo(iif(%s, '', t.name), t.schema) c", chosen(only), Sql.in("t.name", broken));
    }

    private CreateText read(String sql) {
        return parsed.computeIfAbsent(sql, CreateText::new);
    }

    @Override
    protected List<Row> summaries(@Nullable TableName only) {
        Sql measures = only == null
                ? Sql.of("NULL, NULL, NULL")
                : Sql.of(
                        """
                e.tuples, (SELECT sum((SELECT pgsize FROM dbstat('main', 1) d WHERE d.name = m.name)) FROM sqlite_schema m
                  WHERE m.tbl_name = t.name AND m.rootpage > 0 AND %s), nullif(?, '')""".formatted(SMALL_FILE),
                        catalog.whyBroken(only.name()).orElse(""));
        return Sql.fill("""
                SELECT t.schema, t.name, %s, %s,
                  iif(t.type IN ('view', 'virtual'), (SELECT sql FROM sqlite_schema WHERE type <> 'trigger' AND name = t.name), NULL),
                  iif(t.wr, 'without rowid', NULL) AS storage, iif(t.strict, 'on', NULL) AS strict
                FROM %s %s""", Sql.of(KIND), measures, chosen(only), only == null ? Sql.of("") : catalog.rowCounts())
                .rows(queries);
    }

    @Override
    protected List<Row> columns(@Nullable TableName only) {
        Map<String, String> created = new HashMap<>();
        statements(only, "'table'").forEach(row -> created.put(row.text(1), row.text(4)));
        return Sql.fill("""
                SELECT t.schema, t.name, c.name, c.type, c.type, NOT (c."notnull" OR %s), c.dflt_value, NULL, NULL, c.hidden > 1
                FROM %s WHERE c.hidden <> 1 ORDER BY c.cid""", Sql.of(ROWID), withColumns(only)).rows(queries).stream()
                .map(row -> {
                    CreateText table = read(created.getOrDefault(row.text(1), ""));
                    Row column = row.with(8, table.collation(row.text(2)).orElse(null));
                    return row.flag(9)
                            ? column.with(
                                    6,
                                    "generated always"
                                            + table.generation(row.text(2))
                                                    .map(sql -> " as (" + sql + ")")
                                                    .orElse(""))
                            : column;
                })
                .toList();
    }

    /** Rows of a clause's shape, whose definition is a whole statement. Virtual tables have arguments, and no columns to read. */
    private List<Row> statements(@Nullable TableName only, String types) {
        return Sql.fill(
                        """
                SELECT 'main', COALESCE(iif(type = 'trigger', (SELECT name FROM pragma_table_list(m.tbl_name)), NULL), tbl_name),
                  type, name, sql, type = 'trigger'
                FROM sqlite_schema m WHERE type IN (%s) AND (rootpage > 0 OR type = 'trigger') AND %s""",
                        Sql.of(types), only == null ? Sql.of("1") : Sql.of("tbl_name = ? COLLATE NOCASE", only.name()))
                .rows(queries);
    }

    // A statistics row holds the index's rows, then the rows for each value of each longer prefix of its key.
    @Override
    protected List<Row> indexes(@Nullable TableName only) {
        Sql cardinality = only == null ? Sql.of("NULL") : Sql.fill("""
                (SELECT CASE WHEN json_valid(counts) THEN (counts ->> 0) / (counts ->> (k.seqno + 1)) END
                 FROM (SELECT '[' || replace(stat, ' ', ',') || ']' AS counts FROM %s WHERE idx = i.name))""", catalog.statistics());
        return Sql.fill("""
                SELECT t.schema, t.name, 'rowid', c.name, 1, 1, 'btree', NULL, NULL, 0, 0, NULL FROM %s WHERE %s
                UNION ALL SELECT t.schema, t.name, i.name, k.name, i.origin = 'pk', i."unique", 'btree', %s,
                  iif(k.coll = 'BINARY', '', ' collate ' || k.coll) || iif(k."desc", ' DESC', ''), k.seqno, i.partial,
                  iif(i.partial OR k.name IS NULL, (SELECT sql FROM sqlite_schema WHERE type = 'index' AND name = i.name), NULL)
                FROM %s, pragma_index_list(t.name) i, pragma_index_xinfo(i.name) k WHERE k."key"
                ORDER BY 5 DESC, 3, 10""", withColumns(only), Sql.of(ROWID), cardinality, chosen(only)).rows(queries).stream()
                .map(this::withExpressions)
                .toList();
    }

    private Row withExpressions(Row key) {
        CreateText index = read(key.text(11));
        Row named = key.cells().get(3) == null
                ? key.with(3, index.keyPart(Integer.parseInt(key.text(9))).orElse("(expression)"))
                : key;
        return key.flag(10)
                ? named.with(
                        6, index.condition().map(sql -> "btree where " + sql).orElse("btree, partial"))
                : named;
    }

    // A key names its parent as it was typed, and may leave out the parent's columns to mean its primary key.
    @Override
    protected List<Row> foreignKeyColumns(@Nullable TableName only) {
        return Sql.fill(
                        """
                SELECT 'main', m.name, k.id, k."from", 'main', COALESCE((SELECT name FROM pragma_table_list(k."table")), k."table"),
                  COALESCE(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1)), k.on_delete, k.on_update, NULL
                FROM sqlite_schema m, pragma_foreign_key_list(m.name) k
                WHERE m.type = 'table' AND m.sql LIKE '%%references%%' AND %s ORDER BY m.name, k.id, k.seq""",
                        only == null
                                ? Sql.of("1")
                                : Sql.of("(m.name = ? OR k.\"table\" = ? COLLATE NOCASE)", only.name(), only.name()))
                .rows(queries);
    }

    @Override
    protected List<Row> clauses(@Nullable TableName only) {
        return statements(only, "'table', 'trigger'").stream()
                .flatMap(row -> row.flag(5)
                        ? Stream.of(row.with(4, read(row.text(4)).afterName()))
                        : read(row.text(4)).checks().stream()
                                .map(check -> row.with(2, "check")
                                        .with(3, check.name())
                                        .with(4, check.condition())))
                .toList();
    }
}
