package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Database;
import dev.sluice.testing.Programs;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the clouds' logins ask of a client: long tokens that expire, sent as they are inside TLS. */
class TokenLoginIT {
    private static final String SIGNATURE = "X-Signature=0a1b%2Fc2+d3/e4.f5_";
    private static final String INSTALL = "INSTALL PLUGIN cleartext_plugin_server SONAME 'auth_test_plugin.so'";
    private static final String ENDLESS_CALL = """
            {"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"db_query","arguments":{"connection":"mariadb_tls",\
            "query":"SELECT count(*) FROM information_schema.COLLATIONS a, information_schema.COLLATIONS b,\
             information_schema.COLLATIONS c, information_schema.COLLATIONS d, information_schema.COLLATIONS e"}}}""";

    private final Path token = Scratch.folder().resolve("token");

    @Test
    void postgresTakesALongTokenAndTheNextOne() throws IOException {
        Path rules = Files.writeString(
                token.resolveSibling("pg_hba.conf"),
                "host all " + Server.USER + " all scram-sha-256\nhostssl all all all password\n");
        try (Server server = Backend.POSTGRESQL.start("--hba_file=" + rules)) {
            Database db = server.newDatabase();
            String role = "\"ann@example.com\"";
            db.execute("CREATE ROLE " + role + " LOGIN PASSWORD '" + issue("first") + "'");
            try (Session session = Sluice.with(connection("shop", db.url().replace(Server.USER, "ann%40example.com")))
                    .serve()) {
                read(session, "shop").json();

                db.execute(
                        "ALTER ROLE " + role + " PASSWORD '" + issue("second") + "'",
                        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename LIKE 'ann@%'");

                read(session, "shop").json();
                assertThat(session.traces()).doesNotContain(SIGNATURE);
            }
        }
    }

    @Test
    void clearTextGoesOnlyOverTlsAndAStatementIsStoppedWithAFreshToken() throws IOException {
        try (Server server = Backend.MARIADB.start(
                "--ssl-cert=" + Certificates.SERVER.cert(),
                "--ssl-key=" + Certificates.SERVER.key(),
                "--plugin-dir="
                        + Programs.find("mariadb-test", "auth_test_plugin.so").getParent(),
                "--plugin-maturity=unknown",
                "--general-log",
                "--log-output=TABLE")) {
            Database db = server.newDatabase();
            db.execute(INSTALL);
            StringBuilder config = new StringBuilder();
            for (String user : List.of("mysql_tls", "mysql_plain", "mariadb_tls", "mariadb_plain")) {
                db.execute("CREATE USER " + user, "GRANT SELECT ON *.* TO " + user);
                acceptOnly(db, user, issue("first"));
                String url = db.url().replace(Server.USER, user).replaceFirst("^mariadb", user.replaceFirst("_.*", ""));
                config.append(connection(user, url + (user.endsWith("tls") ? "?sslmode=require" : "?sslmode=disable")));
            }
            try (Session session = Sluice.with(config.toString()).serve()) {
                read(session, "mariadb_tls").json();
                assertThat(read(session, "mariadb_plain").refused("unavailable"))
                        .contains("only over TLS");
                // MySQL's driver logs in, if it will, before Sluice turns this server down.
                read(session, "mysql_tls").refused("unavailable");
                read(session, "mysql_plain").refused("unavailable");
                assertThat(db.execute("SELECT DISTINCT substring_index(user_host, '[', 1) FROM mysql.general_log"
                                + " WHERE command_type = 'Query' AND user_host LIKE 'm%' ORDER BY 1"))
                        .isEqualTo("mariadb_tls\nmysql_tls");
                assertThat(session.traces()).doesNotContain(SIGNATURE);
            }
            try (RawSession raw = Sluice.with(config.toString()).serveRaw()) {
                raw.initialize();
                raw.send(ENDLESS_CALL);
                String running = "SELECT count(*) FROM information_schema.PROCESSLIST"
                        + " WHERE USER = 'mariadb_tls' AND INFO LIKE '%COLLATIONS e%' AND COMMAND <> 'Prepare'";
                Await.until("the statement to run", () -> db.execute(running).equals("1"));
                acceptOnly(db, "mariadb_tls", issue("second"));

                raw.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7}}");

                Await.until(
                        "the statement to be killed", () -> db.execute(running).equals("0"));
            }
        }
    }

    /** This is the only MySQL here with such a plug-in, and its TLS is too old to use. */
    @Test
    void mysqlGetsNoClearTextWhenPreferHasFallenBack() throws IOException {
        try (Server server = Server.mysql57()) {
            Database db = server.newDatabase();
            db.execute(INSTALL, "CREATE USER ann IDENTIFIED WITH cleartext_plugin_server AS '" + issue("first") + "'");
            String url = db.url().replace(Server.USER, "ann") + "?allowCleartextPasswords=true";
            try (Session session = Sluice.with(connection("shop", url)).serve()) {
                assertThat(read(session, "shop").refused("unavailable")).contains("only over TLS");
            }
        }
    }

    /** MariaDB's ALTER USER cannot store so long a text. */
    private static void acceptOnly(Database db, String user, String text) {
        db.execute(
                "UPDATE mysql.global_priv SET Priv = JSON_SET(Priv, '$.plugin', 'cleartext_plugin_server',"
                        + " '$.authentication_string', '" + text + "') WHERE User = '" + user + "'",
                "FLUSH PRIVILEGES");
    }

    /** About 8,000 characters, as a token is that lists many groups. */
    private String issue(String name) throws IOException {
        String text = name + "?Action=connect&" + SIGNATURE.repeat(260);
        Files.writeString(token, text + "\n");
        return text;
    }

    private String connection(String name, String url) {
        return """
                [connections.%s]
                url = "%s"
                password_command = ["cat", "%s"]
                env = "dev"
                access = ["read"]
                limits = { timeout_ms = 300000 }
                """.formatted(name, url, token);
    }

    private static Answer read(Session session, String connection) {
        return session.call("db_query", "connection", connection, "query", "SELECT 1");
    }
}
