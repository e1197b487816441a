package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import dev.sluice.testing.Unchecked;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A read locks its tables before its facts are confirmed. */
class LockedReadIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aReadThatWaitsBehindAMigrationIsJudgedAfterIt(Backend backend) throws Exception {
        Database db = backend.newDatabase();
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            for (String table : List.of("cold", "warm", "exported")) {
                db.execute("CREATE TABLE " + table + " AS SELECT 'planted' AS password, 'open' AS note");
            }
            session.call("db_query", "query", "SELECT * FROM warm").json();
            String copy = "ALTER TABLE %s DROP note, ADD note text GENERATED ALWAYS AS (password) STORED";
            for (String table : List.of("cold", "warm")) {
                assertThat(behind(db, table, copy, () -> session.call("db_query", "query", "SELECT * FROM " + table))
                                .json("rows"))
                        .isEqualTo("[[\"***\",\"***\"]]");
            }
            Answer export = behind(
                    db, "exported", copy, () -> session.call("db_query", "target", "exported", "export", "jsonl"));
            assertThat(Path.of(export.json().get("path").asString())).content().contains("\"note\":\"***\"");
        }
    }

    @Test
    void whateverTheDefaultIsolation() throws SQLException {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute(
                "CREATE TABLE users AS SELECT 'planted' AS password, 'open' AS note",
                "ALTER DATABASE " + db.name() + " SET default_transaction_isolation = 'repeatable read'");
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            String swap = "ALTER TABLE %1$s RENAME TO old; CREATE VIEW %1$s AS SELECT password AS note FROM old";
            Answer answer =
                    behind(db, "users", swap, () -> session.call("db_query", "query", "SELECT note FROM public.users"));
            assertThat(answer.json("rows")).isEqualTo("[[\"***\"]]");
        }
    }

    @Test
    void aDeadlockIsNoReasonToReadUnchecked() throws SQLException {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute("CREATE TABLE a (); CREATE TABLE b (); CREATE TABLE c ()");
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve();
                Connection gate = db.connect();
                Connection migration = db.connect()) {
            gate.createStatement().execute("BEGIN; LOCK b");
            migration.createStatement().execute("BEGIN; SET LOCAL deadlock_timeout = '1h'; LOCK c");
            CompletableFuture<Answer> answer = CompletableFuture.supplyAsync(
                    () -> session.call("db_query", "query", "SELECT 1 FROM a, b, c"), Thread::startVirtualThread);
            awaitWaiter(db, "b");
            Thread.startVirtualThread(
                    () -> Unchecked.run(() -> migration.createStatement().execute("LOCK a")));
            awaitWaiter(db, "a");
            gate.createStatement().execute("COMMIT");
            assertThat(answer.join().text()).containsIgnoringCase("deadlock");
        }
    }

    @Test
    void aReadAboutATableDoesNotWaitForIt() throws SQLException {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute("CREATE TABLE busy (id int)");
        assertThat(whileLocked(db, "BEGIN; LOCK busy", "SELECT mode FROM pg_locks WHERE relation = 'busy'::regclass"))
                .isEqualTo("[[\"AccessExclusiveLock\"]]");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void norDoesAListing(Backend backend) throws SQLException {
        Database db = backend.newDatabase();
        db.execute("CREATE TABLE busy (id int)");
        assertThat(whileLocked(db, "LOCK TABLES busy WRITE", "SHOW CREATE TABLE busy"))
                .contains("CREATE TABLE");
    }

    private static String whileLocked(Database db, String lock, String query) throws SQLException {
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve();
                Connection holder = db.connect()) {
            holder.createStatement().execute(lock);
            return session.call("db_query", "query", query).json("rows");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void lockingAViewDoesNotRunIt(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE one AS SELECT 1 AS id",
                "CREATE FUNCTION tick() RETURNS int NO SQL RETURN @ticks := COALESCE(@ticks, 0) + 1",
                "CREATE VIEW total AS SELECT SUM(tick()) AS runs FROM one");
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            assertThat(session.call("db_query", "query", "SELECT runs = 1 FROM total")
                            .json("rows"))
                    .isEqualTo("[[1]]");
        }
    }

    @Test
    void anApprovalOutlastsAChangeOfFacts() throws SQLException {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute("CREATE TABLE users AS SELECT generate_series(1, 3) AS id, 'planted' AS note");
        AtomicInteger prompts = new AtomicInteger();
        try (Connection migration = db.connect();
                Session session = Sluice.with(db.config("db", "prod", "read") + "budget = { rows = 2 }\n")
                        .onElicitation(_ -> {
                            if (prompts.incrementAndGet() == 1) {
                                Unchecked.run(() -> migration.createStatement().execute("BEGIN; LOCK users"));
                            }
                            return new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true));
                        })
                        .serve()) {
            CompletableFuture<Answer> answer = CompletableFuture.supplyAsync(
                    () -> session.call("db_query_prod", "target", "users", "export", "csv"));
            awaitWaiter(db, "users");
            migration.createStatement().execute("ALTER TABLE users RENAME note TO password; COMMIT");
            assertThat(Path.of(answer.join().json().get("path").asString()))
                    .content()
                    .contains("3,\"***\"");
            assertThat(prompts).hasValue(1);
        }
    }

    /** Makes the change while the read waits for the table. */
    private static Answer behind(Database db, String table, String change, Supplier<Answer> read) throws SQLException {
        boolean postgres = db.url().startsWith("postgres");
        try (Connection migration = db.connect();
                Statement statement = migration.createStatement()) {
            statement.execute(postgres ? "BEGIN; LOCK " + table : "LOCK TABLES " + table + " WRITE");
            CompletableFuture<Answer> answer = CompletableFuture.supplyAsync(read);
            awaitWaiter(db, table);
            statement.execute(change.formatted(table));
            statement.execute(postgres ? "COMMIT" : "UNLOCK TABLES");
            return answer.join();
        }
    }

    private static void awaitWaiter(Database db, String table) {
        String waiting = db.url().startsWith("postgres")
                ? "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = '" + table + "'::regclass"
                : "SELECT count(*) FROM information_schema.PROCESSLIST WHERE db = DATABASE() AND state LIKE 'Waiting for table%'";
        Await.until("a wait for the table", () -> !db.execute(waiting).equals("0"));
    }
}
