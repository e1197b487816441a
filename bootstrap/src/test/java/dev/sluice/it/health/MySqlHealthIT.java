package dev.sluice.it.health;

import static dev.sluice.it.health.Patient.SECRET;
import static dev.sluice.it.health.Patient.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What is changed on a shared server is put back. MariaDB also runs as it is installed, without the performance schema. */
class MySqlHealthIT {
    private static final String[] SOUND = {
        "CREATE TABLE users (id int AUTO_INCREMENT PRIMARY KEY, name varchar(50) UNIQUE, bio text, KEY (bio(10)), FULLTEXT (bio))",
        "CREATE TABLE vault (id int PRIMARY KEY, code text, owner int, FOREIGN KEY (owner) REFERENCES users (id))",
        "INSERT INTO users (name) VALUES ('a')",
        "INSERT INTO vault VALUES (1, '', 1)"
    };

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void eachTroubleIsFound(Backend backend) throws SQLException {
        Database database = backend.newDatabase();
        database.execute(SOUND);
        String plain = "plain_" + database.name();
        database.execute(
                "CREATE USER " + plain + " IDENTIFIED BY '" + Server.PASSWORD + "'",
                "GRANT SELECT ON " + database.name() + ".* TO " + plain);
        boolean instrumented = database.execute("SELECT @@performance_schema").equals("1");
        try (Patient patient = new Patient(
                database, "", database.config("plain", "prod", "read").replace(Server.USER, plain))) {
            patient.assertHealthy(instrumented ? new String[0] : new String[] {"slow_statement", "unused_index"});
            JsonNode unprivileged = patient.ask("plain", "");
            assertThat(Patient.notChecked(unprivileged)).contains("blocking", "replication_stopped", "slow_statement");
            assertThat(unprivileged.toString()).contains("PROCESS");

            rowLock(database, patient, backend);
            tableLock(database, patient, instrumented);
            tables(database, patient);
            server(database, patient, backend);
            if (instrumented) {
                statistics(database, patient);
            }
        }
    }

    @Test
    void mariaDbWithThePerformanceSchema() throws SQLException {
        try (Server server =
                Backend.MARIADB.start("--performance-schema=ON", "--log-bin", "--replicate-same-server-id")) {
            Database database = server.newDatabase();
            database.execute(SOUND);
            try (Patient patient = new Patient(database)) {
                patient.assertHealthy();
                statistics(database, patient);
                replicaBehind(database, patient);
            }
        }
    }

    /** The server is its own replica, and a lock keeps it from applying a change that is dated 700 seconds ago. */
    private static void replicaBehind(Database database, Patient patient) throws SQLException {
        database.execute(
                "RESET MASTER",
                "SET binlog_format = ROW, timestamp = UNIX_TIMESTAMP() - 700",
                "UPDATE vault SET code = '" + SECRET + "'",
                "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = '%s', MASTER_PASSWORD = '%s', MASTER_USE_GTID = no"
                        .formatted(database.server().port(), Server.USER, Server.PASSWORD));
        try (Connection holder = database.connect()) {
            holder.createStatement().execute("BEGIN");
            holder.createStatement().execute("SELECT * FROM vault FOR UPDATE");
            database.execute("START REPLICA");
            assertThat(patient.finding("", "replication_lag").get("severity").asString())
                    .isEqualTo("critical");
        }
    }

    private static void rowLock(Database database, Patient patient, Backend backend) throws SQLException {
        try (Connection holder = database.connect()) {
            holder.createStatement().execute("BEGIN");
            holder.createStatement().execute("SELECT * FROM vault LOCK IN SHARE MODE");
            var update = inBackground(database, "UPDATE vault SET code = \"" + SECRET + "\" WHERE id = 1");
            JsonNode finding = patient.finding("activity", "blocking");
            assertThat(finding.at("/measured/blocks/0/statement").asString())
                    .isEqualTo("UPDATE vault SET code = ? WHERE id = ?");
            patient.assertNothingLeaks();
            patient.assertFoundFrom("long_transaction", 1, 300);
            if (backend == Backend.MYSQL) {
                assertThat(finding.at("/measured/statement").asString())
                        .isEqualTo("SELECT * FROM vault LOCK IN SHARE MODE");
                // MySQL counts a session's idle time from the session's own clock.
                holder.createStatement().execute("SET timestamp = UNIX_TIMESTAMP() - 60");
                assertThat(patient.finding("activity", "idle_transaction").get("fix"))
                        .isEqualTo(finding.get("fix"));
            } else {
                patient.assertFoundFrom("idle_transaction", 0, 60);
            }
            database.execute(finding.get("fix").asString());
            update.join();
        }
    }

    private static void tableLock(Database database, Patient patient, boolean instrumented) throws SQLException {
        try (Connection holder = database.connect()) {
            holder.createStatement().execute("BEGIN");
            holder.createStatement().execute("SELECT * FROM vault");
            var alter = inBackground(database, "ALTER TABLE vault ADD COLUMN more int");
            JsonNode finding = patient.finding("activity", instrumented ? "blocking" : "table_lock_wait");
            var read = inBackground(database, "SELECT * FROM vault");
            if (instrumented) {
                Await.until(
                        "a read behind the ALTER",
                        () -> patient.finding("activity", "blocking")
                                .at("/measured/blocks/0/blocks/0/statement")
                                .asString("")
                                .equals("SELECT * FROM vault"));
            }
            database.execute("KILL " + finding.at(instrumented ? "/measured/session" : "/measured/suspect"));
            alter.join();
            read.join();
        }
    }

    private static void tables(Database database, Patient patient) {
        database.execute(
                "CREATE TABLE `small one` (id smallint AUTO_INCREMENT PRIMARY KEY COMMENT 'it''s', a int, b int, KEY (a), KEY ab (a, b))",
                "INSERT INTO `small one` (id) VALUES (32000)",
                "CREATE INDEX again ON vault (id)",
                "CREATE TABLE emptied (id int AUTO_INCREMENT PRIMARY KEY, body longblob)",
                "BEGIN",
                "INSERT INTO emptied (body) VALUES (REPEAT('x', 20000000))",
                "ROLLBACK",
                "ANALYZE TABLE emptied");
        patient.assertNothingLeaks();
        assertThat(patient.ask("all", "space").get("largest_tables").findValuesAsString("table"))
                .contains("vault");
        patient.mend("", "key_near_end", "small one");
        database.execute("ALTER TABLE users AUTO_INCREMENT = 2000000000");
        assertThat(patient.finding("", "key_near_end").get("fix").asString()).startsWith("Foreign keys refer to it.");
        patient.mend("indexes", "duplicate_index", "small one", "vault");
        patient.mend("space", "bloat", "emptied");
    }

    private static void server(Database database, Patient patient, Backend backend) throws SQLException {
        String limit = database.execute("SELECT @@max_connections");
        List<Connection> held = new ArrayList<>();
        while (held.size() < 10) {
            held.add(database.connect());
        }
        try (var statement = held.getFirst().createStatement()) {
            statement.execute("SET GLOBAL max_connections = 10");
            try {
                assertThat(patient.finding("", "connections").get("severity").asString())
                        .isEqualTo("critical");
            } finally {
                statement.execute("SET GLOBAL max_connections = " + limit);
            }
        }
        for (Connection connection : held) {
            connection.close();
        }

        // It is never started, so it connects to nothing.
        String source = backend == Backend.MYSQL ? "REPLICATION SOURCE TO SOURCE" : "MASTER TO MASTER";
        database.execute("CHANGE " + source + "_HOST = '127.0.0.1'");
        try {
            assertThat(patient.finding("", "replication_stopped")
                            .at("/measured/threads_stopped")
                            .asInt())
                    .isEqualTo(2);
        } finally {
            database.execute("RESET REPLICA ALL");
        }
    }

    private static void statistics(Database database, Patient patient) {
        String slow = "SELECT SLEEP(1.01), COUNT(*) FROM users WHERE id IN (1, 2) AND name <> '" + SECRET + "'";
        List<CompletableFuture<String>> running =
                Stream.of(1, 2, 3).map(_ -> inBackground(database, slow)).toList();
        String digits = "(SELECT 0 UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4)";
        database.execute(
                "CREATE TABLE busy (a int, b int, owner int, KEY unread (a), KEY used (b), FOREIGN KEY (owner) REFERENCES users (id))",
                "INSERT INTO busy (a, b) SELECT 1, 1 FROM %1$s a, %1$s b, %1$s c, %1$s d, %1$s e, %1$s f"
                        .formatted(digits),
                "SELECT b FROM busy FORCE INDEX (used) WHERE b = 1 LIMIT 1");
        running.forEach(CompletableFuture::join);
        assertThat(patient.finding("", "slow_statement").at("/measured/calls").asInt())
                .isEqualTo(3);
        assertThat(patient.ask("narrow", "slow").get("by_total_time").toString())
                .contains("SLEEP");
        patient.assertNothingLeaks();
        patient.mend("indexes", "unused_index", "busy");
    }
}
