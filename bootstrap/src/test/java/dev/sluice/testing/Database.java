package dev.sluice.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * One test's database.
 *
 * @param name for Redis its number; for SQLite its file; for a search server a prefix for the test's indices
 * @param address where Sluice is sent, which may be a proxy
 */
public record Database(Server server, String name, String address) {
    /** The URL for Sluice, with the administrator's name and no password. */
    public String url() {
        return server.recipe().url(address, name);
    }

    /** The same database, which Sluice reaches through the proxy. The administrator still goes direct. */
    public Database via(FaultProxy proxy) {
        return new Database(server, name, "127.0.0.1:" + proxy.port());
    }

    /** A {@code [connections.NAME]} table, to which more keys can be appended. */
    public String config(String connection, String env, String... access) {
        String password = server.recipe().needsPassword() ? "password = \"${" + Sluice.PASSWORD_VARIABLE + "}\"\n" : "";
        return """
                [connections.%s]
                url = "%s"
                %senv = "%s"
                access = ["%s"]
                """.formatted(connection, url(), password, env, String.join("\", \"", access));
    }

    /**
     * Runs SQL statements, Redis command lines, MongoDB commands as JSON, or {@code METHOD /path body} requests, as the
     * administrator.
     *
     * @return the last reply; SQL rows are lines with {@code |} between cells, and Redis elements are lines
     */
    public String execute(String... commands) {
        return server.recipe().execute(server, name, List.of(commands));
    }

    /** The administrator's own connection to a SQL database. */
    public Connection connect() throws SQLException {
        return ((JdbcRecipe) server.recipe()).connect(server, name);
    }
}
