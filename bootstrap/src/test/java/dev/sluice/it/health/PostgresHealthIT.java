package dev.sluice.it.health;

import static dev.sluice.it.health.Patient.SECRET;
import static dev.sluice.it.health.Patient.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.postgresql.core.BaseConnection;
import org.postgresql.replication.LogSequenceNumber;
import tools.jackson.databind.JsonNode;

/** On a server of its own, since several checks look at all of it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PostgresHealthIT {
    private static Server server;
    private static Database database;
    private static Patient patient;

    @BeforeAll
    static void startHealthy() {
        server = Backend.POSTGRESQL.start("--autovacuum=off", "--max_connections=40", "--max_prepared_transactions=2");
        database = server.newDatabase();
        database.execute(
                "CREATE SCHEMA extensions; CREATE EXTENSION pg_stat_statements SCHEMA extensions",
                "CREATE ROLE plain LOGIN PASSWORD '" + Server.PASSWORD + "'",
                "CREATE TABLE users (id serial PRIMARY KEY, name text UNIQUE, age int)",
                "INSERT INTO users (name) SELECT g FROM generate_series(1, 2000) g",
                "CREATE TABLE posts (id bigserial PRIMARY KEY, author int REFERENCES users, title text)",
                "INSERT INTO posts (author) SELECT id FROM users",
                "CREATE INDEX ON posts (author, id); CREATE INDEX ON posts (lower(title)); CREATE INDEX ON posts (upper(title))",
                "CREATE INDEX ON posts (author) WHERE title IS NULL; CREATE INDEX ON posts (author DESC, title)",
                "CREATE TABLE vault (id int PRIMARY KEY, code text); INSERT INTO vault VALUES (1, '')",
                "ALTER FUNCTION pg_catalog.now() RENAME TO true_now",
                "ANALYZE");
        setClockAhead(0);
        patient = new Patient(
                database, "", database.config("plain", "prod", "read").replace(Server.USER, "plain"));
        patient.assertHealthy();
    }

    /** Real transactions grow old at once, since the database's own {@code now()} is replaced. */
    private static void setClockAhead(int seconds) {
        database.execute("CREATE OR REPLACE FUNCTION pg_catalog.now() RETURNS timestamptz STABLE LANGUAGE sql"
                + " AS $$ SELECT true_now() + interval '" + seconds + " s' $$");
    }

    @BeforeEach
    void setClockRight() {
        setClockAhead(0);
    }

    @AfterAll
    static void stop() {
        patient.close();
        server.close();
    }

    @Test
    void theHeadOfAQueueIsFoundAndItsFixFreesTheRest() throws SQLException {
        try (Connection holder = database.connect()) {
            holder.setAutoCommit(false);
            holder.createStatement().execute("UPDATE vault SET code = '" + SECRET + "' /* " + SECRET + " */");
            var alter = inBackground(database, "ALTER TABLE vault ADD COLUMN more int");
            var _ = patient.finding("activity", "blocking");
            var read = inBackground(database, "SELECT code FROM vault WHERE code = $$" + SECRET + "$$");
            Await.until(
                    "both",
                    () -> patient.finding("", "blocking")
                                    .at("/measured/sessions_waiting")
                                    .asInt()
                            == 2);

            JsonNode finding = patient.finding("activity", "blocking");
            assertThat(finding.at("/measured/statement").asString()).isEqualTo("UPDATE vault SET code = ? /* ? */");
            assertThat(finding.at("/measured/blocks/0/statement").asString()).startsWith("ALTER TABLE vault");
            assertThat(finding.at("/measured/blocks/0/blocks/0/statement").asString())
                    .startsWith("SELECT code");
            assertThat(patient.ask("narrow", "").at("/findings/0/fix")).isEqualTo(finding.get("fix"));
            assertThat(patient.ask("plain", "").at("/findings/0/fix")).isEqualTo(finding.get("fix"));
            patient.assertNothingLeaks();
            setClockAhead(60);
            assertThat(patient.finding("activity", "idle_transaction").get("fix"))
                    .isEqualTo(finding.get("fix"));
            assertThat(patient.findings("activity", "long_transaction")).isEmpty();
            setClockAhead(300);
            assertThat(patient.findings("activity", "long_transaction"))
                    .extracting(old -> old.at("/measured/session"))
                    .containsExactlyInAnyOrder(
                            finding.at("/measured/blocks/0/session"),
                            finding.at("/measured/blocks/0/blocks/0/session"));

            database.execute(finding.get("fix").asString());
            alter.join();
            read.join();
        }
    }

    @Test
    void aLockedTableHoldsNoCheckUp() throws SQLException {
        try (Connection holder = database.connect()) {
            holder.setAutoCommit(false);
            holder.createStatement().execute("LOCK TABLE users, posts");
            assertThat(Patient.notChecked(patient.ask("all", ""))).isEmpty();
            assertThat(patient.ask("all", "space").get("largest_tables").findValuesAsString("table"))
                    .contains("posts");
        }
    }

    @Test
    void whatCannotBeSeenIsNamed() {
        JsonNode answer = patient.ask("plain", "");
        assertThat(Patient.notChecked(answer))
                .contains("blocking", "idle_transaction", "slow_statement", "key_near_end");
        assertThat(answer.get("not_checked").toString()).contains("pg_read_all_stats", "CREATE EXTENSION");
        assertThat(answer.get("passed").toString()).doesNotContain("blocking");
    }

    @Test
    void slowStatements() {
        database.execute("SELECT extensions.pg_stat_statements_reset()");
        List<CompletableFuture<String>> slow = Stream.of(1, 2, 3)
                .map(_ -> inBackground(
                        database, "SELECT pg_sleep(1.01) FROM users WHERE id = 1 AND name <> '" + SECRET + "'"))
                .toList();
        database.execute("CREATE ROLE other PASSWORD '" + SECRET + "'", "SELECT pg_sleep(0.1) FROM vault");
        slow.forEach(CompletableFuture::join);

        assertThat(patient.finding("", "slow_statement").at("/measured/calls").asInt())
                .isEqualTo(3);
        assertThat(patient.ask("all", "slow").get("by_mean_time").toString()).contains("FROM vault", "PASSWORD ?");
        assertThat(patient.ask("narrow", "slow")
                        .at("/by_total_time/0/statement")
                        .asString())
                .isEqualTo("SELECT pg_sleep($1) FROM users WHERE id = $2 AND name <> $3");
    }

    @Test
    void indexesKeysAndSpaceAreFoundAndMendedByTheirFixes() {
        database.execute(
                "CREATE TABLE \"Orders\" (id int GENERATED ALWAYS AS IDENTITY, buyer int REFERENCES users, note text)",
                "INSERT INTO \"Orders\" (buyer, note) SELECT 1, repeat(md5(g::text), 10) FROM generate_series(1, 30000) g",
                "CREATE INDEX by_note ON \"Orders\" (note); CREATE INDEX twice ON users (name)",
                "ALTER TABLE \"Orders\" ALTER id RESTART WITH 2000000000; INSERT INTO \"Orders\" DEFAULT VALUES",
                "CREATE TABLE vaults (id int) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF vaults DEFAULT",
                "CREATE INDEX ON part (id); CREATE INDEX ON part (id)");
        assertThatThrownBy(() -> database.execute("CREATE UNIQUE INDEX CONCURRENTLY broken ON \"Orders\" (buyer)"))
                .hasMessageContaining("broken");
        assertThat(patient.ask("narrow", "indexes").toString())
                .contains("twice")
                .doesNotContain("\"part\"");
        assertThat(patient.findings("", "key_near_end"))
                .extracting(finding -> finding.get("severity").asString() + " " + finding.at("/measured/used_percent"))
                .containsExactly("critical 93");
        patient.mend("indexes", "invalid_index", "Orders");
        patient.mend("", "key_near_end", "Orders");
        patient.mend("indexes", "duplicate_index", "part", "users");
        patient.mend("indexes", "unused_index", "Orders");
        patient.mend("indexes", "unindexed_foreign_key", "Orders");
        assertThat(patient.ask("all", "space").at("/largest_tables/0/table").asString())
                .isEqualTo("Orders");

        database.execute("DELETE FROM \"Orders\" WHERE id % 10 > 0");
        patient.mend("space", "dead_rows", "Orders");
        database.execute("ANALYZE");
        patient.mend("space", "bloat", "Orders");
    }

    @Test
    void everyColumnThatTakesASequencesNumbersCanRunOut() {
        database.execute(
                "CREATE SEQUENCE loose; CREATE TABLE vault_doors (id int PRIMARY KEY DEFAULT nextval('loose'))",
                "CREATE TABLE visits (door int REFERENCES vault_doors, turn smallint DEFAULT nextval('loose') % 7)",
                "CREATE TABLE shops (id serial PRIMARY KEY); CREATE TABLE sales (shop smallint REFERENCES shops)",
                "SELECT setval('loose', 2000000000), setval('shops_id_seq', 26000)");
        assertThat(patient.ask("narrow", "").toString()).contains("visits").doesNotContain("loose");
        patient.mend("", "key_near_end", "vault_doors", "visits", "sales");

        database.execute("SELECT setval('shops_id_seq', 1700000000)");
        patient.mend("", "key_near_end", "shops");
    }

    @Test
    void connectionsAndPreparedTransactions() throws SQLException {
        List<Connection> held = new ArrayList<>();
        while (held.size() < 30) {
            held.add(database.connect());
        }
        assertThat(patient.finding("", "connections").at("/measured/limit").asInt())
                .isEqualTo(37);
        for (Connection connection : held) {
            connection.close();
        }
        database.execute("BEGIN", "PREPARE TRANSACTION '" + SECRET + "'");
        assertThat(patient.findings("activity", "prepared_transaction")).isEmpty();
        setClockAhead(60);
        assertThat(patient.finding("activity", "prepared_transaction")
                        .at("/measured/user")
                        .asString())
                .isEqualTo(Server.USER);
        database.execute("ROLLBACK PREPARED '" + SECRET + "'");
    }

    /** The catalog is told what it would say after 1.7 billion transactions without a vacuum. */
    @Test
    void wraparound() {
        String before = database.execute("SELECT datfrozenxid FROM pg_database WHERE datname = current_database()");
        String set = "UPDATE pg_database SET datfrozenxid = (%s)::text::xid WHERE datname = current_database()";
        database.execute(set.formatted("txid_current() + 4294967296 - 1700000000"));
        JsonNode finding = patient.finding("", "wraparound");
        database.execute(set.formatted(before));
        assertThat(finding.get("severity").asString()).isEqualTo("critical");
        assertThat(finding.at("/measured/used_percent").asInt()).isEqualTo(79);
    }

    @Test
    void aReplicaThatFallsBehindAndThenLeavesItsSlot() throws SQLException {
        String start = database.execute(
                "SELECT pg_create_physical_replication_slot('standby', true)", "SELECT pg_current_wal_lsn()");
        String url = "jdbc:postgresql://" + server.address()
                + "/postgres?replication=true&preferQueryMode=simple&assumeMinServerVersion=9.4";
        try (Connection replica = DriverManager.getConnection(url, Server.USER, Server.PASSWORD)) {
            var _ = replica.unwrap(BaseConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .physical()
                    .withSlotName("standby")
                    .withStartPosition(LogSequenceNumber.valueOf(start))
                    .start();
            for (int segment = 0; segment < 7; segment++) {
                database.execute("SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()");
            }
            assertThat(patient.finding("", "replication_lag").get("severity").asString())
                    .isEqualTo("warning");
            replica.abort(Runnable::run);
        }
        database.execute(patient.finding("", "inactive_slot").get("fix").asString());
        assertThat(patient.findings("", "inactive_slot")).isEmpty();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aReplicaWithoutItsPrimary() {
        database.execute("CHECKPOINT");
        server.local().write("data/standby.signal", "");
        server.kill();
        server.restart();
        assertThat(patient.finding("", "replication_stopped").get("severity").asString())
                .isEqualTo("critical");
        assertThat(Patient.notChecked(patient.ask("all", ""))).isEmpty();
    }
}
