package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.domain.name.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's routines, types, sequences and extensions. */
record PostgresObjects(Queries queries, Sql covered) {
    // A table's row type is the table. A sequence that a column owns goes with that column, whose table may be closed.
    private static final String OBJECTS = """
            (SELECT 'pg_proc'::regclass, oid, pronamespace, proname,
               CASE prokind WHEN 'p' THEN 'procedure' WHEN 'a' THEN 'aggregate' ELSE 'function' END FROM pg_catalog.pg_proc
             UNION ALL SELECT 'pg_type'::regclass, t.oid, typnamespace, typname,
               CASE typtype WHEN 'e' THEN 'enum' WHEN 'd' THEN 'domain' WHEN 'r' THEN 'range' ELSE 'type' END
             FROM pg_catalog.pg_type t LEFT JOIN pg_catalog.pg_class r ON r.oid = typrelid
             WHERE typtype IN ('e', 'd', 'r') OR r.relkind = 'c' OR typtype = 'b' AND typcategory <> 'A'
             UNION ALL SELECT 'pg_class'::regclass, oid, relnamespace, relname, 'sequence' FROM pg_catalog.pg_class r
             WHERE relkind = 'S' AND NOT EXISTS (
               SELECT FROM pg_catalog.pg_depend WHERE classid = 1259 AND objid = r.oid AND deptype IN ('a', 'i'))
            ) o (class, id, space, name, kind) JOIN pg_catalog.pg_namespace s ON s.oid = o.space
            LEFT JOIN pg_catalog.pg_description d ON d.classoid = o.class AND d.objoid = o.id AND d.objsubid = 0""";

    /** Not an extension's, nor one that the server makes for another, as it does a range's constructors. */
    private static final String OWN = """
            NOT EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = o.class AND objid = o.id AND deptype IN ('e', 'i'))""";

    // Only SQL and PL/pgSQL can be read well enough to take their literals out. A setting's value may be a secret.
    private static final String DEFINITIONS = """
            SELECT '(' || pg_get_function_identity_arguments(p.oid) || ')',
              concat_ws(', ', 'returns ' || pg_get_function_result(p.oid), 'language ' || l.lanname,
                CASE provolatile WHEN 'i' THEN 'immutable' WHEN 's' THEN 'stable' END, CASE WHEN proisstrict THEN 'strict' END,
                CASE WHEN prosecdef THEN 'security definer' END, 'optional arguments: ' || NULLIF(pronargdefaults, 0),
                (SELECT 'search_path ' || quote_literal(split_part(setting, '=', 2)) FROM unnest(proconfig) setting WHERE setting LIKE 'search_path=%')),
              CASE WHEN l.lanname IN ('sql', 'plpgsql') THEN COALESCE(NULLIF(prosrc, ''), pg_get_functiondef(p.oid)) END
            FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = prolang
            WHERE o.class = 'pg_proc'::regclass AND p.oid = o.id
            UNION ALL SELECT NULL, CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod)
                WHEN 'r' THEN (SELECT format_type(rngsubtype, NULL) FROM pg_catalog.pg_range WHERE rngtypid = t.oid)
                ELSE (SELECT string_agg(quote_ident(attname) || ' ' || format_type(atttypid, atttypmod), ', ' ORDER BY attnum)
                  FROM pg_catalog.pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped) END,
              concat_ws(' ', CASE WHEN typnotnull THEN 'NOT NULL' END, 'DEFAULT ' || pg_get_expr(typdefaultbin, 0, true),
                (SELECT string_agg(pg_get_constraintdef(oid, true), ' ' ORDER BY conname) FROM pg_catalog.pg_constraint
                 WHERE contypid = t.oid AND contype = 'c'),
                (SELECT string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) FROM pg_catalog.pg_enum
                 WHERE enumtypid = t.oid))
            FROM pg_catalog.pg_type t WHERE o.class = 'pg_type'::regclass AND t.oid = o.id
            UNION ALL SELECT NULL, concat(format_type(seqtypid, NULL), ' from ', seqmin, ' to ', seqmax, ' by ', seqincrement,
              CASE WHEN seqcycle THEN ' cycle' END), NULL
            FROM pg_catalog.pg_sequence WHERE o.class = 'pg_class'::regclass AND seqrelid = o.id""";

    private static final String EXTENSIONS =
            "UNION ALL SELECT NULL, extname, 'extension', NULL, NULL, extversion, NULL FROM pg_catalog.pg_extension";

    private Sql chosen(@Nullable TableName named) {
        if (named == null) {
            return Sql.fill(OWN + " AND %s", covered);
        }
        String schema = named.schema();
        return Sql.fill(
                "%s AND %s",
                Sql.of("lower(o.name::text) = lower(?::text COLLATE \"C\")", named.name()),
                schema == null ? covered : Sql.of("lower(s.nspname::text) = lower(?::text COLLATE \"C\")", schema));
    }

    List<TableSummary> names() {
        return Sql.fill(
                        "SELECT s.nspname, o.name, o.kind, NULL, NULL, d.description FROM %s WHERE %s",
                        Sql.of(OBJECTS), chosen(null))
                .rows(queries)
                .stream()
                .map(SqlStructure::summary)
                .toList();
    }

    List<Row> definitions(@Nullable TableName named) {
        return Sql.fill(
                        "SELECT s.nspname, o.name, o.kind, d.description, it.* FROM %s, LATERAL (%s) it WHERE %s %s ORDER BY 1, 2, 5",
                        Sql.of(OBJECTS), Sql.of(DEFINITIONS), chosen(named), Sql.of(named == null ? EXTENSIONS : ""))
                .rows(queries);
    }

    /** For each enum and domain, the columns that hold it, also in an array or under another domain. */
    Map<TableName, Map<TableName, Set<String>>> usersOfTypes(@Nullable TableName named) {
        Map<TableName, Map<TableName, Set<String>>> users = new HashMap<>();
        Sql.fill("""
                WITH RECURSIVE holder (schema, name, id) AS (
                  SELECT s.nspname, o.name, o.id FROM %s WHERE o.kind IN ('enum', 'domain') AND %s
                  UNION SELECT schema, name, t.oid FROM holder JOIN pg_catalog.pg_type t ON id = GREATEST(t.typbasetype, t.typelem))
                SELECT schema, name, s.nspname, c.relname, a.attname FROM holder JOIN pg_catalog.pg_attribute a ON a.atttypid = id
                JOIN (%s) ON c.oid = a.attrelid WHERE c.relkind NOT IN ('i', 'I') AND NOT a.attisdropped""", Sql.of(OBJECTS), chosen(named), Sql.of(PostgresFacts.RELATIONS))
                .each(
                        queries,
                        row -> users.computeIfAbsent(row.table(0), _ -> new HashMap<>())
                                .computeIfAbsent(row.table(2), _ -> new HashSet<>())
                                .add(row.text(4)));
        return users;
    }
}
