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
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What a person is shown before a SQL write on production, and what their approval then allows. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "PGBOUNCER", "MYSQL", "MARIADB", "SQLITE"})
class SqlApprovalIT {
    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();
    private static volatile Runnable meanwhile;
    private static Database db;
    private static Session session;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        session = null;
        db = backend.newDatabase();
        db.execute(
                "CREATE TABLE people (id INT NOT NULL PRIMARY KEY, name VARCHAR(20), password VARCHAR(20))",
                "CREATE TABLE payroll (id INT NOT NULL PRIMARY KEY, person INT, pay INT,"
                        + " FOREIGN KEY (person) REFERENCES people (id) ON DELETE CASCADE)",
                "CREATE TABLE notes (body VARCHAR(20))");
        String config = db.config("live", "prod", "read", "insert", "update", "delete");
        session = Sluice.with(config + "max_affected_rows = 5\ndeny_tables = [\"payroll\"]")
                .onElicitation(form -> {
                    PROMPTS.add(form.message());
                    meanwhile.run();
                    return ElicitResult.builder(ElicitResult.Action.ACCEPT)
                            .content(Map.of("approve", true))
                            .build();
                })
                .serve();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (session != null) {
            session.close();
        }
    }

    @BeforeEach
    void restore() {
        PROMPTS.clear();
        meanwhile = () -> {};
        db.execute(
                "DELETE FROM payroll",
                "DELETE FROM people",
                "DELETE FROM notes",
                "INSERT INTO people VALUES (1, 'Ann', 'hunter2'), (2, 'Bo', 'hunter3'), (3, 'Cy', 'hunter4')",
                "INSERT INTO payroll VALUES (1, 1, 77701), (2, 1, 77702)",
                "INSERT INTO notes VALUES ('a'), ('a')");
    }

    @Test
    void threeLinesDecide() {
        assertThat(write("DELETE FROM people WHERE id = 1").json("affected")).isEqualTo("3");
        List<String> lines = PROMPTS.getFirst().lines().toList();
        assertThat(lines.get(0))
                .contains("PRODUCTION live", "delete 1 row from people; delete 2 rows from payroll by cascade");
        assertThat(lines.get(1)).endsWith("| DELETE FROM people WHERE id = 1");
        assertThat(lines.get(2)).startsWith("Every effect was counted.");
        assertThat(PROMPTS.getFirst()).contains("Ann").doesNotContain("hunter", "7770");
    }

    @Test
    void aSampleIsMaskedAndAClosedTableOnlyCounted() {
        Answer deleted = dryRun("DELETE FROM people WHERE id = 1");
        assertThat(deleted.json("effects")).isEqualTo("""
                [{"statement":1,"table":"people","change":"delete","rows":1},\
                {"statement":1,"table":"(closed)","change":"delete","rows":2,"cascade":true}]""");
        assertThat(deleted.text()).doesNotContain("payroll", "hunter", "7770");
        assertThat(dryRun("UPDATE people SET name = upper(name), password = 'x' WHERE id = 2")
                        .json("sample"))
                .isEqualTo("""
                        [{"table":"people","before":{"id":2,"name":"Bo","password":"***"},\
                        "after":{"name":"BO","password":"***"}}]""");
    }

    @Test
    void aWriteThatTouchesNothingAsksNobody() {
        assertThat(write("DELETE FROM people WHERE id = 99").json("affected")).isEqualTo("0");
        assertThat(PROMPTS).isEmpty();
        assertThat(session.audit().getLast().get("outcome").asString()).isEqualTo("ok");
    }

    @Test
    void anApprovalDoesNotPassToAnotherRow() {
        meanwhile = () -> db.execute("INSERT INTO people VALUES (4, 'Di', '')");
        write("DELETE FROM people WHERE id = (SELECT id FROM (SELECT max(id) AS id FROM people) newest)")
                .refused("rows_changed");
        assertThat(db.execute("SELECT count(*) FROM people")).isEqualTo("4");
    }

    @Test
    void anApprovalDoesNotPassToANewChild() {
        meanwhile = () -> db.execute("UPDATE payroll SET id = 3 WHERE id = 2");
        write("DELETE FROM people WHERE id = 1").refused("rows_changed");
        assertThat(db.execute("SELECT count(*) FROM payroll")).isEqualTo("2");
    }

    @Test
    void changesToOtherRowsDoNotMatter() {
        meanwhile = () ->
                db.execute("INSERT INTO people VALUES (4, 'Di', '')", "UPDATE people SET name = 'B' WHERE id = 2");
        assertThat(write("UPDATE people SET name = 'Bob' WHERE id = 2").json("affected"))
                .isEqualTo("1");
    }

    @Test
    void withoutKeysTheCountBinds() {
        meanwhile = () -> db.execute("INSERT INTO notes VALUES ('a')");
        // In SQLite every such table has the rowid.
        write("DELETE FROM notes").refused(backend == Backend.SQLITE ? "rows_changed" : "too_many_affected");
        assertThat(db.execute("SELECT count(*) FROM notes")).isEqualTo("3");
    }

    @Test
    void anApprovedWriteGivesUpOnALockAndSaysSo() throws SQLException {
        assumeTrue(backend != Backend.PGBOUNCER, "has one server connection, which the lock would hold");
        try (Connection other = db.connect();
                Statement lock = other.createStatement()) {
            other.setAutoCommit(false);
            lock.execute("UPDATE people SET name = 'held' WHERE id = 2");
            assertThat(write("UPDATE people SET name = 'Bob' WHERE id = 2").refused("timeout"))
                    .contains("lock");
            other.rollback();
        }
        assertThat(PROMPTS).hasSize(1);
    }

    @Test
    void aWriteThatCannotBeReadAsksNobody() {
        assertThat(write("DELETE FROM people WHERE nmae = 'Ann'").refused("database_error"))
                .contains("nmae");
        assertThat(PROMPTS).isEmpty();
    }

    @Test
    void aFailedBatchNamesItsStatement() {
        assertThat(write("DELETE FROM notes;\nINSERT INTO people VALUES (1, 'Ann', '')")
                        .refused("database_error"))
                .contains("Statement 2 of 2 (INSERT on line 2)");
        assertThat(db.execute("SELECT count(*) FROM notes")).isEqualTo("2");
    }

    @Test
    void aStatementThatDependsOnAnEarlierOneSaysSo() {
        Answer answer = dryRun("UPDATE people SET name = 'x' WHERE id = 2; DELETE FROM people WHERE name = 'x'");
        assertThat(answer.json("notes")).contains("Statement 2 depends on an earlier one");
        assertThat(answer.json().get("effects").get(1).get("rows").isNull()).isTrue();
    }

    @Test
    void aSequenceIsNotAdvancedToLook() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute("CREATE SEQUENCE ticket");
        dryRun("UPDATE people SET name = nextval('ticket') WHERE id = 2").json();
        dryRun("DELETE FROM people WHERE id = nextval('ticket')").json();
        assertThat(dryRun("SELECT nextval('ticket')").json("notes")).contains("sequence");
        assertThat(db.execute("SELECT is_called FROM ticket")).isEqualTo("f");
    }

    @Test
    void nobodyIsAskedAboutKeysThatNoApprovalCanBindTo() {
        assumeTrue(backend == Backend.SQLITE);
        db.execute(
                "CREATE TABLE odd (id NOT NULL PRIMARY KEY, n INT)",
                "INSERT INTO odd VALUES (9e999, 1), (CAST(x'ff' AS TEXT), 2), (9007199254740993, 3), (1.5, 4)");
        for (int n = 1; n <= 3; n++) {
            assertThat(write("DELETE FROM odd WHERE n = " + n).refused("statement_refused"))
                    .contains("cannot bind");
        }
        assertThat(PROMPTS).isEmpty();
        assertThat(write("DELETE FROM odd WHERE n = 4").json("affected")).isEqualTo("1");
        String config = db.config("live", "prod", "read", "delete") + "approval = \"client\"";
        try (Session unbound = Sluice.with(config).serve()) {
            assertThat(unbound.call("db_write_prod", "query", "DELETE FROM odd", "dry_run", true)
                            .json("affected"))
                    .isEqualTo("3");
        }
    }

    private static Answer write(String sql) {
        return session.call("db_write_prod", "query", sql);
    }

    private static Answer dryRun(String sql) {
        return session.call("db_write_prod", "query", sql, "dry_run", true);
    }
}
