package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.Login;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/**
 * A session as its server lists it. Its id alone means a stranger's session on another server behind the same address, or
 * on the same server after a restart.
 *
 * @param client the account's name, and the address and port that the session came from
 */
record ServerThread(long id, String server, String client) {
    /** A round robin may offer several other servers first. */
    private static final int MOST_DIALS = 8;

    /** MariaDB has no server_uuid, and one machine can run several servers. */
    private static final String SERVER = "HEX(concat_ws(' ', @@hostname, @@port, @@server_id, @@datadir))";

    private static final String LISTED = "SELECT concat_ws('|', %1$s, " + SERVER
            + ", (SELECT concat_ws('@', USER, HOST) FROM information_schema.PROCESSLIST WHERE ID = %1$s)) LIMIT 1";

    /** Empty if the server will not say. Its statements are then never killed, and end at the server's own timeout. */
    static Optional<ServerThread> of(Connection connection) throws SQLException {
        try {
            return Optional.of(listed(connection, "CONNECTION_ID()")).filter(thread -> !thread.client.isEmpty());
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Ends the session, over a second connection that is seen to have reached it. That may need a fresh token. */
    void kill(MySqlFamily vendor, Login login) throws SQLException {
        try {
            findAndKill(vendor, login);
        } catch (SQLException e) {
            if (vendor.diagnose(e).fault() != Fault.LOGIN || !login.source().rejected()) {
                throw e;
            }
            findAndKill(vendor, login);
        }
    }

    private void findAndKill(MySqlFamily vendor, Login login) throws SQLException {
        for (int dial = 0; dial < MOST_DIALS; dial++) {
            Login second = login.again();
            try (Connection killer = second.wire().dial(() -> vendor.open(second));
                    Statement statement = killer.createStatement()) {
                var _ = second.wire().cutAfter(second.wire().route().timeoutMs());
                ServerThread found = listed(killer, Long.toString(id));
                if (found.equals(this)) {
                    statement.execute("KILL CONNECTION " + id);
                }
                if (found.server.equals(server)) {
                    return;
                }
            }
        }
    }

    private static ServerThread listed(Connection connection, String id) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(LISTED.formatted(id))) {
            row.next();
            String[] parts = row.getString(1).split("\\|", 3);
            return new ServerThread(Long.parseLong(parts[0]), parts[1], parts.length > 2 ? parts[2] : "");
        }
    }
}
