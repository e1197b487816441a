package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which settings and database a session has on the server, and the fewest commands that give it the next ones. */
final class SessionState {
    static final String NO_LIMIT = "18446744073709551615";

    private static final Set<Fault> INTERRUPTIONS = Set.of(Fault.LOST, Fault.TIMEOUT, Fault.LOCKED, Fault.DEADLOCK);

    private final MySqlFamily vendor;
    private final Login login;
    private final Connection connection;
    private final SessionSetup setup;
    private @Nullable String database;

    /** Whether it has been set up for a caller's statement, and so needs a reset. */
    private boolean dirty;

    /** Whether it is reset, and set up for the catalog. */
    private boolean resting;

    /** Whether a catalog query has left its snapshot open, and nothing else. */
    private boolean looked;

    SessionState(MySqlFamily vendor, Login login, Connection connection, SessionSetup setup) {
        this.vendor = vendor;
        this.login = login;
        this.connection = connection;
        this.setup = setup;
        this.database = urlDatabase();
    }

    /** The current database; empty if there is none. */
    String database() {
        return Objects.requireNonNullElse(database, "");
    }

    /** A session that has chosen a database cannot go back to having none. */
    boolean suits(@Nullable String schema) {
        return schema != null || database == null || urlDatabase() != null;
    }

    /** Whether it may wait between calls, set up for the catalog. TiDB and Vitess stay read-only only inside a transaction. */
    boolean mayRest() {
        return !login.writes() && setup.kind() == ServerKind.ORIGINAL;
    }

    void setUp(String settings, @Nullable String schema, String rowLimit) throws SQLException {
        dirty = true;
        resting = false;
        try {
            execute(settings + ", sql_select_limit = " + rowLimit);
        } catch (SQLException e) {
            // As after a restart, the idle sessions are replaced and the call starts again.
            throw SessionSetup.showsOutdated(e) ? new SQLException("The server's modes have changed.", "08003") : e;
        }
        use(schema);
        if (setup.kind() == ServerKind.VITESS && !login.writes()) {
            execute("START TRANSACTION READ ONLY");
        }
    }

    /** The set-up fails if a reply no longer holds, so the statement is never sent. */
    void setUpConfirming(String settings, @Nullable String schema, String rowLimit) throws SQLException {
        if (!mayRest()) {
            throw new FactsOutdated();
        }
        rest();
        try {
            use(schema);
            setUp(settings, schema, rowLimit);
        } catch (SQLException e) {
            if (INTERRUPTIONS.contains(vendor.diagnose(e).fault())) {
                throw e;
            }
            throw new FactsOutdated();
        }
    }

    /** For a query of the catalog, on a session that {@link #mayRest}. */
    void setUpToLook(@Nullable String schema) throws SQLException {
        // The query may be too slow to serve as the link's sign of life, so a SET goes first.
        resting &= !login.wire().isSilent();
        rest();
        use(schema);
        looked = true;
    }

    boolean isUntidy() {
        return dirty || looked;
    }

    void tidy() throws SQLException {
        if (dirty) {
            vendor.reset(connection);
            if (mayRest()) {
                rest();
            }
        } else if (looked) {
            execute("ROLLBACK");
        }
        dirty = false;
        looked = false;
    }

    private void rest() throws SQLException {
        if (!resting) {
            execute(setup.forCatalog() + ", sql_select_limit = " + NO_LIMIT);
            resting = true;
        }
    }

    private void use(@Nullable String schema) throws SQLException {
        String wanted = schema != null ? schema : urlDatabase();
        if (wanted != null && !wanted.equals(database)) {
            execute("USE " + MySqlDialect.MYSQL.quote(wanted));
            database = wanted;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    private @Nullable String urlDatabase() {
        String name = login.endpoint().database();
        return name.isEmpty() ? null : name;
    }
}
