package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Maintainer;
import dev.sluice.application.pipeline.SessionEnding;
import dev.sluice.application.port.out.ServerSession;
import dev.sluice.application.port.out.ServerSession.Home;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.MaintenanceTask;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.sql.lex.Redaction;
import java.util.Objects;
import java.util.Optional;

/** PostgreSQL's sessions, each of which belongs to one database for life, and its VACUUM. */
record PostgresMaintainer(Inquiry inquiry) implements Maintainer {
    /** The start of another role's session is NULL to an account that may not see it. */
    private static final String SESSION = """
            SELECT extract(epoch FROM backend_start), datname = pg_catalog.current_database(),
              backend_type IN ('client backend', 'autovacuum worker') AND pid <> pg_catalog.pg_backend_pid(),
              coalesce(usename::text, backend_type), concat_ws(' ', application_name, host(client_addr)),
              floor(extract(epoch FROM now() - backend_start)),
              extract(epoch FROM xact_start), floor(extract(epoch FROM now() - xact_start)),
              state, floor(extract(epoch FROM now() - state_change)), query, extract(epoch FROM query_start)
            FROM pg_catalog.pg_stat_activity WHERE pid::text = ? AND backend_start IS NOT NULL""";

    private static final String MAY_VACUUM = """
            SELECT pg_has_role(c.relowner, 'USAGE') OR pg_has_role(d.datdba, 'USAGE')
              OR CASE WHEN current_setting('server_version_num')::int >= 170000 THEN has_table_privilege(c.oid, 'MAINTAIN') END,
              c.relkind IN ('r', 'm', 'p')
            FROM pg_catalog.pg_class c, pg_catalog.pg_database d
            WHERE c.oid = pg_catalog.to_regclass(?) AND d.datname = pg_catalog.current_database()""";

    @Override
    public SessionEnding find(SessionEnd end, ConnectionSpec connection) {
        Optional<ServerSession> found =
                inquiry.rows(SqlText.of(SESSION, end.id())).stream().findFirst().map(PostgresMaintainer::session);
        return SessionEnding.of(end, found, "the role pg_read_all_stats");
    }

    @Override
    public SqlText stopping(SessionEnd end) {
        return SqlText.of("SELECT pg_catalog.pg_" + (end.statementOnly() ? "cancel" : "terminate") + "_backend("
                + end.id() + ")");
    }

    @Override
    public void requireRightTo(TableName table) {
        for (Row row : inquiry.rows(SqlText.of(MAY_VACUUM, PostgresDialect.POSTGRESQL.quote(table)))) {
            if (!row.flag(1)) {
                throw Code.DATABASE_ERROR.refusal(table + " stores no rows of its own, so there is nothing to vacuum.");
            }
            if (!row.flag(0)) {
                throw Code.DATABASE_ERROR.refusal("The account may not vacuum " + table
                        + ". That takes its owner's role, or from PostgreSQL 17 the MAINTAIN privilege.");
            }
        }
    }

    @Override
    public String cost(MaintenanceTask task) {
        return "Reads and writes go on meanwhile, and DDL waits.";
    }

    private static ServerSession session(Row row) {
        Home home = !row.flag(2) ? Home.SERVER : row.flag(1) ? Home.OWN_DATABASE : Home.OTHER_DATABASE;
        return new ServerSession(
                row.text(0),
                home,
                row.optional(3),
                row.text(4),
                row.count(5),
                row.optional(6) == null
                        ? null
                        : new ServerSession.Transaction(row.text(6), Objects.requireNonNullElse(row.count(7), 0L)),
                new ServerSession.Activity(
                        !row.text(8).startsWith("idle"),
                        row.text(8),
                        row.count(9),
                        Redaction.underAnyModes(row.text(10), PostgresDialect.POSTGRESQL),
                        row.text(11)));
    }
}
