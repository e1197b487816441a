package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.Remarks;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.NameLookups;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The {@code search_path} of a call that has a schema: that schema, then those of the session's own path that hold an
 * extension. Without them {@code citext} would compare as plain text, and say nothing.
 *
 * <p>They must lend nothing else. Table rules judged {@code orders} as the call's schema's, so if only {@code public}
 * has one, the statement gets the call's schema alone, and the server finds no such table.
 */
final class SearchPath {
    // $1 is the schema, $2 the tables, $3 the routines and $4 the connection's schemas. A path skips a schema that the
    // account cannot use, and new tables would then land in the next. The subquery keeps one plan good for every call.
    private static final String CHOOSE = """
            SELECT pg_catalog.set_config('search_path', pg_catalog.concat_ws(', ', pg_catalog.quote_ident($1::text),
                CASE WHEN home IS NOT NULL AND stray_table IS NULL AND stray_routine IS NULL THEN path END), $5::boolean),
              stray_table, stray_routine
            FROM (SELECT home, path,
                (SELECT c.relname FROM pg_catalog.pg_class c
                 WHERE c.relname = ANY ((SELECT $2::text[]::name[])::name[]) AND c.relnamespace = ANY (lenders)
                   AND NOT EXISTS (SELECT FROM pg_catalog.pg_class WHERE relname = c.relname AND relnamespace IN (home, 11)
                     OFFSET 0) LIMIT 1) AS stray_table,
                (SELECT p.proname FROM pg_catalog.pg_proc p
                 WHERE p.proname = ANY ((SELECT $3::text[]::name[])::name[]) AND p.pronamespace = ANY (lenders)
                   AND (p.prokind = 'p' OR p.pronamespace = ANY (closed))
                   AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = 1255 AND objid = p.oid AND deptype = 'e'
                     OFFSET 0)
                   AND NOT EXISTS (SELECT FROM pg_catalog.pg_proc WHERE proname = p.proname AND proargtypes = p.proargtypes
                     AND pronamespace IN (home, 11) OFFSET 0) LIMIT 1) AS stray_routine
              FROM (SELECT pg_catalog.array_agg(s.oid) AS lenders,
                  pg_catalog.array_agg(s.oid) FILTER (WHERE $4::text[] <> '{}' AND nspname::text <> ALL ($4::text[])) AS closed,
                  pg_catalog.string_agg(pg_catalog.quote_ident(nspname), ', '
                    ORDER BY pg_catalog.array_position(pg_catalog.current_schemas(false), nspname)) AS path,
                  (SELECT oid FROM pg_catalog.pg_namespace
                   WHERE nspname = (SELECT $1::text::name) AND pg_catalog.has_schema_privilege(oid, 'USAGE')) AS home
                FROM pg_catalog.pg_namespace s
                WHERE nspname = ANY (pg_catalog.current_schemas(false)) AND nspname <> 'pg_catalog'
                  AND nspname <> (SELECT $1::text::name)
                  AND s.oid = ANY (ARRAY(SELECT extnamespace FROM pg_catalog.pg_extension))) own
              OFFSET 0) found""";

    private static final String SCHEMAS = "SELECT pg_catalog.current_schemas(false)";

    /** For Sluice's own queries, which see the call's schema alone: whether a statement would also see the schema {@code s}. */
    static final String MAY_LEND = """
            (s.nspname = ANY (NULLIF(pg_catalog.current_setting('sluice.own_path', true), '')::name[])
              AND s.oid = ANY (ARRAY(SELECT extnamespace FROM pg_catalog.pg_extension)))""";

    private final PostgresLink link;
    private final SideQuery choose;
    private @Nullable String strayTable;
    private @Nullable String strayRoutine;

    SearchPath(PostgresLink link, boolean prepared) {
        this.link = link;
        this.choose = new SideQuery(link, "sluice_search_path", CHOOSE, prepared);
        choose.tryOut("'pg_catalog'", "'{}'", "'{}'", "'{}'", "true");
    }

    /** Queues the schema alone, as Sluice's own queries need it. */
    void queueAlone(@Nullable String schema, boolean local) {
        strayTable = null;
        strayRoutine = null;
        if (schema != null) {
            link.queue(alone(RequiredSettings.literal(PostgresDialect.POSTGRESQL.quote(schema)), local));
        }
    }

    /** Queues the path for one statement. The session's own path must be in force. */
    void queue(@Nullable String schema, List<String> openSchemas, NameLookups lookups, boolean local) {
        if (schema == null || schema.indexOf('\0') >= 0 || !lookups.complete() || !choose.isUsable()) {
            queueAlone(schema, local);
            return;
        }
        choose.queue(
                List.of(
                        RequiredSettings.literal(schema),
                        unqualifiedTables(lookups),
                        SideQuery.array(lookups.routines()),
                        SideQuery.array(openSchemas),
                        Boolean.toString(local)),
                row -> {
                    strayTable = row.get(1);
                    strayRoutine = row.get(2);
                });
    }

    /** For a statement that must run on the role's own path, since nothing can be set for it. */
    void requireDefault(@Nullable String schema, NameLookups lookups) throws SQLException {
        if (schema == null) {
            requireRolesPath();
            return;
        }
        link.queue("SET LOCAL search_path TO DEFAULT");
        String staysThere = """
                SELECT WHERE pg_catalog.current_schema() = %1$s AND NOT EXISTS (
                  SELECT FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
                  WHERE relname = ANY (%2$s) AND nspname <> %1$s AND pg_catalog.pg_table_is_visible(c.oid))""".formatted(RequiredSettings.literal(schema), unqualifiedTables(lookups));
        if (!link.hasRows(SqlText.of(staysThere))) {
            throw needsDirectConnection();
        }
    }

    /** For a batch that sets a path of its own: without it, its bare names must still mean what it expects. */
    void requireHome(String schema) throws SQLException {
        if (!link.hasRows(
                SqlText.of("SELECT WHERE pg_catalog.current_schema() = " + RequiredSettings.literal(schema)))) {
            throw Code.STATEMENT_REFUSED.refusal("The batch sets a search_path that starts with another schema than the"
                    + " call's. Pass that one as schema, with a call for each.");
        }
    }

    /** The URL may have set another. */
    private void requireRolesPath() throws SQLException {
        List<@Nullable String> paths = new ArrayList<>();
        link.queue(SCHEMAS, paths::addAll);
        link.queue("SET LOCAL search_path TO DEFAULT");
        link.queue(SCHEMAS, paths::addAll);
        link.flush();
        if (!Objects.equals(paths.getFirst(), paths.getLast())) {
            throw needsDirectConnection();
        }
    }

    private static Refusal needsDirectConnection() {
        return Code.STATEMENT_REFUSED.refusal("Behind a pooler, a statement that runs outside a transaction can"
                + " run only in the role's default schema. Use a direct connection for it.");
    }

    private static String unqualifiedTables(NameLookups lookups) {
        return SideQuery.array(lookups.tables().stream()
                .filter(table -> table.schema() == null)
                .map(TableName::name)
                .toList());
    }

    /** For a statement that succeeded: if it had to do without extensions, it may not have meant what it says. */
    void account(Remarks remarks) {
        if (strayRoutine != null) {
            throw Code.STATEMENT_REFUSED.refusal(strayRoutine + "() could mean a routine of another schema than the"
                    + " call's. Name the schema of the one that you mean, as in pg_catalog.lower(...).");
        }
        if (strayTable != null) {
            remarks.note(strayTable + " is a table of another schema only. To keep it out of reach, this ran without"
                    + " other schemas' extension operators. Name its schema.");
        }
    }

    /** The path that it replaces is kept for {@link #MAY_LEND}. */
    private static String alone(String schema, boolean local) {
        return """
            SELECT pg_catalog.set_config('sluice.own_path', pg_catalog.current_schemas(false)::text, %2$s),
              pg_catalog.set_config('search_path', %1$s, %2$s)""".formatted(schema, local);
    }
}
