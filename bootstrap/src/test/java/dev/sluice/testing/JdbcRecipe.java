package dev.sluice.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;

/** What the SQL products have in common. */
interface JdbcRecipe extends Recipe {
    String jdbcUrl(String address, String database);

    /** A database that always exists. */
    String systemDatabase();

    default Connection connect(Server server, String database) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(server.address(), database), Server.USER, Server.PASSWORD);
    }

    @Override
    default void ping(Server server) {
        execute(server, systemDatabase(), List.of());
    }

    @Override
    default String create(Server server, int number) {
        execute(server, systemDatabase(), List.of("CREATE DATABASE test" + number));
        return "test" + number;
    }

    @Override
    default boolean needsPassword() {
        return true;
    }

    @Override
    default String execute(Server server, String database, List<String> commands) {
        return Unchecked.get(() -> {
            try (Connection connection = connect(server, database);
                    Statement statement = connection.createStatement()) {
                String reply = "";
                for (String command : commands) {
                    reply = statement.execute(command) ? text(statement.getResultSet()) : "";
                }
                return reply;
            }
        });
    }

    private static String text(ResultSet result) throws SQLException {
        StringJoiner rows = new StringJoiner("\n");
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
            }
            rows.add(row.toString());
        }
        return rows.toString();
    }
}
