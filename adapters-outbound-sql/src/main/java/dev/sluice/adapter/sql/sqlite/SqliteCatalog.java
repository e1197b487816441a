package dev.sluice.adapter.sql.sqlite;

import dev.sluice.adapter.sql.catalog.KeyQueries;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlCatalog;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.adapter.sql.catalog.TypeNames;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.sqlite.SqliteDialect;
import dev.sluice.domain.value.Fields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads SQLite's pragmas. There is one schema, {@code main}, and names ignore the case of ASCII letters. */
final class SqliteCatalog extends SqlCatalog {
    static final String LISTED = "t.schema = 'main' AND t.type <> 'shadow' AND t.name NOT LIKE 'sqlite!_%' ESCAPE '!'";
    static final String KIND = "CASE t.type WHEN 'virtual' THEN 'virtual table' ELSE t.type END";

    /** A size is found by reading each of a table's pages. Past this, that is left to {@code db_health}. */
    static final String SMALL_FILE =
            "(SELECT page_count * page_size <= 256 << 20 FROM pragma_page_count, pragma_page_size)";

    private static final String SIZES =
            "LEFT JOIN (" + SqliteChecks.SIZES + " LIMIT iif(" + SMALL_FILE + ", -1, 0)) z ON z.tbl_name = t.name";
    private static final Pattern BROKEN = Pattern.compile("no such (table|column|module|function|collation|tokenizer)");

    // A name that no schema lists is an index or a built-in virtual table, and those that show the file's pages or the
    // statements being run are not catalogs. A virtual table keeps its rows in shadow tables named after it, and a
    // full-text one, or a list of its terms, may read another table, which its arguments name. Where a comment
    // blurs which table a list of terms reads, any that its text names counts.
    private static final String RESOLVE = """
            WITH RECURSIVE asked (n, schema, name, readable) AS (VALUES %s),
            found AS MATERIALIZED (
              SELECT n, t.type, readable, COALESCE(t.schema, 'main') AS schema, COALESCE(t.name, lower(asked.name)) AS name
              FROM asked LEFT JOIN pragma_table_list(asked.name) t ON asked.schema IN ('', t.schema)
              WHERE asked.schema IN ('', 'main') OR t.type IS NOT NULL),
            owners AS (
              SELECT n, name FROM found WHERE type = 'virtual'
              UNION SELECT n, m.name FROM found CROSS JOIN sqlite_schema m WHERE found.type = 'shadow' AND m.rootpage = 0
                AND substr(found.name, 1, length(m.name) + 1) = (m.name || '_') COLLATE NOCASE
              UNION SELECT n, source.name FROM owners CROSS JOIN (
                SELECT name, lower(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(sql,
                  ' ', ''), char(9), ''), char(10), ''), char(13), ''), '''', ''), '"', ''), '`', ''), '[', ''), ']', ''),
                  ')', ',')) AS arguments FROM sqlite_schema WHERE rootpage = 0 AND type = 'table') v
              CROSS JOIN (SELECT name, lower(replace(name, ' ', '')) AS bare FROM sqlite_schema
                WHERE type IN ('table', 'view')) source
              WHERE v.name = owners.name AND (instr(arguments, 'content=' || bare || ',')
                OR instr(arguments, 'fts5vocab(' || bare || ',') OR instr(arguments, 'fts4aux(' || bare || ',')
                OR (instr(arguments, 'fts5vocab') OR instr(arguments, 'fts4aux'))
                  AND (instr(arguments, '/*') OR instr(arguments, '--')) AND instr(arguments, bare)))
            SELECT n, CASE WHEN t.type = 'virtual' AND c.hidden = 1 THEN 'invisible'
              WHEN t.type IS NOT NULL AND t.name LIKE 'sqlite!_%%' ESCAPE '!'
                OR t.type IS NULL AND t.name NOT IN ('sqlite_dbpage', 'sqlite_stmt') THEN 'system' ELSE 'table' END,
              t.schema, t.name, CASE WHEN c.hidden <> 1 OR t.type = 'virtual' THEN c.name END, c.type, c.cid,
              CASE WHEN c.hidden > 1 THEN (SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = t.name) END
            FROM found t LEFT JOIN pragma_table_xinfo(iif(readable, t.name, ''), t.schema) c
            WHERE t.type IS NOT NULL OR c.cid IS NOT NULL
            UNION ALL SELECT n, 'table', 'main', m.tbl_name, NULL, NULL, 0, NULL FROM found CROSS JOIN sqlite_schema m
            WHERE found.type IS NULL AND m.type IN ('index', 'trigger') AND m.name = found.name COLLATE NOCASE
            UNION ALL SELECT n, 'relative', 'main', owners.name, NULL, NULL, 0, NULL FROM owners JOIN found USING (n)
            WHERE owners.name <> found.name
            UNION ALL SELECT n, 'view', NULL, NULL, NULL, NULL, 0, m.sql FROM found CROSS JOIN sqlite_schema m
            WHERE found.type = 'view' AND m.type = 'view' AND m.name = found.name
            UNION ALL SELECT 0, 'default', 'main', NULL, NULL, NULL, 0, NULL
            ORDER BY 7""";

    SqliteCatalog(Queries queries) {
        super(queries);
    }

    @Override
    public Dialect dialect() {
        return SqliteDialect.SQLITE;
    }

    @Override
    protected Sql resolving(List<TableName> names) {
        return Sql.fill(
                RESOLVE,
                Sql.join(
                        ", ",
                        Sql.numbered(
                                names,
                                (n, name) ->
                                        Sql.about(name, "(" + n + ", lower(?), ?, " + isReadable(name.name()) + ")"))));
    }

    /** The terms that fts5vocab and fts4aux list come from every column of a full-text table. */
    @Override
    protected List<Row> fieldsIn(List<Row> resolved) {
        Set<String> withTerms = resolved.stream()
                .filter(row -> row.text(4).equals("term"))
                .map(row -> row.text(0))
                .collect(Collectors.toSet());
        return resolved.stream()
                .filter(row ->
                        row.text(1).equals("relative") && withTerms.contains(row.text(0)) && isReadable(row.text(3)))
                .flatMap(row -> Sql.of("""
                        SELECT ?, 'field', NULL, NULL, 'term.' || c.name, 'text'
                        FROM pragma_table_list(?) t, pragma_table_info(t.name) c WHERE t.type = 'virtual'""", row.text(0), row.text(3)).rows(queries).stream())
                .toList();
    }

    /**
     * Asking for the columns of a broken view, or of a virtual table whose module is missing, fails the whole query. Such a
     * table has no rows to read either, and can still be listed or dropped.
     */
    boolean isReadable(String table) {
        return whyBroken(table).isEmpty();
    }

    Optional<String> whyBroken(String table) {
        try {
            queries.rows("SELECT 1 FROM pragma_table_xinfo(?) LIMIT 1", table);
            return Optional.empty();
        } catch (Refusal refusal) {
            if (BROKEN.matcher(refusal.getMessage()).find()) {
                return Optional.of("It cannot be read: " + refusal.getMessage());
            }
            throw refusal;
        }
    }

    @Override
    protected List<Row> defaults() {
        return queries.rows("""
                SELECT 'main', t.name, c.name, c.type, c.dflt_value FROM pragma_table_list t,
                  pragma_table_xinfo(iif(t.type = 'table', t.name, ''), t.schema) c WHERE c.dflt_value IS NOT NULL""");
    }

    @Override
    public List<String> raisingCode() {
        return queries.texts("SELECT sql FROM sqlite_schema WHERE type = 'trigger'");
    }

    @Override
    protected Column.Kind kind(String type) {
        return TypeNames.kind(type);
    }

    @Override
    public List<Check> healthChecks(ConnectionSpec connection) {
        return SqliteChecks.all(new Measurements(queries));
    }

    // The flags of json_valid: 2 is text, and 8 the binary form.
    @Override
    protected KeyQueries keyQueries() {
        return new KeyQueries("CASE WHEN json_valid(c, 8) THEN json(c) ELSE c END", """
                SELECT DISTINCT e.key AS k FROM %s, json_tree(CASE WHEN json_valid(c, 10) THEN c END) e
                WHERE typeof(e.key) = 'text'""");
    }

    @Override
    public Overview overview() {
        Row file = queries.rows(
                        "SELECT 'SQLite ' || sqlite_version(), page_count * page_size FROM pragma_page_count, pragma_page_size")
                .getFirst();
        Fields facts =
                new Fields().put("version", file.text(0)).put("replica", false).put("bytes", file.count(1));
        return new Overview(facts.build(), Map.of("main", new Fields().build()));
    }

    /** What ANALYZE recorded, as a table that is empty if it never ran. */
    Sql statistics() {
        boolean analyzed =
                !queries.rows("SELECT 1 FROM pragma_table_list('sqlite_stat1')").isEmpty();
        return Sql.of(analyzed ? "sqlite_stat1" : "(SELECT NULL AS tbl, NULL AS idx, NULL AS stat WHERE 0)");
    }

    Sql rowCounts() {
        return Sql.fill(
                "LEFT JOIN (SELECT tbl, max(CAST(stat AS INTEGER)) AS tuples FROM %s GROUP BY tbl) e ON e.tbl = t.name",
                statistics());
    }

    @Override
    protected Sql listing(boolean estimates) {
        return Sql.fill(
                "SELECT t.schema, t.name, %s, %s, NULL FROM pragma_table_list t %s %s WHERE %s",
                Sql.of(KIND),
                Sql.of(estimates ? "e.tuples, z.bytes" : "NULL, NULL"),
                estimates ? rowCounts() : Sql.of(""),
                Sql.of(estimates ? SIZES : ""),
                Sql.of(LISTED));
    }

    @Override
    protected Sql searching(List<Glob> patterns) {
        return Sql.fill("""
                SELECT t.schema, t.name, c.name, c.type, NULL FROM pragma_table_list t,
                  pragma_table_xinfo(iif(%s, '', t.name), t.schema) c
                WHERE %s AND c.hidden <> 1 AND %s""", Sql.in("t.name", brokenTables()), Sql.of(LISTED), Sql.like(patterns, "c.name"));
    }

    List<String> brokenTables() {
        return queries.texts("SELECT name FROM pragma_table_list WHERE ncol <= 0").stream()
                .filter(name -> !isReadable(name))
                .toList();
    }

    @Override
    public SqlStructure whole() {
        return new SqliteStructure(queries, this);
    }
}
