package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.Remarks;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.NameLookups;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says when row-level security filters a statement, which the server does in silence. */
final class RowSecurity {
    // A view reads as its owner, unless it is security_invoker. Only the names that the caller used come back, since
    // the table behind a view may be closed. The limits limit nothing, but make the planner expect a tenth of the
    // rows. It would otherwise think the query worth compiling, which takes 20 ms at every read.
    private static final String FILTERED = """
            WITH RECURSIVE used (named, id, reader) AS (
              SELECT id, id, 0::oid
              FROM (SELECT pg_catalog.to_regclass(pg_catalog.unnest((SELECT $1::text[])))::oid AS id
                LIMIT (SELECT NULL::bigint)) asked
              UNION SELECT named, source, next_reader FROM used, LATERAL (
                SELECT pg_catalog.unnest(ARRAY(
                    SELECT refobjid FROM pg_catalog.pg_depend WHERE classid = 2618 AND refclassid = 1259 AND refobjid <> v.oid
                      AND objid = (SELECT oid FROM pg_catalog.pg_rewrite WHERE ev_class = v.oid AND rulename = '_RETURN'))),
                  CASE WHEN v.reloptions::text ~* 'security_invoker=(t|y|on|1)' THEN 0::oid ELSE v.relowner END
                FROM pg_catalog.pg_class v WHERE v.oid = used.id AND v.relkind = 'v'
                LIMIT (SELECT NULL::bigint)) behind (source, next_reader))
            SELECT pg_catalog.string_agg(DISTINCT named::regclass::text, ', ') FROM used
            WHERE (SELECT CASE WHEN reader = 0 THEN pg_catalog.row_security_active(t.oid)
                ELSE (t.relforcerowsecurity OR NOT pg_catalog.pg_has_role(reader, t.relowner, 'USAGE'))
                  AND NOT (SELECT rolsuper OR rolbypassrls FROM pg_catalog.pg_roles WHERE oid = reader) END
              FROM pg_catalog.pg_class t WHERE t.oid = used.id AND t.relrowsecurity)""";

    /** The same where no name is a view's. The look behind views costs more than a lookup by key, even if prepared. */
    private static final String FILTERED_TABLES = """
            SELECT pg_catalog.string_agg(DISTINCT id::text, ', ')
            FROM (SELECT pg_catalog.to_regclass(pg_catalog.unnest((SELECT $1::text[])))) asked (id)
            WHERE pg_catalog.row_security_active(id)""";

    /** What a function reads is not in the catalog, so any that a user wrote in SQL or a procedural language counts. */
    private static final String FUNCTIONS = """
            SELECT pg_catalog.string_agg(DISTINCT proname || '()', ', ') FROM pg_catalog.pg_proc p
            WHERE proname = ANY ((SELECT $1::text[]::name[])::name[]) AND oid >= 16384
              AND provolatile <> 'i' AND prolang NOT IN (12, 13)
              AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = 1255 AND objid = p.oid AND deptype = 'e')
            HAVING CASE WHEN pg_catalog.count(*) > 0 THEN EXISTS (
              SELECT FROM pg_catalog.pg_class WHERE relrowsecurity AND pg_catalog.row_security_active(oid)) END""";

    private static final int LONGEST_NAMES = 100;

    private final SideQuery filtered;
    private final SideQuery filteredTables;
    private final SideQuery functions;

    RowSecurity(PostgresLink link, boolean prepared) {
        this.filtered = new SideQuery(link, "sluice_row_security", FILTERED, prepared);
        this.filteredTables = new SideQuery(link, "sluice_row_security_tables", FILTERED_TABLES, prepared);
        this.functions = new SideQuery(link, "sluice_row_security_functions", FUNCTIONS, prepared);
        filteredTables.queuePreparing();
        functions.queuePreparing();
        filtered.tryOut("'{}'");
    }

    /** @param confirmed what the server confirms before the statement */
    void queue(NameLookups lookups, CatalogFacts facts, List<CatalogReply> confirmed, Remarks remarks) {
        if (!filtered.isUsable()) {
            return;
        }
        if (!lookups.tables().stream()
                .allMatch(table -> confirmed.stream().anyMatch(reply -> TableStamp.showsUnfiltered(reply, table)))) {
            boolean onlyTables = lookups.tables().stream()
                    .allMatch(name -> facts.tables().containsKey(name)
                            && !facts.derivations().containsKey(name));
            (onlyTables ? filteredTables : filtered)
                    .queue(List.of(array(lookups.tables().stream())), row -> note(row, "these tables", remarks));
        }
        if (!lookups.uncommonFunctions().isEmpty()) {
            functions.queue(
                    List.of(SideQuery.array(lookups.uncommonFunctions())),
                    row -> note(row, "these functions", remarks));
        }
    }

    /** An UPDATE or a DELETE passes over the rows that it may not see. */
    void queueForWrite(List<SqlStatement> statements, CatalogFacts facts, Remarks remarks) {
        List<TableName> tables =
                statements.stream().flatMap(RowSecurity::searched).toList();
        if (!filtered.isUsable() || tables.isEmpty()) {
            return;
        }
        boolean namesViews = facts.derivations().values().stream()
                .anyMatch(view -> !view.reads().isEmpty());
        (namesViews ? filtered : filteredTables)
                .queue(List.of(array(tables.stream())), row -> note(row, "these tables", remarks));
    }

    private static Stream<TableName> searched(SqlStatement statement) {
        if (statement.kind() != SqlStatement.Kind.QUERY && statement.kind() != SqlStatement.Kind.CHANGE) {
            return Stream.empty();
        }
        boolean findsTargets = statement.permissions().contains(Permission.UPDATE)
                || statement.permissions().contains(Permission.DELETE);
        return statement.lookups().tables().stream()
                .filter(table -> findsTargets || !statement.written().contains(table));
    }

    private static void note(List<@Nullable String> row, String inShort, Remarks remarks) {
        String names = row.getFirst();
        if (names != null) {
            remarks.note("Row-level security policies may hide rows of "
                    + (names.length() > LONGEST_NAMES ? inShort : names)
                    + " from this account. Rows and counts cover only what it may see.");
        }
    }

    private static String array(Stream<TableName> tables) {
        return SideQuery.array(
                tables.map(PostgresDialect.POSTGRESQL::quote).distinct().toList());
    }
}
