package dev.sluice.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.testcontainers.containers.GenericContainer;

/** Transaction pooling over one server connection per database, so that whatever a client leaves behind shows. */
final class PgBouncerRecipe extends PostgresRecipe {
    /** Each argument is a line of its settings, such as {@code default_pool_size = 4}. */
    @Override
    public void start(LocalServer local, List<String> arguments) {
        Path program = Programs.find("pgbouncer");
        Server postgres = Backend.POSTGRESQL.shared();
        local.write("users.txt", "\"%s\" \"%s\"%n".formatted(Server.USER, Server.PASSWORD));
        Path settings = local.write("pgbouncer.ini", """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users.txt
                pool_mode = transaction
                default_pool_size = 1
                %s
                """.formatted(
                        postgres.host(), postgres.port(), local.port(), String.join("\n", arguments)));
        local.unprivileged().start(program, settings);
    }

    @Override
    public Optional<GenericContainer<?>> container() {
        return Optional.empty();
    }

    /** PgBouncer refuses the start-up option that the driver otherwise sends to old servers. */
    @Override
    public String jdbcUrl(String address, String database) {
        return super.jdbcUrl(address, database) + "&assumeMinServerVersion=12";
    }
}
