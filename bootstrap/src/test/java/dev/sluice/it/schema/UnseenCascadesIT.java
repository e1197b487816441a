package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Cascades that stored code sets off. The account {@code blind} may read no code, {@code owner} may read triggers and
 * views, and only {@code counting} has PROCESS. Each server is the test's own, since its counters take in all sessions.
 */
class UnseenCascadesIT {
    private static final String ROWS = "SELECT, INSERT, UPDATE, DELETE";

    @ParameterizedTest
    @ValueSource(strings = {"MYSQL", "MARIADB", "5.7"})
    void storedCodeStaysWithinTheCapAndOrdinaryTriggersPass(String product) {
        try (Server server = product.equals("5.7")
                ? Server.mysql57()
                : Backend.valueOf(product).start()) {
            Database db = blog(server.newDatabase());
            String config =
                    connection(db, "blind", ROWS) + connection(db, "owner", "ALL") + connection(db, "counting", ROWS);
            db.execute("GRANT PROCESS ON *.* TO counting");
            try (Session session = Sluice.with(config).serve()) {
                countersPassNearTheCap(session);
                smallCascadesAreCountedOrOwnedUpTo(session);
                largeCascadesAreRefused(session, db);
                undosAreHeldToo(session, db);
                hiddenDeletionsAreBoundedToo(session, db);
                assertThat(db.execute("SELECT count(*) FROM post WHERE author = 1"))
                        .isEqualTo("300");
                assertThat(db.execute("SELECT count(*) FROM mention WHERE slug = 'ann'"))
                        .isEqualTo("300");
                aBusyServerChangesNoCount(session, db);
            }
        }
    }

    private static void countersPassNearTheCap(Session session) {
        String posts = "INSERT INTO post (id, author) VALUES " + values(1000, 45, "(%d, 4)");
        for (String account : List.of("blind", "owner", "counting")) {
            assertThat(write(session, account, posts).json("affected")).isEqualTo("90");
            assertThat(write(session, account, "DELETE FROM post WHERE id >= 1000")
                            .json("affected"))
                    .isEqualTo("90");
        }
    }

    private static void smallCascadesAreCountedOrOwnedUpTo(Session session) {
        Answer bounded = write(session, "blind", "INSERT INTO merging VALUES (4, 4), (3, 8)");
        // Newer MySQLs count some cascades for the session.
        if (!bounded.json("affected").equals("6")) {
            assertThat(bounded.json("notes")).containsPattern("up to ([3-9]|\\d\\d) more.*PROCESS");
        }
        Answer counted = write(session, "counting", "INSERT INTO merging VALUES (8, 3)");
        assertThat(Long.parseLong(counted.json("affected"))).isBetween(5L, 6L);
        assertThat(counted.text()).doesNotContain("PROCESS");
    }

    private static void largeCascadesAreRefused(Session session, Database db) {
        db.execute(
                "CREATE FUNCTION renumber() RETURNS INT DETERMINISTIC"
                        + " BEGIN UPDATE author SET id = 9 WHERE id = 1; RETURN 1; END",
                "CREATE VIEW numbers AS SELECT renumber() AS n",
                "CREATE TABLE viewing (n INT)",
                "CREATE TRIGGER views BEFORE INSERT ON viewing FOR EACH ROW SET NEW.n = (SELECT n FROM numbers)",
                "CREATE DATABASE closed",
                "CREATE VIEW closed.far AS SELECT " + db.name() + ".renumber() AS n",
                "CREATE TABLE reaching (n INT)",
                "CREATE TRIGGER reaches BEFORE INSERT ON reaching FOR EACH ROW SET NEW.n = (SELECT n FROM closed.far)",
                "CREATE TABLE upserting (id INT PRIMARY KEY, n INT)",
                "INSERT INTO upserting VALUES (1, 0)",
                "CREATE TRIGGER upserts AFTER UPDATE ON upserting FOR EACH ROW"
                        + " INSERT INTO author (id) VALUES (NEW.id) ON DUPLICATE KEY UPDATE id = 9",
                "CREATE TRIGGER slugs BEFORE UPDATE ON author FOR EACH ROW SET NEW.slug = NEW.name");
        for (String account : List.of("blind", "owner", "counting")) {
            for (String write : List.of(
                    "INSERT INTO merging VALUES (1, 9)",
                    // From its second run on, MySQL 9.6 leaves a trigger's cascades out of the session's counters.
                    "INSERT INTO merging VALUES (4, 4), (1, 9)",
                    "INSERT INTO merging VALUES (1, 9); INSERT INTO audit VALUES (7)",
                    "INSERT INTO viewing VALUES (0)",
                    "INSERT INTO reaching VALUES (0)",
                    "UPDATE upserting SET n = 1")) {
                assertStopped(write(session, account, write), account + ": " + write);
            }
        }
        assertStopped(write(session, "owner", "UPDATE author SET name = 'anne' WHERE id = 1"), "a key set in NEW");
        db.execute(
                "DROP TRIGGER slugs",
                "UPDATE author SET name = 'anne' WHERE id = 1",
                "CREATE TRIGGER slugs BEFORE UPDATE ON author FOR EACH ROW SET NEW.slug = NEW.name");
        assertStopped(
                write(session, "owner", "INSERT INTO post (id, author) VALUES (900, 4), (901, 1)"),
                "the same, behind a counter");
        db.execute("DROP TRIGGER slugs");
    }

    private static void undosAreHeldToo(Session session, Database db) {
        db.execute(
                "CREATE TABLE undone (id INT PRIMARY KEY)",
                "CREATE TRIGGER undoes AFTER DELETE ON undone FOR EACH ROW UPDATE author SET id = id + 10 WHERE id = OLD.id");
        for (String account : List.of("blind", "owner", "counting")) {
            db.execute("TRUNCATE undone");
            assertStopped(
                    undo(session, account, write(session, account, "INSERT INTO undone VALUES (0), (1)")), account);
            Answer post = write(session, account, "INSERT INTO post (id, author) VALUES (2000, 4)");
            assertThat(undo(session, account, post).json("affected")).isEqualTo("2");
        }
    }

    /** A child whose primary key serves its foreign key is the cheapest to delete, and so the hardest to notice. */
    private static void hiddenDeletionsAreBoundedToo(Session session, Database db) {
        db.execute(
                "CREATE TABLE film (id INT PRIMARY KEY)",
                "CREATE TABLE film_text (id INT PRIMARY KEY)",
                "CREATE TABLE word (film INT, n INT, PRIMARY KEY (film, n),"
                        + " FOREIGN KEY (film) REFERENCES film_text (id) ON DELETE CASCADE)",
                "CREATE TABLE link (film INT, FOREIGN KEY (film) REFERENCES film_text (id) ON DELETE SET NULL)",
                "CREATE TRIGGER unlists AFTER DELETE ON film FOR EACH ROW DELETE FROM film_text WHERE id = OLD.id",
                "INSERT INTO film VALUES (1), (2), (3), (4)",
                "INSERT INTO film_text SELECT id FROM film",
                "INSERT INTO word VALUES " + values(1, 99, "(2, %d)"),
                "INSERT INTO link SELECT 3 FROM word");
        assertThat(write(session, "blind", "DELETE FROM film WHERE id = 1").json("affected"))
                .isEqualTo("2");
        for (String ids : List.of("2", "3", "1, 4, 2")) {
            assertStopped(write(session, "blind", "DELETE FROM film WHERE id IN (" + ids + ")"), ids);
        }
        assertThat(db.execute("SELECT count(*) FROM film_text")).isEqualTo("3");
    }

    /** None of these may depend on the counters that other sessions raise. */
    private static void aBusyServerChangesNoCount(Session session, Database db) {
        db.execute("CREATE TABLE busy SELECT a.id AS n FROM post a, post b WHERE b.id < 30");
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            while (!over.get()) {
                db.execute("UPDATE busy SET n = n + 1");
            }
        });
        try {
            for (int round = 0; round < 5; round++) {
                for (Answer answer : List.of(
                        write(session, "blind", "UPDATE post SET title = '" + round + "' WHERE id BETWEEN 1 AND 50"),
                        write(
                                session,
                                "owner",
                                "INSERT INTO post (id, author) VALUES " + values(3000 + 50 * round, 50, "(%d, 4)")))) {
                    assertThat(answer.json("affected")).isEqualTo("100");
                    assertThat(answer.text()).doesNotContain("PROCESS");
                }
            }
        } finally {
            over.set(true);
            load.join();
        }
    }

    /** Either the rows were counted, or the error names the grant that would count them. */
    private static void assertStopped(Answer answer, String what) {
        assertThat(answer.text())
                .as(what)
                .matches("(?s)too_many_affected: .*would affect \\d{3} rows.*"
                        + "|(too_many_affected|statement_refused): .*foreign key.*PROCESS.*");
    }

    /** Every key is ON UPDATE CASCADE, as Prisma makes them. Author 1 has 300 posts and mentions, and author 3 three posts. */
    private static Database blog(Database db) {
        db.execute(
                "CREATE TABLE author (id INT PRIMARY KEY, name VARCHAR(9), slug VARCHAR(9) UNIQUE, posts INT)",
                """
                CREATE TABLE post (id INT PRIMARY KEY, author INT, title VARCHAR(9), updated_at DATETIME(6),
                  KEY (title), KEY (updated_at), FOREIGN KEY (author) REFERENCES author (id) ON DELETE CASCADE ON UPDATE CASCADE)""",
                "CREATE TABLE remark (post INT, FOREIGN KEY (post) REFERENCES post (id) ON UPDATE CASCADE)",
                "CREATE TABLE mention (slug VARCHAR(9), FOREIGN KEY (slug) REFERENCES author (slug) ON UPDATE CASCADE)",
                "CREATE TABLE audit (post INT)",
                "INSERT INTO author VALUES (1, 'ann', 'ann', 0), (3, 'cy', 'cy', 0), (4, 'dee', 'dee', 0)",
                "INSERT INTO post (id, author) VALUES " + values(1, 300, "(%d, 1)"),
                "INSERT INTO mention SELECT 'ann' FROM post",
                "INSERT INTO post (id, author) VALUES (-1, 3), (-2, 3), (-3, 3)",
                "CREATE TRIGGER adds AFTER INSERT ON post FOR EACH ROW"
                        + " UPDATE author SET posts = posts + 1 WHERE id = NEW.author",
                "CREATE TRIGGER takes AFTER DELETE ON post FOR EACH ROW"
                        + " UPDATE author SET posts = posts - 1 WHERE id = OLD.author",
                "CREATE TRIGGER stamps BEFORE UPDATE ON post FOR EACH ROW SET NEW.updated_at = NOW(6)",
                "CREATE TRIGGER audits AFTER UPDATE ON post FOR EACH ROW INSERT INTO audit VALUES (NEW.id)",
                "CREATE TABLE merging (was INT, becomes INT)",
                "CREATE TRIGGER merges AFTER INSERT ON merging FOR EACH ROW"
                        + " UPDATE author SET id = NEW.becomes WHERE id = NEW.was");
        return db;
    }

    private static String values(int first, int count, String form) {
        return IntStream.range(first, first + count).mapToObj(form::formatted).collect(Collectors.joining(", "));
    }

    private static String connection(Database db, String account, String privileges) {
        db.execute(
                "CREATE USER " + account + " IDENTIFIED BY '" + Server.PASSWORD + "'",
                "GRANT " + privileges + " ON " + db.name() + ".* TO " + account);
        return Accounts.as(account, db.config(account, "staging", "read", "insert", "update", "delete"))
                + "max_affected_rows = 100\n";
    }

    private static Answer write(Session session, String connection, String query) {
        return session.call("db_write", "connection", connection, "query", query);
    }

    private static Answer undo(Session session, String connection, Answer write) {
        return session.call(
                "db_write",
                "connection",
                connection,
                "undo",
                write.json().path("undo").asString());
    }
}
