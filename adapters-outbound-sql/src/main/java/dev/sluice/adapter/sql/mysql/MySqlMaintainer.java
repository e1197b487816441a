package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Maintainer;
import dev.sluice.application.pipeline.SessionEnding;
import dev.sluice.application.port.out.ServerSession;
import dev.sluice.application.port.out.ServerSession.Home;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.MaintenanceTask;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.sql.lex.Redaction;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The sessions of MySQL and MariaDB, which may choose any database or none, and their OPTIMIZE and CHECK. */
record MySqlMaintainer(Inquiry inquiry) implements Maintainer {
    private static final String SESSION = """
            SELECT concat_ws(' ', @@hostname, @@port, @@server_id), USER, HOST, DB, COMMAND, TIME, STATE, INFO,
              ID = CONNECTION_ID()
            FROM information_schema.PROCESSLIST WHERE ID = ?""";
    private static final String TRANSACTION = """
            SELECT CAST(trx_started AS CHAR),
              TIMESTAMPDIFF(SECOND, trx_started, CONVERT_TZ(NOW(), @@session.time_zone, 'SYSTEM'))
            FROM information_schema.INNODB_TRX WHERE trx_mysql_thread_id = ?""";

    private static final String LAST_STATEMENT = """
            SELECT s.SQL_TEXT FROM performance_schema.events_statements_current s
            JOIN performance_schema.threads t ON t.THREAD_ID = s.THREAD_ID WHERE t.PROCESSLIST_ID = ?""";

    private static final Pattern SERVERS_OWN = Pattern.compile("(?i)Binlog Dump.*|Daemon|Slave_.*|Register .*");

    /** As in "Duplicate entry 'ann@example.com' for key", and the record that follows "Found a misplaced row". */
    private static final Pattern MAY_QUOTE_VALUES = Pattern.compile("(?s)['\"\\n].*");

    @Override
    public SessionEnding find(SessionEnd end, ConnectionSpec connection) {
        Optional<ServerSession> found = inquiry.rows(SqlText.of(SESSION, end.id())).stream()
                .findFirst()
                .map(row -> session(row, end.id(), connection));
        return SessionEnding.of(end, found, "the PROCESS privilege");
    }

    @Override
    public SqlText stopping(SessionEnd end) {
        return SqlText.of((end.statementOnly() ? "KILL QUERY " : "KILL CONNECTION ") + end.id());
    }

    @Override
    public String cost(MaintenanceTask task) {
        return task == MaintenanceTask.OPTIMIZE
                ? "Each table is copied, which takes as much disk again. Writes to it wait at the start and the end, and"
                        + " throughout unless InnoDB can rebuild it online."
                : "Each table is read whole, and writes to it may wait meanwhile.";
    }

    @Override
    public Optional<Value> report(Row row) {
        return Optional.of(new Fields()
                .put("table", row.text(0))
                .put("kind", row.text(2))
                .put("message", MAY_QUOTE_VALUES.matcher(row.text(3)).replaceFirst("…"))
                .build());
    }

    private ServerSession session(Row row, String id, ConnectionSpec connection) {
        String account = row.text(1);
        boolean serversOwn = row.flag(8)
                || account.equals("system user")
                || SERVERS_OWN.matcher(row.text(4)).matches();
        String statement = row.optional(7) != null ? row.text(7) : first(inquiry.lookUp(LAST_STATEMENT, id));
        return new ServerSession(
                String.join("\0", row.text(0), serverStart(), account, row.text(2)),
                serversOwn
                        ? Home.SERVER
                        : Home.of(row.text(3), connection.endpoint().database(), connection),
                account,
                row.text(2),
                null,
                inquiry.lookUp(TRANSACTION, id).stream()
                        .map(open -> new ServerSession.Transaction(
                                open.text(0), Objects.requireNonNullElse(open.count(1), 0L)))
                        .findFirst()
                        .orElse(null),
                new ServerSession.Activity(
                        !row.text(4).equals("Sleep"),
                        row.text(4).equals("Sleep") ? "idle" : Objects.requireNonNullElse(row.optional(6), row.text(4)),
                        row.count(5),
                        Redaction.underAnyModes(statement, MySqlDialect.MYSQL),
                        ""));
    }

    /**
     * Ids begin again at a restart. Both times are those of the statement's start, so their difference never wavers.
     * MariaDB has the uptime in the first schema, and MySQL in the second.
     */
    private String serverStart() {
        return Stream.of("information_schema", "performance_schema")
                .map(schema -> first(inquiry.lookUp("SELECT UNIX_TIMESTAMP() - VARIABLE_VALUE FROM " + schema
                        + ".global_status WHERE UPPER(VARIABLE_NAME) = 'UPTIME'")))
                .filter(start -> !start.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static String first(List<Row> rows) {
        return rows.isEmpty() ? "" : rows.getFirst().text(0);
    }
}
