package dev.sluice.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** MySQL, which makes itself a certificate, and MariaDB, which has no TLS unless its arguments ask for it. */
enum MySqlRecipe implements JdbcRecipe {
    MYSQL("mysql", "mysql:9"),
    MYSQL_5_7("mysql", "mysql:5.7"),
    MARIADB("mariadb", "mariadb:11");

    private static final String ACCOUNT = """
            CREATE USER IF NOT EXISTS '%1$s'@'%%' IDENTIFIED BY '%2$s';
            GRANT ALL ON *.* TO '%1$s'@'%%' WITH GRANT OPTION;
            """.formatted(Server.USER, Server.PASSWORD);

    /** Making a data folder takes seconds, so it is done once, and each server starts from a copy. */
    private static final Map<MySqlRecipe, Path> EMPTY_DATA = new ConcurrentHashMap<>();

    private final String scheme;
    private final String image;

    MySqlRecipe(String scheme, String image) {
        this.scheme = scheme;
        this.image = image;
    }

    @Override
    public void start(LocalServer local, List<String> arguments) {
        List<String> service = List.of(
                "--bind-address=127.0.0.1",
                "--port=" + local.port(),
                "--skip-name-resolve",
                "--socket=" + local.folder().resolve("socket"),
                "--init-file=" + local.write("account.sql", ACCOUNT),
                "--character-set-server=utf8mb4",
                "--max-allowed-packet=1G",
                "--max-connect-errors=1000000");
        Path program = program();
        List<String> own = switch (this) {
            case MYSQL -> List.of("--mysqlx=OFF");
            case MYSQL_5_7 ->
                List.of(
                        "--lc-messages-dir=" + program.resolveSibling("../share/mysql"),
                        "--plugin-dir=" + program.resolveSibling("../lib/plugin"));
            case MARIADB -> List.of();
        };
        local.prepare("cp", "-a", EMPTY_DATA.computeIfAbsent(this, MySqlRecipe::initialize), "data")
                .start(program, storage(local), service, own, arguments);
    }

    private Path program() {
        return switch (this) {
            case MYSQL -> Programs.find("mysql-server", "mysqld");
            case MYSQL_5_7 -> Programs.find("mysql-5.7", "mysqld");
            case MARIADB -> Programs.find("mariadbd");
        };
    }

    private Path initialize() {
        LocalServer template = new LocalServer();
        if (this == MARIADB) {
            template.prepare(Programs.find("mariadb-install-db"), storage(template), "--skip-test-db");
        } else {
            template.prepare(program(), storage(template), "--initialize-insecure");
        }
        // This file holds MySQL's server_uuid. Without it, each copy makes its own.
        template.prepare("rm", "-f", "data/auto.cnf");
        return template.folder().resolve("data");
    }

    private static List<String> storage(LocalServer local) {
        return List.of(
                "--no-defaults",
                "--datadir=" + local.folder().resolve("data"),
                // A starting server deletes the temporary tables that it finds there, other servers' too.
                "--tmpdir=" + local.folder(),
                "--user=" + System.getProperty("user.name"),
                "--innodb-buffer-pool-size=64M",
                "--innodb-doublewrite=0",
                "--innodb-flush-log-at-trx-commit=2",
                "--innodb-flush-method=nosync",
                "--innodb-use-native-aio=0",
                "--skip-log-bin");
    }

    @Override
    public Optional<GenericContainer<?>> container() {
        GenericContainer<?> container = new GenericContainer<>(image);
        return Optional.of(container
                .withEnv("MYSQL_ROOT_PASSWORD", Server.PASSWORD)
                .withCopyToContainer(Transferable.of(ACCOUNT), "/docker-entrypoint-initdb.d/account.sql")
                .withCommand("--max-allowed-packet=1G", "--skip-log-bin")
                .withExposedPorts(3306));
    }

    @Override
    public String url(String address, String database) {
        return scheme + "://" + Server.USER + "@" + address + "/" + database;
    }

    @Override
    public String jdbcUrl(String address, String database) {
        String options = this == MARIADB ? "&sslMode=disable" : "&allowPublicKeyRetrieval=true";
        return "jdbc:" + scheme + "://" + address + "/" + database + "?allowMultiQueries=true" + options;
    }

    @Override
    public String systemDatabase() {
        return "mysql";
    }
}
