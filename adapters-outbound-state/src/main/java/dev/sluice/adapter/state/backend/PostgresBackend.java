package dev.sluice.adapter.state.backend;

import dev.sluice.adapter.common.link.Alarms;
import dev.sluice.adapter.common.link.StateMarks;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.secret.Redactor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** The store as a schema on a server. Nothing is set beyond a transaction, so a pooler may stand in between. */
record PostgresBackend(Supplier<Connection> connections, Redactor redactor) implements StateBackend {
    /** How long a whole transaction may take, whatever the network does. */
    private static final int LONGEST_MS = 2 * StateLink.PATIENCE_MS;

    /** Under a stricter isolation, a transaction would not see what the one that it waited for has committed. */
    private static final String BEGIN = """
            BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL search_path = %s;
            SET LOCAL lock_timeout = %d;
            SET LOCAL idle_in_transaction_session_timeout = %d;
            """.formatted(StateMarks.SCHEMA, StateLink.PATIENCE_MS, LONGEST_MS);

    @Override
    public int mostLinks() {
        return 4;
    }

    @Override
    public boolean mayExist() {
        return true;
    }

    @Override
    public StateLink open() {
        try {
            return new ServerLink(connections.get());
        } catch (Refusal failure) {
            throw StateFault.UNREACHABLE.refusal(redactor.connectionError(failure.getMessage()));
        }
    }

    /** The codes of the appendix "PostgreSQL Error Codes". */
    @Override
    public StateFault faultIn(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        return switch (state) {
            case "53100" -> StateFault.FULL;
            case "42P01", "42703", "XX001", "XX002" -> StateFault.DAMAGED;
            case "42501", "25006" -> StateFault.FORBIDDEN;
            case "55P03", "40P01" -> StateFault.BUSY;
            default -> state.startsWith("08") || state.startsWith("57P") ? StateFault.UNREACHABLE : StateFault.OTHER;
        };
    }

    private static final class ServerLink extends StateLink {
        private Future<?> alarm = CompletableFuture.completedFuture(true);

        ServerLink(Connection connection) {
            super(connection);
        }

        @Override
        public void begin(Mode mode, String subject) throws SQLException {
            alarm = Alarms.after(LONGEST_MS, this::abort);
            if (mode == Mode.READ) {
                run(BEGIN);
            } else {
                run(
                        BEGIN + "SET LOCAL synchronous_commit = " + (mode == Mode.DURABLE ? "on" : "off")
                                + "; SELECT pg_advisory_xact_lock(?)",
                        subject.hashCode());
            }
        }

        @Override
        public void commit() throws SQLException {
            super.commit();
            alarm.cancel(false);
        }

        @Override
        public boolean hasTables() throws SQLException {
            return !query("SELECT FROM pg_tables WHERE schemaname = ?", _ -> true, StateMarks.SCHEMA)
                    .isEmpty();
        }

        /** The schema closes its database to every connection, which must not happen to one that is in use. */
        @Override
        public void claim() throws SQLException {
            String othersTables = """
                    SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                    WHERE c.relkind IN ('r', 'p', 'f') AND n.nspname !~ '^(pg_|information_schema$)'
                      AND NOT EXISTS (SELECT FROM pg_depend d
                                      WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
                    LIMIT 1""";
            if (!query(othersTables, _ -> true).isEmpty()) {
                throw StateFault.FOREIGN.refusal("nothing was created there");
            }
            // IF NOT EXISTS would ask for the right to create it even where an administrator has done so.
            if (query("SELECT FROM pg_namespace WHERE nspname = ?", _ -> true, StateMarks.SCHEMA)
                    .isEmpty()) {
                run("CREATE SCHEMA " + StateMarks.SCHEMA);
            }
        }

        @Override
        public void close() {
            alarm.cancel(false);
            super.close();
        }

        private void abort() {
            try {
                connection.abort(Thread::startVirtualThread);
            } catch (SQLException _) {
                // It is closed already.
            }
        }
    }
}
