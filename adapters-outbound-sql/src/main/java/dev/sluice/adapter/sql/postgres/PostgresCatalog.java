package dev.sluice.adapter.sql.postgres;

import static dev.sluice.adapter.sql.postgres.PostgresFacts.RELATIONS;
import static dev.sluice.adapter.sql.postgres.PostgresFacts.TYPE_CLASS;

import dev.sluice.adapter.sql.catalog.KeyQueries;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlCatalog;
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
import java.util.Set;
import java.util.stream.Stream;

/** Reads pg_catalog, because information_schema hides keys from a role that can only select. */
final class PostgresCatalog extends SqlCatalog {
    private static final String USERS_SCHEMA =
            "s.nspname !~ '^pg_' AND s.nspname <> 'information_schema' AND pg_catalog.has_schema_privilege(s.oid, 'USAGE')";
    private static final String LISTED = "c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition";

    private static final String KIND = """
            CASE c.relkind WHEN 'r' THEN CASE WHEN c.relispartition THEN 'partition'
                WHEN c.oid IN (SELECT inhrelid FROM pg_catalog.pg_inherits) THEN 'child table' ELSE 'table' END
              WHEN 'p' THEN 'partitioned table' WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view'
              WHEN 'f' THEN 'foreign table' WHEN 'S' THEN 'sequence' WHEN 'c' THEN 'type' ELSE 'index' END""";

    // Until its first ANALYZE a table has no reltuples, but the statistics collector has been counting.
    private static final String ROWS =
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
    protected Sql resolving(List<TableName> names) {
        return PostgresFacts.resolving(names);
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

    private static Sql oid(TableName table) {
        return Sql.of("pg_catalog.to_regclass(?::text)", PostgresFacts.quoted(table));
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
    protected Sql summaryOf(TableName table) {
        return Sql.fill("""
                SELECT s.nspname, c.relname, %s, e.tuples, e.data + e.indexes, obj_description(c.oid, 'pg_class'),
                  CASE WHEN c.relkind IN ('v', 'm') THEN btrim(pg_get_viewdef(c.oid, true), ' ;') END,
                  e.data, e.indexes, (SELECT amname FROM pg_catalog.pg_am WHERE oid = c.relam),
                  GREATEST(pg_stat_get_last_analyze_time(c.oid), pg_stat_get_last_autoanalyze_time(c.oid))::timestamptz(0),
                  GREATEST(pg_stat_get_last_vacuum_time(c.oid), pg_stat_get_last_autovacuum_time(c.oid))::timestamptz(0),
                  pg_get_partkeydef(c.oid), CASE WHEN c.relkind = 'p' THEN e.parts END,
                  CASE WHEN c.relrowsecurity THEN 'on' END
                FROM %s, LATERAL (SELECT c.oid AS id) root, LATERAL (
                  SELECT sum(%s) AS tuples, sum(pg_table_size(c.oid)) AS data, sum(pg_indexes_size(c.oid)) AS indexes,
                    count(*) AS parts
                  FROM pg_catalog.pg_class c WHERE c.relkind IN ('r', 'm')
                    AND c.oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(root.id)) || root.id)) e
                WHERE c.oid = %s""", Sql.of(KIND), Sql.of(RELATIONS), Sql.of(ROWS), oid(table));
    }

    @Override
    protected List<String> extraNames() {
        return List.of(
                "data_bytes",
                "index_bytes",
                "storage",
                "analyzed",
                "vacuumed",
                "partitioned_by",
                "partitions",
                "row_security");
    }

    // A default names no column. Given its table, pg_get_expr would go through all of those for each default.
    @Override
    protected Sql columnsOf(TableName table) {
        return Sql.fill("""
                SELECT a.attname, format_type(a.atttypid, a.atttypmod), %s, NOT a.attnotnull,
                  CASE WHEN a.attidentity = 'a' THEN 'generated always as identity'
                    WHEN a.attidentity = 'd' THEN 'generated by default as identity'
                    WHEN a.attgenerated <> '' THEN 'generated always as (' || pg_get_expr(d.adbin, d.adrelid, true) || ')'
                    ELSE pg_get_expr(d.adbin, 0, true) END,
                  col_description(a.attrelid, a.attnum)
                FROM pg_catalog.pg_attribute a
                LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
                WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""", Sql.of(TYPE_CLASS), oid(table));
    }

    // Columns past indnkeyatts are INCLUDE columns, which are no part of the key.
    @Override
    protected Sql indexesOf(TableName table) {
        return Sql.fill("""
                SELECT c.relname, COALESCE(a.attname::text, pg_get_indexdef(c.oid, k, true)), i.indisprimary, i.indisunique,
                  m.amname || CASE WHEN i.indisvalid THEN '' ELSE ' (invalid)' END
                    || COALESCE(' where ' || pg_get_expr(i.indpred, i.indrelid, true), ''),
                  CASE WHEN c.reltuples <= 0 THEN NULL WHEN i.indisunique THEN c.reltuples::int8
                    WHEN i.indnkeyatts = 1 AND i.indpred IS NULL THEN (
                      SELECT (CASE WHEN n_distinct < 0 THEN -n_distinct * c.reltuples ELSE NULLIF(n_distinct, 0) END)::int8
                      FROM pg_catalog.pg_stats WHERE %s AND attname = a.attname AND NOT inherited) END
                FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
                JOIN pg_catalog.pg_am m ON m.oid = c.relam CROSS JOIN generate_series(1, i.indnkeyatts) k
                LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[k - 1]
                WHERE i.indrelid = %s ORDER BY NOT i.indisprimary, c.relname, k""", Sql.about(table, "schemaname = ?::name AND tablename = ?::name"), oid(table));
    }

    // A key on a partitioned table is copied for each partition at either end. Only this table's own copy is wanted.
    @Override
    protected Sql foreignKeysOf(TableName table) {
        return Sql.fill("""
                SELECT k.conname, s.nspname, c.relname, a.attname, ts.nspname, t.relname, ta.attname
                FROM (SELECT %s::oid AS id) self, pg_catalog.pg_constraint k
                CROSS JOIN LATERAL generate_subscripts(k.conkey, 1) n
                JOIN (%s) ON c.oid = k.conrelid
                JOIN pg_catalog.pg_class t ON t.oid = k.confrelid JOIN pg_catalog.pg_namespace ts ON ts.oid = t.relnamespace
                JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.conkey[n]
                JOIN pg_catalog.pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = k.confkey[n]
                WHERE k.contype = 'f' AND self.id IN (k.conrelid, k.confrelid) AND (k.conparentid = 0
                  OR k.conrelid = self.id AND NOT t.relispartition OR k.confrelid = self.id AND NOT c.relispartition)
                ORDER BY 2, 3, 1, n""", oid(table), Sql.of(RELATIONS));
    }
}
