package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.testcontainers.containers.GenericContainer;

/** No program runs: a database is a file, and its name is the file's path. */
final class SqliteRecipe implements JdbcRecipe {
    @Override
    public void start(LocalServer local, List<String> arguments) {
        assertThat(arguments)
                .as("arguments, which SQLite has no program to take")
                .isEmpty();
    }

    @Override
    public Optional<GenericContainer<?>> container() {
        return Optional.empty();
    }

    @Override
    public String create(Server server, int number) {
        return server.local().write("test" + number + ".db", "").toString();
    }

    @Override
    public String url(String address, String database) {
        return "sqlite:" + database;
    }

    @Override
    public String jdbcUrl(String address, String database) {
        return "jdbc:sqlite:" + database + "?synchronous=OFF";
    }

    @Override
    public String systemDatabase() {
        return ":memory:";
    }

    @Override
    public boolean needsPassword() {
        return false;
    }
}
