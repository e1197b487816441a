package dev.sluice.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.MountableFile;

/** PostgreSQL with password logins, offering TLS. */
class PostgresRecipe implements JdbcRecipe {
    private static final String STATEMENT_STATISTICS = "--shared_preload_libraries=pg_stat_statements";

    @Override
    public void start(LocalServer local, List<String> arguments) {
        Path initdb = Programs.find("initdb");
        Path folder = local.folder();
        Path key = local.write("server.key", Command.read(Certificates.SERVER.key()));
        Unchecked.run(() -> Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------")));
        local.unprivileged()
                .prepare(
                        initdb,
                        "--pgdata=data",
                        "--username=" + Server.USER,
                        "--auth=scram-sha-256",
                        "--pwfile=" + local.write("password", Server.PASSWORD),
                        "--encoding=UTF8",
                        "--no-locale",
                        "--no-sync")
                .start(
                        initdb.resolveSibling("postgres"),
                        "-D",
                        "data",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        local.port(),
                        "-k",
                        folder,
                        List.of(
                                "--fsync=off",
                                STATEMENT_STATISTICS,
                                "--shared_buffers=32MB",
                                "--dynamic_shared_memory_type=mmap",
                                "--timezone=UTC"),
                        tls(Certificates.CA, Certificates.SERVER.cert(), key),
                        arguments);
    }

    @Override
    public Optional<GenericContainer<?>> container() {
        GenericContainer<?> container = new GenericContainer<>("postgres:17");
        Path ca = Path.of("/tls/ca.pem");
        Path cert = Path.of("/tls/server.pem");
        Path key = Path.of("/tls/server.key");
        Map.of(Certificates.CA, ca, Certificates.SERVER.cert(), cert, Certificates.SERVER.key(), key)
                .forEach((from, to) ->
                        container.withCopyFileToContainer(MountableFile.forHostPath(from, 0600), to.toString()));
        String start = "chown -R postgres /tls && exec docker-entrypoint.sh postgres --fsync=off "
                + STATEMENT_STATISTICS + " " + String.join(" ", tls(ca, cert, key));
        return Optional.of(container
                .withEnv(Map.of("POSTGRES_USER", Server.USER, "POSTGRES_PASSWORD", Server.PASSWORD))
                .withCommand("sh", "-c", start)
                .withExposedPorts(5432));
    }

    @Override
    public String url(String address, String database) {
        return "postgres://" + Server.USER + "@" + address + "/" + database;
    }

    @Override
    public String jdbcUrl(String address, String database) {
        return "jdbc:postgresql://" + address + "/" + database + "?sslmode=allow&prepareThreshold=0";
    }

    @Override
    public String systemDatabase() {
        return "postgres";
    }

    private static List<String> tls(Path ca, Path cert, Path key) {
        return List.of("--ssl=on", "--ssl_ca_file=" + ca, "--ssl_cert_file=" + cert, "--ssl_key_file=" + key);
    }
}
