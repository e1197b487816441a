package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.List;
import java.util.Optional;

/** What the guard asks PostgreSQL: what a name resolves to, and which fields lie inside its columns or results. */
final class PostgresFacts {
    static final String RELATIONS = "pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace";

    // A domain has its base type's category and output function. An array has neither of its element's.
    static final String TYPE_CLASS = """
            (SELECT CASE WHEN t.typcategory <> 'A' THEN t.typcategory::text || t.typoutput::text ELSE 'A' || (
               WITH RECURSIVE inside AS (
                 SELECT t.typbasetype, t.typelem, t.typoutput, 0 AS depth
                 UNION ALL SELECT e.typbasetype, e.typelem, e.typoutput, depth + 1 FROM inside i
                 JOIN pg_catalog.pg_type e ON e.oid = GREATEST(i.typbasetype, i.typelem))
               SELECT typoutput::text FROM inside ORDER BY depth DESC LIMIT 1) END
             FROM pg_catalog.pg_type t WHERE t.oid = a.atttypid)""";

    // Only a generated column's default can name another column. The catalog's own mark is missing before version 12.
    static final String GENERATED = """
            CASE WHEN a.atthasdef THEN (SELECT pg_catalog.pg_get_expr(adbin, adrelid) FROM pg_catalog.pg_attrdef
              WHERE adrelid = c.oid AND adnum = a.attnum AND pg_catalog.strpos(adbin::text, '{VAR ') > 0) END""";

    // to_regclass is the server's own lookup: search_path, pg_catalog first, long names cut. It fails in a schema that
    // the account may not use, where the table behind a view often is, so a qualified name is looked up by hand.
    // Without OFFSET, the planner would make that call for a single name all the same, to estimate its rows.
    private static final String NAMED = """
            WITH RECURSIVE named AS (
              SELECT n, COALESCE((SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
                WHERE asked.schema <> '' AND s.nspname = asked.schema::name AND c.relname = asked.name::name), pg_catalog.to_regclass(quoted)::oid) AS id
              FROM (VALUES %s OFFSET 0) AS asked (n, schema, name, quoted))
            """;

    // Large objects and TOAST tables hold users' data, so they do not count as catalogs. An index resolves to its
    // table, without columns, and a TOAST table is related to its table.
    private static final String RESOLVE =
            NAMED + """
            , above AS (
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
                WHERE c.relkind IN ('i', 'I') AND indexrelid = c.oid), c.relname), a.attname,
            """ + TYPE_CLASS + ", a.attnum, " + GENERATED + ", a.atttypid FROM named, "
                    + RELATIONS + """

            LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
              AND c.relkind NOT IN ('i', 'I')
            WHERE c.oid = id
            UNION ALL SELECT n, 'relative', s.nspname, c.relname, NULL, NULL, NULL, NULL, NULL
            FROM ((TABLE above UNION TABLE below) EXCEPT TABLE named) related,
            """ + RELATIONS + """
             WHERE c.oid = id
            UNION ALL SELECT n, 'view', NULL, NULL, NULL, NULL, NULL, pg_catalog.pg_get_viewdef(id), NULL
            FROM named JOIN pg_catalog.pg_class c ON c.oid = id WHERE c.relkind IN ('v', 'm') AND id >= 16384
            UNION ALL SELECT 0, 'default', pg_catalog.current_schema(), NULL, NULL, NULL, NULL, NULL, NULL
            %s%s ORDER BY 7""";

    /**
     * The result columns of every function of some names: its OUT parameters, or the fields of the type it returns. An
     * array of rows, or a domain over one, is a single column with no name. A name that only the engine uses, or
     * nobody, is marked so.
     */
    private static final String RESULT_COLUMNS = """
            UNION ALL SELECT n, 'table', s.nspname, p.proname, a.attname::name,
            """ + TYPE_CLASS + """
            , 0, NULL, a.atttypid FROM (VALUES %s) AS called (n, name) JOIN pg_catalog.pg_proc p ON p.proname = called.name
            JOIN pg_catalog.pg_namespace s ON s.oid = p.pronamespace, LATERAL (
              SELECT p.proargnames[i], p.proallargtypes[i] FROM pg_catalog.generate_subscripts(p.proargmodes, 1) i
              WHERE p.proargmodes[i] IN ('o', 'b', 't')
              UNION ALL SELECT attname, atttypid FROM pg_catalog.pg_type t JOIN pg_catalog.pg_attribute ON attrelid = typrelid
              WHERE t.oid = p.prorettype AND attnum > 0 AND NOT attisdropped
              UNION ALL SELECT '', t.oid FROM pg_catalog.pg_type t
              WHERE t.oid = p.prorettype AND t.typrelid = 0 AND t.typcategory IN ('A', 'C')) a (attname, atttypid)
            UNION ALL SELECT n, 'system', NULL, name, NULL, NULL, 0, NULL, NULL FROM (VALUES %s) AS called (n, name)
            WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_proc p WHERE p.proname = called.name AND p.oid >= 16384)""";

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

    private PostgresFacts() {}

    static Sql resolving(List<TableName> names) {
        return Sql.fill(
                RESOLVE,
                asked(names),
                called(names)
                        .map(values -> Sql.fill(RESULT_COLUMNS, values, values))
                        .orElse(Sql.of("")),
                stampOf(names).asRow());
    }

    static TableStamp stampOf(List<TableName> names) {
        return new TableStamp(Sql.fill(NAMED, asked(names)), called(names));
    }

    private static Sql asked(List<TableName> names) {
        return Sql.join(
                ", ",
                Sql.numbered(names, (n, name) -> new Sql("(" + n + ", ?::text, ?::text, ?::text)", paramsOf(name))));
    }

    static List<String> paramsOf(TableName name) {
        return List.of(Sql.schemaOf(name), name.name(), quoted(name));
    }

    private static Optional<Sql> called(List<TableName> names) {
        List<Sql> functions = Sql.numbered(names, (n, name) -> Sql.of("(" + n + ", left(?, -2)::name)", name.name()))
                .filter(row -> namesFunction(row.params().getFirst()))
                .toList();
        return functions.isEmpty() ? Optional.empty() : Optional.of(Sql.join(", ", functions.stream()));
    }

    static List<Row> fieldsIn(List<Row> resolved, Queries queries) {
        List<Sql> columns = resolved.stream()
                .filter(row -> row.optional(5) != null && kind(row.text(5)) == Column.Kind.COMPOSITE)
                .map(row -> Sql.of("(?::text, ?::text, ?::oid)", row.text(0), row.text(4), row.text(8)))
                .toList();
        return columns.isEmpty()
                ? List.of()
                : Sql.fill(FIELDS, Sql.join(", ", columns.stream())).rows(queries);
    }

    static String quoted(TableName name) {
        return PostgresDialect.POSTGRESQL.quote(name);
    }

    /** The type is a category letter, then the name of the output function, with its schema if that is off the path. */
    static Column.Kind kind(String type) {
        return switch (type.substring(Math.max(1, type.lastIndexOf('.') + 1))) {
            case "record_out" -> Column.Kind.COMPOSITE;
            case "json_out", "jsonb_out", "hstore_out" -> Column.Kind.JSON;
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

    /** The guard asks about a function as {@code name()}. */
    private static boolean namesFunction(String name) {
        return name.endsWith("()");
    }
}
