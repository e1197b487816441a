package dev.sluice.it.sql;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reaching a server: TLS, several hosts, Unix sockets, and what is said when it fails. */
class SqlConnectionsIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void connectsAsLibpqWould(Backend backend) {
        String[] tls = backend == Backend.POSTGRESQL
                ? new String[0]
                : new String[] {
                    "--ssl-ca=" + Certificates.CA,
                    "--ssl-cert=" + Certificates.SERVER.cert(),
                    "--ssl-key=" + Certificates.SERVER.key()
                };
        try (Server server = backend.start(tls)) {
            Database db = server.newDatabase();
            String ca = "&sslrootcert=" + Certificates.CA;
            String renamed = db.url().replace("127.0.0.1", "db.invalid") + "?hostaddr=127.0.0.1";
            Path socket = server.local().folder().resolve(backend == Backend.POSTGRESQL ? "" : "socket");
            Map<String, String> urls = new LinkedHashMap<>();
            urls.put(db.url(), "TLS");
            urls.put(db.url() + "?sslmode=disable", "plain");
            urls.put(db.url() + "?sslmode=allow", "plain");
            urls.put(db.url() + "?sslmode=require", "TLS");
            urls.put(db.url() + "?sslmode=verify-full" + ca, "TLS");
            urls.put(db.url() + "?sslmode=verify-full", "certificate was not accepted");
            urls.put(
                    db.url() + "?sslmode=require&sslrootcert=" + Certificates.WRONG_CA, "certificate was not accepted");
            urls.put(renamed + "&sslmode=verify-ca" + ca, "TLS");
            urls.put(renamed + "&sslmode=verify-full" + ca, "certificate was not accepted");
            urls.put(
                    db.url().replace("127.0.0.1", "localhost") + "?hostaddr=127.0.0.1&sslmode=verify-full" + ca, "TLS");
            String nobody = "127.0.0.1:" + Scratch.port();
            urls.put(db.url().replace("@", "@" + nobody + ","), "TLS");
            urls.put(db.url().replace(server.address(), nobody), "Connection refused");
            urls.put(
                    db.url().replace(server.address(), "") + "?host=" + socket + "&port=" + server.port(),
                    backend == Backend.POSTGRESQL ? "plain" : "TLS");
            urls.put(db.url().replace(Server.USER, "stranger7"), "rejected the login");
            String identity = "?sslcert=" + Certificates.CLIENT.cert() + "&sslkey=" + Certificates.CLIENT.key();
            if (backend == Backend.POSTGRESQL) {
                urls.put(db.url() + identity + "&channel_binding=require", "CN=" + Server.USER);
                urls.put(db.url() + "?target_session_attrs=standby", "targetServerType");
            } else {
                db.execute(
                        "CREATE USER certified IDENTIFIED BY '" + Server.PASSWORD + "' REQUIRE X509",
                        "GRANT SELECT ON *.* TO certified");
                urls.put(db.url().replace(Server.USER, "certified") + identity, "TLS");
                urls.put(db.url().replace(Server.USER, "certified"), "rejected the login");
                String other = backend == Backend.MYSQL ? "mariadb" : "mysql";
                urls.put(
                        db.url().replaceFirst("^\\w+", other),
                        "with " + backend.name().toLowerCase(Locale.ROOT) + "://");
            }
            check(
                    db,
                    urls,
                    backend == Backend.POSTGRESQL
                            ? "SELECT concat(CASE WHEN ssl THEN 'TLS' ELSE 'plain' END, client_dn) FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
                            : "SELECT IF(VARIABLE_VALUE = '', 'plain', 'TLS') FROM "
                                    + (backend == Backend.MYSQL
                                            ? "performance_schema.session_status"
                                            : "information_schema.SESSION_STATUS")
                                    + " WHERE VARIABLE_NAME = 'Ssl_version'");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PGBOUNCER", "MARIADB"})
    void onlyPreferFallsBackToPlainText(Backend backend) {
        try (Server server = backend == Backend.MARIADB ? backend.start("--skip-ssl") : backend.start()) {
            Database db = server.newDatabase();
            check(db, Map.of(db.url(), "[[1]]", db.url() + "?sslmode=require", "unavailable"), "SELECT 1");
        }
    }

    @Test
    void aHostThatBreaksTheDriverIsPassedOver() throws IOException {
        Database db = Backend.POSTGRESQL.newDatabase();
        try (ServerSocket garbled = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(() -> answerWithImpossibleLength(garbled));
            String host = "127.0.0.1:" + garbled.getLocalPort();
            String plain = db.url() + "?sslmode=disable";
            check(
                    db,
                    Map.of(
                            plain.replace("@", "@" + host + ","), "[[1]]",
                            plain.replaceFirst("@[^/]+", "@" + host), "driver failed while connecting"),
                    "SELECT 1");
        }
    }

    private static void answerWithImpossibleLength(ServerSocket listener) {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                socket.getOutputStream().write(new byte[] {'E', 0, 0, 0, 0});
                socket.getInputStream().transferTo(OutputStream.nullOutputStream());
            } catch (IOException _) {
                // The driver has hung up, or the test is over.
            }
        }
    }

    private static void check(Database db, Map<String, String> outcomes, String query) {
        List<String> urls = List.copyOf(outcomes.keySet());
        String config = IntStream.range(0, urls.size())
                .mapToObj(i -> db.config("c" + i, "dev", "read").replace(db.url(), urls.get(i)))
                .collect(Collectors.joining());
        try (Session session = Sluice.with(config).serve()) {
            assertSoftly(softly -> {
                for (int i = 0; i < urls.size(); i++) {
                    String expected = outcomes.get(urls.get(i));
                    softly.assertThat(session.call("db_query", "connection", "c" + i, "query", query)
                                    .text())
                            .as(urls.get(i))
                            .contains(expected.matches("TLS|plain") ? "[[\"" + expected : expected)
                            .doesNotContain(Server.PASSWORD, "stranger7", "db.invalid");
                }
            });
        }
    }
}
