package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** Keeps {@link RequiredSettings} in force: once for a reader that has a backend to itself, or else in each transaction. */
final class BackendSettings {
    private static final int FIRST_WITH_JIT = 11_00_00;
    private static final int FIRST_TO_WATCH_CLIENTS = 14_00_00;

    /** The server then ends a statement whose client has gone, even if a cancellation was lost or never sent. */
    private static final String WATCH_CLIENT =
            ", pg_catalog.set_config('client_connection_check_interval', '1000', false)";

    private final Login login;
    private final PostgresLink link;
    private final int version;
    private final boolean standardStrings;
    private final String localSettings;
    private final boolean pooled;

    /** Sends what the link has queued, with the settings. */
    BackendSettings(Login login, BaseConnection connection, PostgresLink link) throws SQLException {
        this.login = login;
        this.link = link;
        this.version = connection.getQueryExecutor().getServerVersionNum();
        this.standardStrings = connection.getStandardConformingStrings();
        this.localSettings = settings(true);
        this.pooled = !setUpIfDirect(connection.getBackendPID());
    }

    /** Whether a pooler may hand each transaction to another backend, so that nothing may be set on the session. */
    boolean isPooled() {
        return pooled;
    }

    boolean standardStrings() {
        return standardStrings;
    }

    /** Opens a transaction, which is read-only on a reader, for the person that a shared server names. */
    void queueBegin(@Nullable String user) {
        queueBegin(login.writes() ? "BEGIN" : "BEGIN READ ONLY", user);
    }

    /** Under a stricter level, a read would go on seeing the catalog as it was before it waited for its locks. */
    void queueBeginFor(Read read, @Nullable String user) {
        if (read.lookups().sources().isEmpty()) {
            queueBegin(user);
        } else {
            queueBegin("BEGIN READ ONLY, ISOLATION LEVEL READ COMMITTED", user);
        }
    }

    private void queueBegin(String begin, @Nullable String user) {
        link.queue(begin);
        if (login.writes() || pooled) {
            queueForTransaction();
        }
        queueUser("SET LOCAL", user);
    }

    void queueForTransaction() {
        link.queue(localSettings);
    }

    /** For a write that runs outside a transaction. */
    void queueForSession(@Nullable String user) {
        link.queue(settings(false));
        queueUser("SET", user);
    }

    void queueWithoutJit() {
        if (version >= FIRST_WITH_JIT) {
            link.queue("SET LOCAL jit = off");
        }
    }

    /** Applies the session's settings, unless the backend is a pooler's. A pooler makes up the process id that it gives at login. */
    private boolean setUpIfDirect(int processId) throws SQLException {
        String settings = settings(login.writes());
        String ifDirect = " WHERE pg_catalog.pg_backend_pid() = " + processId;
        if (!login.writes() && version >= FIRST_TO_WATCH_CLIENTS) {
            try {
                return link.hasRows(SqlText.of(settings + WATCH_CLIENT + ifDirect));
            } catch (SQLException _) {
                // A server on Windows refuses that setting. Any other failure comes again.
            }
        }
        return link.hasRows(SqlText.of(settings + ifDirect));
    }

    /** Row-level security can filter by it. Any role may change such a setting, which the guard refuses. */
    private void queueUser(String set, @Nullable String user) {
        if (user != null) {
            link.queue(set + " \"sluice.user\" = " + RequiredSettings.literal(user));
        }
    }

    /** A write may need any amount of temporary space, to build an index. */
    private String settings(boolean local) {
        return RequiredSettings.select(login, standardStrings, local)
                + (login.writes() ? "" : ", " + RequiredSettings.boundTemporaryFiles(version, local));
    }
}
