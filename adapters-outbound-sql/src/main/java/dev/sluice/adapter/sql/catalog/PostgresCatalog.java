package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.catalog.Identifiers;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads pg_catalog, because information_schema hides keys from a role that can only select. */
final class PostgresCatalog extends SqlCatalog {
    private static final String RELATIONS =
            "pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace";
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

    // A domain has its base type's category and output function. An array has neither of its element's.
    private static final String TYPE_CLASS = """
            (SELECT CASE WHEN t.typcategory <> 'A' THEN t.typcategory::text || t.typoutput::text ELSE 'A' || (
               WITH RECURSIVE inside AS (
                 SELECT t.typbasetype, t.typelem, t.typoutput, 0 AS depth
                 UNION ALL SELECT e.typbasetype, e.typelem, e.typoutput, depth + 1 FROM inside i
                 JOIN pg_catalog.pg_type e ON e.oid = GREATEST(i.typbasetype, i.typelem))
               SELECT typoutput::text FROM inside ORDER BY depth DESC LIMIT 1) END
             FROM pg_catalog.pg_type t WHERE t.oid = a.atttypid)""";

    // to_regclass is the server's own lookup: search_path, pg_catalog first, long names cut. Large objects and TOAST
    // tables hold users' data, so they do not count as catalogs. An index resolves to its table, without columns,
    // and a TOAST table is related to its table.
    private static final String RESOLVE =
            """
            WITH RECURSIVE named AS (
              SELECT n, pg_catalog.to_regclass(name)::oid AS id FROM (VALUES %s) AS asked (n, name)),
            above AS (
              SELECT n, id FROM named
              UNION SELECT n, up.id FROM above, LATERAL (
                SELECT inhparent FROM pg_catalog.pg_inherits WHERE inhrelid = above.id
                UNION ALL SELECT indrelid FROM pg_catalog.pg_index WHERE indexrelid = above.id
                UNION ALL SELECT refobjid FROM pg_catalog.pg_depend
                WHERE classid = 1259 AND objid = above.id AND refclassid = 1259 AND deptype = 'i' AND refobjsubid = 0
              ) AS up (id)),
            below AS (
              SELECT n, id FROM named
              UNION SELECT n, inhrelid FROM below JOIN pg_catalog.pg_inherits ON inhparent = id)
            SELECT n, CASE WHEN s.nspname IN ('pg_catalog', 'information_schema') AND c.relname <> 'pg_largeobject'
                  OR c.relkind = 'v' AND c.relname IN ('pg_stat_statements', 'pg_stat_statements_info')
                THEN 'system' ELSE 'table' END, s.nspname,
              COALESCE((SELECT t.relname FROM pg_catalog.pg_index JOIN pg_catalog.pg_class t ON t.oid = indrelid
                WHERE indexrelid = c.oid), c.relname), a.attname,
            """ + TYPE_CLASS + ", a.attnum, a.atttypid FROM named, " + RELATIONS + """

            LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
              AND c.relkind NOT IN ('i', 'I')
            WHERE c.oid = id
            UNION ALL SELECT n, 'relative', s.nspname, c.relname, NULL, NULL, NULL, NULL
            FROM ((TABLE above UNION TABLE below) EXCEPT TABLE named) related,
            """ + RELATIONS + """
             WHERE c.oid = id
            UNION ALL SELECT 0, 'default', pg_catalog.current_schema(), NULL, NULL, NULL, NULL, NULL
            %s ORDER BY 7""";

    /**
     * The result columns of every function of some names: its OUT parameters, or the fields of the type it returns. An
     * array of rows, or a domain over one, is a single column with no name.
     */
    private static final String RESULT_COLUMNS = """
            UNION ALL SELECT n, 'table', s.nspname, p.proname, a.attname::name,
            """ + TYPE_CLASS + """
            , 0, a.atttypid FROM (VALUES %s) AS called (n, name) JOIN pg_catalog.pg_proc p ON p.proname = called.name
            JOIN pg_catalog.pg_namespace s ON s.oid = p.pronamespace, LATERAL (
              SELECT p.proargnames[i], p.proallargtypes[i] FROM pg_catalog.generate_subscripts(p.proargmodes, 1) i
              WHERE p.proargmodes[i] IN ('o', 'b', 't')
              UNION ALL SELECT attname, atttypid FROM pg_catalog.pg_type t JOIN pg_catalog.pg_attribute ON attrelid = typrelid
              WHERE t.oid = p.prorettype AND attnum > 0 AND NOT attisdropped
              UNION ALL SELECT '', t.oid FROM pg_catalog.pg_type t
              WHERE t.oid = p.prorettype AND t.typrelid = 0 AND t.typcategory IN ('A', 'C')) a (attname, atttypid)""";

    /** The fields of some columns' types at any depth, looking through domains. An array adds a dot to the path. */
    private static final String FIELDS = """
            WITH RECURSIVE a (n, path, atttypid, is_field) AS (
              SELECT n, name COLLATE "C", id, false FROM (VALUES %s) AS asked (n, name, id)
              UNION ALL SELECT n, path || COALESCE('.' || f.attname, CASE t.typbasetype WHEN 0 THEN '.' ELSE '' END),
                COALESCE(f.atttypid, GREATEST(t.typbasetype, t.typelem)), f.attname IS NOT NULL
              FROM a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid AND t.typcategory IN ('A', 'C')
              LEFT JOIN pg_catalog.pg_attribute f ON f.attrelid = t.typrelid AND f.attnum > 0 AND NOT f.attisdropped)
            SELECT n, 'field', NULL, NULL, path,
            """ + TYPE_CLASS + " FROM a WHERE is_field";

    /**
     * Has a row if a column of some tables, or one of some more types, is anything but a scalar or an array of them. The
     * names come as an array, so that one plan serves every call.
     */
    private static final String NESTED = """
            SELECT FROM pg_catalog.pg_type t WHERE t.oid = ANY (ARRAY(
                SELECT atttypid FROM pg_catalog.pg_attribute WHERE attnum > 0
                  AND attrelid = ANY (ARRAY(SELECT pg_catalog.to_regclass(pg_catalog.unnest(?::text[]))::oid)) %s))
              AND (t.typcategory IN ('C', 'P') OR t.typcategory = 'A' AND COALESCE(
                (SELECT e.typcategory FROM pg_catalog.pg_type e WHERE e.oid = t.typelem), 'A') IN ('A', 'C'))""";

    private static final String NESTED_COLUMNS = NESTED.formatted("");
    private static final String NESTED_COLUMNS_OR_RESULTS = NESTED.formatted("""
            UNION ALL SELECT prorettype FROM pg_catalog.pg_proc
            WHERE proname = ANY (ARRAY(SELECT pg_catalog.left(pg_catalog.unnest(?::text[]), -2)::name))""");

    private final Sql covered;

    PostgresCatalog(Queries queries, List<String> schemas) {
        super(queries);
        this.covered = schemas.isEmpty() ? Sql.of(USERS_SCHEMA) : Sql.in("s.nspname::text", schemas);
    }

    @Override
    public boolean mayNest(Set<TableName> names) {
        List<String> tables = new ArrayList<>();
        List<String> functions = new ArrayList<>();
        for (TableName name : names) {
            tables.add(ArrayLiteral.element(quoted(name)));
            if (name.name().endsWith("()")) {
                functions.add(ArrayLiteral.element(name.name()));
            }
        }
        Sql query = functions.isEmpty()
                ? Sql.of(NESTED_COLUMNS, ArrayLiteral.of(tables))
                : Sql.of(NESTED_COLUMNS_OR_RESULTS, ArrayLiteral.of(tables), ArrayLiteral.of(functions));
        return !query.rows(queries).isEmpty();
    }

    @Override
    Sql resolving(List<TableName> names) {
        return Sql.fill(
                RESOLVE,
                Sql.join(", ", Sql.numbered(names, (n, name) -> Sql.of("(" + n + ", ?::text)", quoted(name)))),
                resultColumns(names));
    }

    private static Sql resultColumns(List<TableName> names) {
        List<Sql> functions = Sql.numbered(names, (n, name) -> Sql.of("(" + n + ", left(?, -2)::name)", name.name()))
                .filter(row -> row.params().getFirst().endsWith("()"))
                .toList();
        return functions.isEmpty() ? Sql.of("") : Sql.fill(RESULT_COLUMNS, Sql.join(", ", functions.stream()));
    }

    @Override
    List<Row> fieldsIn(List<Row> resolved) {
        List<Sql> columns = resolved.stream()
                .filter(row -> row.optional(5) != null && kind(row.text(5)) == Column.Kind.COMPOSITE)
                .map(row -> Sql.of("(?::text, ?::text, ?::oid)", row.text(0), row.text(4), row.text(7)))
                .toList();
        return columns.isEmpty()
                ? List.of()
                : Sql.fill(FIELDS, Sql.join(", ", columns.stream())).rows(queries);
    }

    private static String quoted(TableName name) {
        String schema = name.schema();
        String table = Identifiers.quoted(Engine.POSTGRESQL, name.name());
        return schema == null ? table : Identifiers.quoted(Engine.POSTGRESQL, schema) + "." + table;
    }

    private static Sql oid(TableName table) {
        return Sql.of("pg_catalog.to_regclass(?::text)", quoted(table));
    }

    /** The type is a category letter, then the name of the output function. */
    @Override
    Column.Kind kind(String type) {
        return switch (type.substring(1)) {
            case "record_out" -> Column.Kind.COMPOSITE;
            case "json_out", "jsonb_out" -> Column.Kind.JSON;
            default ->
                switch (type.charAt(0)) {
                    case 'B' -> Column.Kind.BOOLEAN;
                    case 'D', 'T' -> Column.Kind.TEMPORAL;
                    case 'N' -> Column.Kind.NUMBER;
                    case 'S', 'E' -> Column.Kind.TEXT;
                    default -> Column.Kind.OTHER;
                };
        };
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
    Sql listing(boolean estimates) {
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
    Sql searching(List<Glob> patterns) {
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
    Sql summaryOf(TableName table) {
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
    List<String> extraNames() {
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

    @Override
    Sql columnsOf(TableName table) {
        return Sql.fill("""
                SELECT a.attname, format_type(a.atttypid, a.atttypmod), %s, NOT a.attnotnull,
                  CASE WHEN a.attidentity = 'a' THEN 'generated always as identity'
                    WHEN a.attidentity = 'd' THEN 'generated by default as identity'
                    WHEN a.attgenerated <> '' THEN 'generated always as (' || pg_get_expr(d.adbin, d.adrelid, true) || ')'
                    ELSE pg_get_expr(d.adbin, d.adrelid, true) END,
                  col_description(a.attrelid, a.attnum)
                FROM pg_catalog.pg_attribute a
                LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
                WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""", Sql.of(TYPE_CLASS), oid(table));
    }

    // Columns past indnkeyatts are INCLUDE columns, which are no part of the key.
    @Override
    Sql indexesOf(TableName table) {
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
    Sql foreignKeysOf(TableName table) {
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
