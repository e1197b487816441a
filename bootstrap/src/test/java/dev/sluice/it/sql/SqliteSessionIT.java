package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a SQLite file is opened, and what a statement on it may take or leave. */
class SqliteSessionIT {
    private static final String ENDLESS = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

    @Test
    void boundsMemoryAndTemporaryFiles() {
        Database db = Backend.SQLITE.newDatabase();
        db.execute("CREATE TABLE big AS SELECT hex(zeroblob(6000000)) AS body");
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            for (String query : List.of(
                    ENDLESS + "SELECT " + columns("length(group_concat(hex(zeroblob(500)), %d))")
                            + " FROM (SELECT i FROM n LIMIT 4000)",
                    "SELECT " + columns("randomblob(15000000 + %d)"),
                    "SELECT " + columns("body AS b%d") + " FROM big")) {
                assertThat(session.call("db_query", "query", query).refused("too_large"))
                        .contains("memory");
            }
            assertThat(session.call("db_query", "query", ENDLESS + "SELECT zeroblob(100000), i FROM n ORDER BY -i")
                            .refused("too_large"))
                    .contains("temporary files");
            assertThat(session.call("db_query", "query", "SELECT length(lower(body)) FROM big")
                            .json("rows"))
                    .isEqualTo("[[12000000]]");
        }
    }

    @Test
    void aFractionIsANumberAsAParameterAndAsAKey() {
        Database db = Backend.SQLITE.newDatabase();
        db.execute("CREATE TABLE t (id PRIMARY KEY NOT NULL, n)", "INSERT INTO t VALUES (0.1 + 0.2, 1), (2.0, 1)");
        try (Session session =
                Sluice.with(db.config("db", "staging", "read", "update")).serve()) {
            assertThat(session.call("db_query", "query", "SELECT n FROM t WHERE id * 2 > ?", "params", List.of(1.5))
                            .json("rows"))
                    .isEqualTo("[[1]]");
            String id = session.call("db_write", "query", "UPDATE t SET n = 5").json("undo");
            assertThat(session.call("db_write", "undo", id.replace("\"", "")).json("affected"))
                    .isEqualTo("2");
        }
        assertThat(db.execute("SELECT sum(n) FROM t")).isEqualTo("2");
    }

    @Test
    void readsAnImmutableFileWithoutLocks() throws SQLException {
        Database db = Backend.SQLITE.newDatabase();
        db.execute("CREATE TABLE t AS SELECT 1 AS id");
        String config = db.config("db", "dev", "read", "insert").replace(db.url(), db.url() + "?immutable=1");
        try (Session session = Sluice.with(config).serve();
                var other = db.connect();
                var locker = other.createStatement()) {
            locker.execute("BEGIN EXCLUSIVE");
            assertThat(session.call("db_query", "query", "SELECT id FROM t").json("rows"))
                    .isEqualTo("[[1]]");
            assertThat(session.call("db_write", "connection", "db", "query", "INSERT INTO t VALUES (2)")
                            .refused("unavailable"))
                    .contains("immutable=1");
        }
    }

    @Test
    void rebuildsATableOnlyIfNoRowLosesItsParent() {
        Database db = Backend.SQLITE.newDatabase();
        db.execute(
                "CREATE TABLE parent (id INTEGER PRIMARY KEY)",
                "CREATE TABLE child (parent REFERENCES parent)",
                "INSERT INTO parent VALUES (1), (2)",
                "INSERT INTO child VALUES (1)");
        String rebuild =
                "CREATE TABLE copy (id INTEGER PRIMARY KEY); INSERT INTO copy SELECT id FROM parent WHERE id = %d;"
                        + " DROP TABLE parent; ALTER TABLE copy RENAME TO parent";
        try (Session session = Sluice.with(db.config("db", "dev", "read", "insert", "delete", "ddl"))
                .serve()) {
            assertThat(session.call("db_write", "connection", "db", "query", rebuild.formatted(2))
                            .refused("database_error"))
                    .contains("has no parent");
            session.call("db_write", "connection", "db", "query", rebuild.formatted(1))
                    .json();
        }
        assertThat(db.execute("SELECT id FROM parent")).isEqualTo("1");
    }

    /** Root may write to any folder, so Sluice is started without that power. */
    @Test
    void readsAWalFileInAReadOnlyFolder(@TempDir Path temp) throws IOException {
        Path folder = Files.createDirectory(temp.resolve("data"));
        Path file = folder.resolve("shop.db");
        String sqlite3 = Programs.find("sqlite3").toString();
        Command.of(sqlite3, file.toString())
                .run("PRAGMA journal_mode = wal; CREATE TABLE t AS SELECT 1 AS id;")
                .orFail();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-xr-xr-x"));
        Sluice sluice =
                Sluice.with("[connections.db]\nurl = \"sqlite:" + file + "\"\nenv = \"dev\"\naccess = [\"read\"]\n");
        ProcessBuilder call = sluice.process("call", "db_query", "query=SELECT id FROM t");
        if (Files.isWritable(folder)) {
            call.command().addAll(0, List.of(Programs.find("setpriv").toString(), "--bounding-set=-dac_override"));
        }
        assertThat(new Command(call).run().out()).contains("[[1]]");
        assertThat(folder.resolve("shop.db-shm")).doesNotExist();
    }

    private static String columns(String each) {
        return IntStream.range(0, 150).mapToObj(each::formatted).collect(Collectors.joining(", "));
    }
}
