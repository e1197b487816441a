package dev.sluice.adapter.sql.postgres;

import static dev.sluice.adapter.sql.postgres.PostgresCatalog.KIND;
import static dev.sluice.adapter.sql.postgres.PostgresCatalog.LISTED;
import static dev.sluice.adapter.sql.postgres.PostgresCatalog.ROWS;
import static dev.sluice.adapter.sql.postgres.PostgresFacts.RELATIONS;
import static dev.sluice.adapter.sql.postgres.PostgresFacts.TYPE_CLASS;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes PostgreSQL's tables. In each query the table is {@code c}, and its schema {@code s}. */
final class PostgresStructure extends SqlStructure {
    private static final String SIZES = """
            , LATERAL (SELECT c.oid AS id) root, LATERAL (
              SELECT sum(""" + ROWS + """
            ) AS tuples, sum(pg_table_size(c.oid)) AS data, sum(pg_indexes_size(c.oid)) AS indexes, count(*) AS parts
              FROM pg_catalog.pg_class c WHERE c.relkind IN ('r', 'm')
                AND c.oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(root.id)) || root.id)) e""";

    private static final String STATISTICS = """
            e.data AS data_bytes, e.indexes AS index_bytes, CASE WHEN c.relkind = 'p' THEN e.parts END AS partitions,
            GREATEST(pg_stat_get_last_analyze_time(c.oid), pg_stat_get_last_autoanalyze_time(c.oid))::timestamptz(0) AS analyzed,
            GREATEST(pg_stat_get_last_vacuum_time(c.oid), pg_stat_get_last_autovacuum_time(c.oid))::timestamptz(0) AS vacuumed""";

    private static final String SETTINGS = """
            CASE c.relpersistence WHEN 'u' THEN 'unlogged' END AS persistence,
            (SELECT string_agg(o, ', ' ORDER BY o) FROM unnest(c.reloptions) o) AS options""";

    private static final String MEMBERS = """
            COALESCE((SELECT ' enum(' || string_agg('''' || replace(enumlabel, '''', '''''') || '''', ',' ORDER BY enumsortorder) || ')'
              FROM pg_catalog.pg_enum WHERE enumtypid = COALESCE(NULLIF(y.typelem, 0), y.oid)), '')""";

    private static final String CARDINALITY = """
            CASE WHEN x.reltuples <= 0 THEN NULL WHEN i.indisunique THEN x.reltuples::int8
              WHEN i.indnkeyatts = 1 AND i.indpred IS NULL THEN (
                SELECT (CASE WHEN n_distinct < 0 THEN -n_distinct * x.reltuples ELSE NULLIF(n_distinct, 0) END)::int8
                FROM pg_catalog.pg_stats WHERE schemaname = s.nspname AND tablename = c.relname AND attname = a.attname
                  AND NOT inherited) END""";

    /** What follows the key in an index's definition: INCLUDE, NULLS NOT DISTINCT and WITH. */
    private static final String INDEX_OPTIONS = """
            COALESCE(' ' || lower(substring(split_part(pg_get_indexdef(x.oid), ' WHERE ', 1)
              FROM '[)] ((INCLUDE [(]|NULLS NOT DISTINCT|WITH [(]).*)')), '')""";

    private final Sql covered;
    private final PostgresObjects objects;

    PostgresStructure(Queries queries, Sql covered) {
        super(queries);
        this.covered = covered;
        this.objects = new PostgresObjects(queries, covered);
    }

    private static Sql oid(TableName table) {
        return Sql.of("pg_catalog.to_regclass(?::text)", PostgresFacts.quoted(table));
    }

    /** A dump and restore moves the cast of {@code status IN ('a', 'b')} from the list to its members, and changes nothing. */
    private static List<Row> withoutListCasts(@Nullable TableName only, List<Row> rows, int cell) {
        return only != null
                ? rows
                : rows.stream()
                        .map(row -> row.with(
                                cell,
                                row.text(cell)
                                        .replace("::character varying::text", "::character varying")
                                        .replace("::character varying]::text[]", "::character varying]")))
                        .toList();
    }

    private Sql chosen(@Nullable TableName only) {
        return only == null ? Sql.fill(LISTED + " AND %s", covered) : Sql.fill("c.oid = %s", oid(only));
    }

    @Override
    protected List<Sql> describing(TableName table) {
        return List.of(summaryQuery(table), columnQuery(table), indexQuery(table), keyQuery(table), clauseQuery(table));
    }

    @Override
    protected List<Sql> findingKeys(TableName table) {
        return List.of(indexQuery(table), columnQuery(table));
    }

    @Override
    protected Column.Kind kind(String type) {
        return PostgresFacts.kind(type);
    }

    @Override
    protected List<Row> summaries(@Nullable TableName only) {
        return withoutListCasts(only, summaryQuery(only).rows(queries), 6);
    }

    private Sql summaryQuery(@Nullable TableName only) {
        return Sql.fill(
                """
                SELECT s.nspname, c.relname, %s, %s, obj_description(c.oid, 'pg_class'),
                  CASE WHEN c.relkind IN ('v', 'm') THEN btrim(pg_get_viewdef(c.oid, true), ' ;') END, %s,
                  (SELECT amname FROM pg_catalog.pg_am WHERE oid = c.relam) AS storage, pg_get_partkeydef(c.oid) AS partitioned_by,
                  CASE WHEN c.relrowsecurity THEN CASE WHEN c.relforcerowsecurity THEN 'forced' ELSE 'on' END END AS row_security
                FROM %s %s WHERE %s""",
                Sql.of(KIND),
                Sql.of(only == null ? "NULL, NULL" : "e.tuples, e.data + e.indexes"),
                Sql.of(only == null ? SETTINGS : STATISTICS),
                Sql.of(RELATIONS),
                Sql.of(only == null ? "" : SIZES),
                chosen(only));
    }

    // A default names no column. Given its table, pg_get_expr would go through all of those for each default.
    // In a whole schema an enum is an object of its own, so that a new member is one difference.
    @Override
    protected List<Row> columns(@Nullable TableName only) {
        return withoutListCasts(only, columnQuery(only).rows(queries), 6);
    }

    private Sql columnQuery(@Nullable TableName only) {
        return Sql.fill(
                """
                SELECT s.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod) || %s, %s, NOT a.attnotnull,
                  CASE WHEN a.attidentity = 'a' THEN 'generated always as identity'
                    WHEN a.attidentity = 'd' THEN 'generated by default as identity'
                    WHEN a.attgenerated <> '' THEN 'generated always as (' || pg_get_expr(d.adbin, d.adrelid, true) || ')'
                    ELSE pg_get_expr(d.adbin, 0, true) END,
                  col_description(a.attrelid, a.attnum),
                  CASE WHEN a.attcollation <> y.typcollation THEN (
                    SELECT quote_ident(collname) FROM pg_catalog.pg_collation WHERE oid = a.attcollation) END
                FROM %s JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid JOIN pg_catalog.pg_type y ON y.oid = a.atttypid
                LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
                WHERE %s AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""",
                Sql.of(only == null ? "''" : MEMBERS),
                Sql.of(only == null ? "'X'" : TYPE_CLASS),
                Sql.of(RELATIONS),
                chosen(only));
    }

    // Only key columns have an operator class: INCLUDE columns have none. In indoption, 1 is DESC and 2 NULLS FIRST.
    @Override
    protected List<Row> indexes(@Nullable TableName only) {
        return withoutListCasts(only, indexQuery(only).rows(queries), 6);
    }

    private Sql indexQuery(@Nullable TableName only) {
        return Sql.fill(
                """
                SELECT s.nspname, c.relname, x.relname, COALESCE(a.attname::text, pg_get_indexdef(x.oid, k::int, true)),
                  i.indisprimary, i.indisunique,
                  m.amname || CASE WHEN i.indisvalid THEN '' ELSE ' (invalid)' END || %s
                    || COALESCE(' where ' || pg_get_expr(i.indpred, i.indrelid, true), ''), %s,
                  concat((SELECT ' ' || opcname FROM pg_catalog.pg_opclass WHERE oid = class AND NOT opcdefault),
                    CASE i.indoption[k - 1] WHEN 1 THEN ' DESC NULLS LAST' WHEN 2 THEN ' NULLS FIRST' WHEN 3 THEN ' DESC' END)
                FROM %s JOIN pg_catalog.pg_index i ON i.indrelid = c.oid JOIN pg_catalog.pg_class x ON x.oid = i.indexrelid
                JOIN pg_catalog.pg_am m ON m.oid = x.relam
                CROSS JOIN LATERAL unnest(i.indclass::oid[]) WITH ORDINALITY place (class, k)
                LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[k - 1]
                WHERE %s ORDER BY NOT i.indisprimary, x.relname, k""",
                Sql.of(only == null ? INDEX_OPTIONS : "''"),
                Sql.of(only == null ? "NULL" : CARDINALITY),
                Sql.of(RELATIONS),
                chosen(only));
    }

    // A key on a partitioned table is copied for each partition at either end. Only a table's own copy is wanted.
    @Override
    protected List<Row> foreignKeyColumns(@Nullable TableName only) {
        return keyQuery(only).rows(queries);
    }

    private Sql keyQuery(@Nullable TableName only) {
        Sql wanted =
                only == null ? Sql.fill("k.conparentid = 0 AND %s", chosen(null)) : Sql.fill("""
                (k.conrelid = %s AND (k.conparentid = 0 OR NOT t.relispartition)
                  OR k.confrelid = %s AND (k.conparentid = 0 OR NOT c.relispartition))""", oid(only), oid(only));
        return Sql.fill("""
                SELECT s.nspname, c.relname, k.conname, a.attname, ts.nspname, t.relname, ta.attname, %s, %s,
                  concat_ws(' ', CASE WHEN k.condeferred THEN 'deferred' WHEN k.condeferrable THEN 'deferrable' END,
                    CASE WHEN NOT k.convalidated THEN 'not valid' END)
                FROM pg_catalog.pg_constraint k CROSS JOIN LATERAL unnest(k.conkey, k.confkey) WITH ORDINALITY pair (own, other, n)
                JOIN (%s) ON c.oid = k.conrelid
                JOIN pg_catalog.pg_class t ON t.oid = k.confrelid JOIN pg_catalog.pg_namespace ts ON ts.oid = t.relnamespace
                JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = own
                JOIN pg_catalog.pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = other
                WHERE k.contype = 'f' AND %s ORDER BY 1, 2, 3, n""", action("k.confdeltype"), action("k.confupdtype"), Sql.of(RELATIONS), wanted);
    }

    private static Sql action(String letter) {
        return Sql.of(
                "CASE " + letter
                        + " WHEN 'r' THEN 'restrict' WHEN 'c' THEN 'cascade' WHEN 'n' THEN 'set null' WHEN 'd' THEN 'set default' END");
    }

    // Each definition loses the start that only repeats its kind and name.
    @Override
    protected List<Row> clauses(@Nullable TableName only) {
        return withoutListCasts(only, clauseQuery(only).rows(queries), 4);
    }

    private Sql clauseQuery(@Nullable TableName only) {
        return Sql.fill("""
                SELECT s.nspname, c.relname, part.* FROM %s, LATERAL (
                  SELECT 'check', conname, CASE contype WHEN 'x' THEN pg_get_constraintdef(oid, true)
                    ELSE pg_get_expr(conbin, conrelid, true) || CASE WHEN convalidated THEN '' ELSE ' not valid' END END, false
                  FROM pg_catalog.pg_constraint WHERE conrelid = c.oid AND contype IN ('c', 'x')
                  UNION ALL SELECT 'trigger', tgname, concat(
                    CASE tgenabled WHEN 'D' THEN 'disabled: ' WHEN 'R' THEN 'on replicas: ' WHEN 'A' THEN 'always: ' END,
                    substr(pg_get_triggerdef(oid, true),
                      length(CASE tgconstraint WHEN 0 THEN 'CREATE TRIGGER ' ELSE 'CREATE CONSTRAINT TRIGGER ' END || quote_ident(tgname)) + 2)),
                    tgnargs > 0
                  FROM pg_catalog.pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
                  UNION ALL SELECT 'policy', polname, concat_ws(' ', CASE WHEN NOT polpermissive THEN 'restrictive' END,
                    'for ' || CASE polcmd WHEN 'r' THEN 'select' WHEN 'a' THEN 'insert' WHEN 'w' THEN 'update'
                      WHEN 'd' THEN 'delete' ELSE 'all' END,
                    (SELECT 'to ' || string_agg(quote_ident(rolname), ', ' ORDER BY rolname) FROM pg_catalog.pg_roles r
                     WHERE r.oid = ANY (polroles)),
                    'using (' || pg_get_expr(polqual, polrelid, true) || ')',
                    'with check (' || pg_get_expr(polwithcheck, polrelid, true) || ')'), false
                  FROM pg_catalog.pg_policy WHERE polrelid = c.oid) part
                WHERE %s""", Sql.of(RELATIONS), chosen(only));
    }

    @Override
    public List<TableSummary> objectNames() {
        return objects.names();
    }

    @Override
    public List<SchemaObject> objects(@Nullable TableName named) {
        Map<TableName, Map<TableName, Set<String>>> users = objects.usersOfTypes(named);
        return objects.definitions(named).stream()
                .map(row -> object(row, users.getOrDefault(row.table(0), Map.of())))
                .toList();
    }
}
