package dev.sluice.adapter.sql.postgres;

import static dev.sluice.adapter.sql.postgres.PostgresFacts.RELATIONS;

import dev.sluice.adapter.sql.catalog.KeyQueries;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlCatalog;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.FunctionHazard;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.value.Fields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads pg_catalog, because information_schema hides keys from a role that can only select. */
final class PostgresCatalog extends SqlCatalog {
    private static final String USERS_SCHEMA =
            "s.nspname !~ '^pg_' AND s.nspname <> 'information_schema' AND pg_catalog.has_schema_privilege(s.oid, 'USAGE')";
    static final String LISTED = "c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition";

    static final String KIND = """
            CASE c.relkind WHEN 'r' THEN CASE WHEN c.relispartition THEN 'partition'
                WHEN c.oid IN (SELECT inhrelid FROM pg_catalog.pg_inherits) THEN 'child table' ELSE 'table' END
              WHEN 'p' THEN 'partitioned table' WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view'
              WHEN 'f' THEN 'foreign table' WHEN 'S' THEN 'sequence' WHEN 'c' THEN 'type' ELSE 'index' END""";

    // Until its first ANALYZE a table has no reltuples, but the statistics collector has been counting.
    static final String ROWS =
            "CASE WHEN c.reltuples > 0 THEN c.reltuples::int8 ELSE pg_catalog.pg_stat_get_live_tuples(c.oid) END";

    private final Sql covered;

    PostgresCatalog(Queries queries, List<String> schemas) {
        super(queries);
        this.covered = schemas.isEmpty() ? Sql.of(USERS_SCHEMA) : Sql.in("s.nspname::text", schemas);
    }

    @Override
    public Dialect dialect() {
        return PostgresDialect.POSTGRESQL;
    }

    @Override
    public Optional<String> usualSchema() {
        return Optional.of("public");
    }

    @Override
    protected Sql resolving(List<TableName> names) {
        return PostgresFacts.resolving(names);
    }

    @Override
    protected List<Row> resolved(List<TableName> names) {
        List<Row> rows = super.resolved(names);
        PostgresFacts.stampOf(names).among(rows).ifPresent(queries::confirmLastBy);
        return rows.stream().filter(row -> !TableStamp.isRow(row)).toList();
    }

    @Override
    protected List<Row> fieldsIn(List<Row> resolved) {
        return PostgresFacts.fieldsIn(resolved, queries);
    }

    @Override
    public Map<CalledFunction, FunctionHazard> hazards(Set<CalledFunction> called) {
        return PostgresFunctions.hazards(List.copyOf(called), queries);
    }

    @Override
    protected List<Row> defaults() {
        return queries.rows("SELECT s.nspname, c.relname, a.attname, " + PostgresFacts.TYPE_CLASS + """
                , pg_catalog.pg_get_expr(adbin, adrelid) FROM pg_catalog.pg_attrdef
                JOIN pg_catalog.pg_attribute a ON a.attrelid = adrelid AND a.attnum = adnum
                JOIN pg_catalog.pg_class c ON c.oid = adrelid JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
                WHERE NOT c.relispartition""");
    }

    @Override
    public List<String> raisingCode() {
        return queries.texts("SELECT prosrc FROM pg_catalog.pg_proc WHERE oid >= 16384 AND prosrc ~* 'raise|assert'");
    }

    @Override
    protected Column.Kind kind(String type) {
        return PostgresFacts.kind(type);
    }

    // The same pattern finds the keys of json, jsonb, hstore and text.
    @Override
    protected KeyQueries keyQueries() {
        return new KeyQueries("c::text", """
                SELECT DISTINCT m[1] AS k
                FROM %s, pg_catalog.regexp_matches(c::text COLLATE "C", '([^"]+)"[[:space:]]*(:|=>)', 'g') m""");
    }

    @Override
    public List<Check> healthChecks(ConnectionSpec connection) {
        Measurements sql = new Measurements(queries);
        return Stream.concat(new PostgresServerChecks(sql).all().stream(), new PostgresTableChecks(sql).all().stream())
                .toList();
    }

    @Override
    public Overview overview() {
        Row server = queries.rows("""
                SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1), pg_is_in_recovery(),
                  pg_database_size(current_database())""").getFirst();
        Fields facts = new Fields()
                .put("version", server.text(0))
                .put("replica", server.flag(1))
                .put("bytes", server.count(2))
                .putUnlessEmpty(
                        "extensions",
                        queries.texts(
                                "SELECT extname || ' ' || extversion FROM pg_catalog.pg_extension WHERE extname <> 'plpgsql' ORDER BY 1"));
        return new Overview(
                facts.build(),
                schemas(Sql.of(
                        "SELECT s.nspname, NULLIF(obj_description(s.oid, 'pg_namespace'), 'standard public schema') FROM pg_catalog.pg_namespace s WHERE "
                                + USERS_SCHEMA)));
    }

    // Page counts, because the size functions wait for each table's lock and visit each of its files.
    @Override
    protected Sql listing(boolean estimates) {
        String sizes = """
                LEFT JOIN (
                  SELECT CASE WHEN c.relispartition THEN pg_partition_root(c.oid)::oid ELSE c.oid END AS id,
                    sum(%s) AS tuples, sum(c.relpages::int8 + COALESCE(t.relpages, 0) + COALESCE(x.pages, 0)) AS pages
                  FROM pg_catalog.pg_class c LEFT JOIN pg_catalog.pg_class t ON t.oid = c.reltoastrelid
                  LEFT JOIN (SELECT indrelid, sum(relpages) AS pages FROM pg_catalog.pg_index
                    JOIN pg_catalog.pg_class ON oid = indexrelid GROUP BY 1) x ON x.indrelid = c.oid
                  WHERE c.relkind IN ('r', 'm') GROUP BY 1) e ON e.id = c.oid""".formatted(ROWS);
        return Sql.fill(
                """
                SELECT s.nspname, c.relname, %s, %s, d.description FROM %s %s
                LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.classoid = 1259 AND d.objsubid = 0
                WHERE %s AND %s""",
                Sql.of(KIND),
                Sql.of(estimates ? "e.tuples, NULLIF(e.pages, 0) * current_setting('block_size')::int" : "NULL, NULL"),
                Sql.of(RELATIONS),
                Sql.of(estimates ? sizes : ""),
                Sql.of(LISTED),
                covered);
    }

    @Override
    protected Sql searching(List<Glob> patterns) {
        return Sql.fill(
                "SELECT s.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod), d.description FROM "
                        + RELATIONS + """

                JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
                LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.classoid = 1259 AND d.objsubid = a.attnum
                WHERE %s AND %s AND %s""",
                Sql.of(LISTED),
                covered,
                Sql.like(patterns, "a.attname::text", "d.description"));
    }

    @Override
    public SqlStructure whole() {
        return new PostgresStructure(queries, covered);
    }
}
