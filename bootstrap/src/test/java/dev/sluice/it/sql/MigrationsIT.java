package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Batches in the forms that migration tools print. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
class MigrationsIT {
    private static final String[] ALL = {"read", "insert", "update", "delete", "ddl", "call"};

    private static Database db;
    private static Session session;
    private static volatile String prompt = "";

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        db = backend.newDatabase();
        db.execute("CREATE TABLE people (id INTEGER NOT NULL PRIMARY KEY, n INTEGER, password VARCHAR(20))");
        Database production = backend.newDatabase();
        production.execute(
                "CREATE TABLE stock (id INTEGER NOT NULL PRIMARY KEY, n INTEGER)", "INSERT INTO stock VALUES (1, 0)");
        session = Sluice.with(db.config("dev", "dev", ALL) + "max_affected_rows = 7\n"
                        + db.config("scripts", "dev", ALL) + "allow_scripts = true\n"
                        + db.config("ruled", "dev", ALL) + "deny_tables = [\"people\"]\n"
                        + production.config("live", "prod", ALL) + "allow_scripts = true\n")
                .onElicitation(form -> {
                    prompt = form.message();
                    return ElicitResult.builder(ElicitResult.Action.ACCEPT)
                            .content(Map.of("approve", true))
                            .build();
                })
                .serve();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        session.close();
    }

    @BeforeEach
    void fill() {
        db.execute("DELETE FROM people", "INSERT INTO people VALUES (1, 0, 'hunter2'), (2, 0, 'b'), (3, 0, 'c')");
    }

    @Test
    void aBatchMayBringItsOwnTransaction() {
        assertThat(write("BEGIN; UPDATE people SET n = 1; COMMIT;").json("affected"))
                .isEqualTo("3");
        assertThat(write("BEGIN; -- nothing\nCOMMIT;").json("affected")).isEqualTo("0");

        write("BEGIN; UPDATE people SET n = 2; COMMIT; BEGIN; INSERT INTO people (id) VALUES (1); COMMIT")
                .refused("database_error");
        session.call(
                        "db_write",
                        "connection",
                        "dev",
                        "query",
                        "BEGIN; UPDATE people SET n = 3; COMMIT",
                        "dry_run",
                        true)
                .json();
        assertThat(sum()).isEqualTo("3");

        assertThat(live("BEGIN; UPDATE stock SET n = n + 1; COMMIT").json("undo"))
                .isNotEmpty();
    }

    @Test
    void aTemporaryTableEndsWithTheCall() {
        String batch = "CREATE TEMPORARY TABLE picked AS SELECT id FROM people WHERE id > 1;"
                + " INSERT INTO picked VALUES (9); UPDATE people SET n = n + 1 WHERE id IN (SELECT id FROM picked)";
        assertThat(write(batch).json("affected")).isEqualTo("5");
        assertThat(write(batch).json("affected")).isEqualTo("5");
        assertThat(sum()).isEqualTo("4");
        assertThat(session.call("db_write", "connection", "dev", "query", batch, "dry_run", true)
                        .json("affected"))
                .isEqualTo("5");
        assertThat(write("DELETE FROM picked").isError()).isTrue();

        live("CREATE TEMPORARY TABLE one AS SELECT 1 AS id; UPDATE stock SET n = 5 WHERE id IN (SELECT id FROM one)")
                .json();
        assertThat(prompt).contains("cannot be undone");
    }

    @Test
    void aTemporaryTableHidesNoTableAndTakesNoMaskedValue() {
        String hiding = "CREATE TEMPORARY TABLE people (id INTEGER); DELETE FROM people";
        assertThat(write(hiding).refused("statement_refused")).contains("would hide");
        on("ruled", hiding).refused("table_denied");
        write("CREATE TEMPORARY TABLE c AS SELECT password AS p FROM people; SELECT p FROM c")
                .refused("masked_column");
        write("CREATE TEMPORARY TABLE c (p TEXT); INSERT INTO c SELECT password FROM people; SELECT p FROM c")
                .refused("masked_column");
    }

    @Test
    void ddlThatCommitsAtOnceRunsInOrderAndSaysHowFarItGot() {
        assumeTrue(backend == Backend.MYSQL || backend == Backend.MARIADB);
        String failure = write("""
                /*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
                UPDATE people SET n = 1;
                CREATE TABLE first (id INT);
                UPDATE people SET n = 2;
                UPDATE people SET n = 3;
                CREATE TABLE never (id INT)""").refused("too_many_affected");
        assertThat(failure)
                .contains("Statement 4 of 5", "Statements 1 to 2 were applied", "UPDATE on line 4")
                .doesNotContain("Nothing was changed");
        assertThat(sum()).isEqualTo("3");
        assertThat(db.execute("SHOW TABLES")).contains("first").doesNotContain("never");

        assertThat(write("CREATE TABLE second (id INT); ALTER TABLE people MODIFY password VARCHAR(1)")
                        .text())
                .contains("Statement 1 was applied")
                .doesNotContain("hunter2");
        String batch = "CREATE TABLE third (id INT); INSERT INTO third VALUES (1)";
        session.call("db_write", "connection", "dev", "query", batch, "dry_run", true)
                .json();
        assertThat(write(batch).json("affected")).isEqualTo("1");
        assertThat(db.execute("SELECT id FROM third")).isEqualTo("1");
        live(batch).refused("statement_refused");
    }

    @Test
    void noForeignKeyActsWhereTheBatchHasTurnedThemOff() {
        assumeTrue(backend != Backend.POSTGRESQL);
        db.execute(
                "CREATE TABLE teams (id INTEGER PRIMARY KEY, n INTEGER)",
                "CREATE TABLE members (id INTEGER PRIMARY KEY, team INTEGER,"
                        + " FOREIGN KEY (team) REFERENCES teams (id) ON DELETE CASCADE ON UPDATE SET NULL)",
                "INSERT INTO teams VALUES (1, 0), (2, 0)",
                "INSERT INTO members VALUES (1, 1)");
        String keys = backend == Backend.SQLITE ? "PRAGMA foreign_keys = " : "SET FOREIGN_KEY_CHECKS = ";
        for (String reload : List.of(
                "DELETE FROM teams; INSERT INTO teams VALUES (1, 5)",
                "REPLACE INTO teams VALUES (1, 5)",
                "UPDATE teams SET id = 3 WHERE id = 1")) {
            assertThat(write(keys + "0; " + reload + "; " + keys + "1").refused("statement_refused"))
                    .contains("they stay on");
        }
        assertThat(db.execute("SELECT team FROM members")).isEqualTo("1");

        assertThat(write(
                                keys
                                        + "0; UPDATE teams SET n = 1; DELETE FROM teams WHERE id = 2; INSERT INTO teams VALUES (4, 0)")
                        .json("affected"))
                .isEqualTo("4");
        assertThat(write(keys + "0; " + keys + "1; DELETE FROM teams WHERE id = 1")
                        .json("affected"))
                .isEqualTo("2");
    }

    @Test
    void aRebuiltTableKeepsItsMaskedColumnMasked() {
        assumeTrue(backend == Backend.SQLITE);
        String rebuild = """
                PRAGMA foreign_keys=OFF;
                CREATE TABLE "new_people" ("id" integer NOT NULL PRIMARY KEY, "n" integer, "password" varchar(99) NULL);
                INSERT INTO "new_people" ("id", "n", "password") SELECT "id", "n", "password" FROM "people";
                DROP TABLE "people";
                ALTER TABLE "new_people" RENAME TO "people";
                SELECT password FROM people WHERE id = 1""";
        assertThat(session.call("db_write", "connection", "dev", "query", rebuild, "dry_run", true)
                        .json()
                        .toString())
                .doesNotContain("hunter2");
        assertThat(write(rebuild).json("rows")).isEqualTo("[[\"***\"]]");
        assertThat(db.execute("SELECT password FROM people WHERE id = 1")).isEqualTo("hunter2");
    }

    @Test
    void aLimitCanOnlyBeShortened() throws SQLException {
        assumeTrue(backend == Backend.POSTGRESQL);
        String show = "; SELECT current_setting('lock_timeout')";
        assertThat(write("SET lock_timeout = '50ms'" + show).json("rows")).isEqualTo("[[\"50ms\"]]");
        assertThat(write("SET LOCAL lock_timeout TO '1min'" + show).text()).contains("\"2s\"", "longer lock_timeout");
        assertThat(write("SET lock_timeout = 0" + show).text()).contains("\"2s\"", "skipped");
        try (Connection other = db.connect();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; LOCK people IN ROW EXCLUSIVE MODE");
            assertThat(write("SET lock_timeout = 10; LOCK people; UPDATE people SET n = 1")
                            .text())
                    .contains("LOCK on line 1");
        }
        assertThat(sum()).isEqualTo("0");
        write("SET lock_timeout = '1s'; CREATE INDEX CONCURRENTLY ON people (n)")
                .json();
    }

    @Test
    void aDumpsPathIsCheckedAndNeverSet() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute("CREATE SCHEMA other");
        write("SET search_path = other, pg_catalog; CREATE TABLE misplaced (id int)")
                .refused("statement_refused");
        assertThat(write("""
                SELECT pg_catalog.set_config('search_path', '', false);
                CREATE COLLATION public.plain (locale = 'C');
                SET search_path TO "$user", public;
                UPDATE people SET n = 1""").json("notes")).contains("search_path");
        assertThat(sum()).isEqualTo("3");
    }

    @Test
    void deferredTriggersStayUnderTheCap() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute("""
                CREATE TABLE orders (id int); CREATE TABLE trail (id int);
                CREATE FUNCTION flood() RETURNS trigger LANGUAGE plpgsql
                  AS 'BEGIN INSERT INTO trail SELECT generate_series(1, 9); RETURN NULL; END';
                CREATE CONSTRAINT TRIGGER late AFTER INSERT ON orders INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION flood()""");
        write("INSERT INTO orders VALUES (1); SET CONSTRAINTS ALL IMMEDIATE; CREATE TABLE z (); SELECT 1")
                .refused("too_many_affected");
        write("INSERT INTO orders VALUES (1); CREATE TABLE z ()").refused("too_many_affected");
        assertThat(db.execute("SELECT count(*) FROM trail")).isEqualTo("0");
    }

    @Test
    void aPersonIsToldOfLocksAndOfWhatCannotBeUndone() {
        assumeTrue(backend == Backend.POSTGRESQL);
        assertThat(live("LOCK stock IN EXCLUSIVE MODE; UPDATE stock SET n = n + 1")
                        .json("undo"))
                .isNotEmpty();
        assertThat(prompt).contains("It locks stock");
        assertThat(live("SET CONSTRAINTS ALL DEFERRED; UPDATE stock SET n = n + 1")
                        .json()
                        .has("undo"))
                .isFalse();
        assertThat(prompt).contains("cannot be undone");
    }

    @Test
    void privilegesNeedScriptsAndNeverReachProduction() {
        assumeTrue(backend == Backend.POSTGRESQL);
        String batch = """
                CREATE EXTENSION citext; CREATE TABLE notes (body citext); ALTER TABLE notes OWNER TO CURRENT_USER;
                CREATE POLICY open ON notes USING (true); GRANT SELECT ON notes TO PUBLIC""";
        write(batch).refused("permission_denied");
        live(batch).refused("statement_refused");
        on("scripts", batch).json();
        assertThat(db.execute("SELECT policyname FROM pg_policies")).isEqualTo("open");
    }

    private static String sum() {
        return db.execute("SELECT sum(n) FROM people");
    }

    private static Answer write(String sql) {
        return on("dev", sql);
    }

    private static Answer on(String connection, String sql) {
        return session.call("db_write", "connection", connection, "query", sql);
    }

    private static Answer live(String sql) {
        return session.call("db_write_prod", "connection", "live", "query", sql);
    }
}
