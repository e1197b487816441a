package dev.sluice.it.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes are taken back exactly, or said beforehand to be final. One database is both "live" and "stage". */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
class SqlUndoIT {
    private static final long SEED = Long.getLong("sluice.seed", 18);
    private static final int WRITES = Integer.getInteger("sluice.writes", 12);
    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();
    private static final List<String> TABLES = List.of("lines_", "orders", "people", "tree");

    private static Database db;
    private static Session session;
    private static Connection admin;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) throws SQLException {
        session = null;
        db = backend.newDatabase();
        db.execute(
                "CREATE TABLE people (id INT NOT NULL PRIMARY KEY, name VARCHAR(20) UNIQUE, password VARCHAR(20))",
                "CREATE TABLE orders (id INT NOT NULL PRIMARY KEY, person INT, place INT UNIQUE,"
                        + " FOREIGN KEY (person) REFERENCES people (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE lines_ (up INT NOT NULL, n INT NOT NULL, PRIMARY KEY (up, n),"
                        + " FOREIGN KEY (up) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE tree (id INT NOT NULL PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE)");
        String[] access = {"read", "insert", "update", "delete", "ddl"};
        String roomy = "budget = { queries = 100000, rows = 1000000, db_seconds = 10000 }\n";
        session = Sluice.with(db.config("live", "prod", access) + roomy + db.config("stage", "staging", access) + roomy
                        + db.config("narrow", "staging", access) + "deny_tables = [\"orders\"]\n"
                        + "table_access = { tree = [\"read\", \"insert\"] }\n")
                .onElicitation(form -> {
                    PROMPTS.add(form.message());
                    return ElicitResult.builder(ElicitResult.Action.ACCEPT)
                            .content(Map.of("approve", true))
                            .build();
                })
                .serve();
        admin = db.connect();
        if (backend == Backend.SQLITE) {
            run(List.of("PRAGMA foreign_keys = on"));
        }
    }

    @AfterParameterizedClassInvocation
    static void stop() throws SQLException {
        if (session != null) {
            session.close();
            admin.close();
        }
    }

    @BeforeEach
    void restore() throws SQLException {
        PROMPTS.clear();
        run(List.of(
                "BEGIN",
                "DELETE FROM people",
                "UPDATE tree SET up = NULL",
                "DELETE FROM tree",
                "INSERT INTO people VALUES (1, 'Ann', 'hunter2'), (2, 'Bo', 'hunter3')",
                "INSERT INTO orders VALUES (1, 1, 2), (2, 1, 3), (3, 2, 4)",
                "INSERT INTO lines_ VALUES (1, 1), (1, 2), (2, 1)",
                "INSERT INTO tree VALUES (5, NULL), (3, 5), (4, 3), (1, 4), (2, 1)",
                "COMMIT"));
    }

    @Test
    void randomWritesAreUndoneAndRedoneExactly() throws SQLException {
        RandomSqlWrites writes = new RandomSqlWrites(backend, SEED);
        run(writes.schema());
        List<String> tables = RandomSqlWrites.TABLES.stream()
                .filter(table -> !table.equals("trail"))
                .toList();
        int undone = 0;
        for (int i = 0; i < WRITES; i++) {
            run(List.of("BEGIN"));
            run(writes.data());
            run(List.of("COMMIT"));
            String sql = String.join("; ", writes.batch());
            String connection = i % 2 == 0 ? "live" : "stage";
            List<String> before = rows(tables);
            PROMPTS.clear();
            Answer written = write(connection, "query", sql);
            if (!written.isError() && written.json().has("undo")) {
                assertThat(PROMPTS).as(sql).allMatch(prompt -> prompt.contains("It can be undone"));
                undoAndRedo(connection, written, before, tables, sql);
                undone++;
            } else if (!before.equals(rows(tables))) {
                assertThat(sql).as(written.text()).containsAnyOf("loose", "WITH gone");
                assertThat(written.text()).contains("It cannot be undone");
                assertThat(PROMPTS).as(sql).allMatch(prompt -> prompt.contains("It cannot be undone"));
            }
        }
        assertThat(undone).isGreaterThan(WRITES / 3);
    }

    @Test
    void everyTypeComesBackAsItWas() throws SQLException {
        EveryType typed = new EveryType(backend, SEED);
        run(typed.schema());
        List<String> tables = List.of("owners", typed.query());
        for (String sql : typed.writes(WRITES / 3)) {
            List<String> before = rows(tables);
            Answer written = write("stage", "query", sql);
            if (!written.json("affected").equals("0")) {
                assertThat(write("stage", "undo", id(written)).code()).as(sql).isEqualTo("ok");
            }
            assertThat(rows(tables)).as(sql).isEqualTo(before);
        }
    }

    @Test
    void keysTreesCyclesAndRenumberingsAreRestoredInAnOrderThatWorks() throws SQLException {
        run(List.of("UPDATE tree SET up = 4 WHERE id = 5"));
        for (String sql : List.of(
                "DELETE FROM tree WHERE id = 1",
                "DELETE FROM tree WHERE id = 3",
                "UPDATE orders SET place = place - 1",
                "UPDATE orders SET id = id - 1",
                "DELETE FROM people WHERE id = 1; INSERT INTO people VALUES (1, 'Cy', 'x'); UPDATE orders SET person = 1")) {
            // Whether a renumbering collides on its way depends on the order in which the rows are stored.
            run(backend == Backend.POSTGRESQL ? List.of("CLUSTER orders USING orders_pkey") : List.of());
            List<String> before = rows(TABLES);
            undoAndRedo("stage", write("stage", "query", sql), before, TABLES, sql);
        }
    }

    @Test
    void anUndoIsApprovedAndAuditedAndShowsNoMaskedValue() throws SQLException {
        List<String> before = rows(TABLES);
        String id = id(write("live", "query", "DELETE FROM people WHERE id = 1"));

        Answer preview = session.call("db_write_prod", "undo", id, "dry_run", true);
        Answer undone = write("live", "undo", id);

        assertThat(rows(TABLES)).isEqualTo(before);
        assertThat(undone.json("affected")).isEqualTo("6");
        assertThat(preview.json("sample")).isEqualTo("""
                [{"table":"people","after":{"id":1,"name":"Ann","password":"***"}}]""");
        assertThat(PROMPTS.getFirst().lines().toList().get(2))
                .isEqualTo("Every effect was counted. It can be undone for 7 days.");
        assertThat(PROMPTS.getLast()).contains("insert 1 row into people; insert 2 rows into orders", "Undo " + id);
        assertThat(session.audit().getLast().get("undo_of").asString()).isEqualTo(id);
        assertThat(PROMPTS + preview.text() + undone.text() + session.traces()).doesNotContain("hunter");
        assertThat(write("live", "undo", id).refused("bad_argument")).contains("serves once");
    }

    @Test
    void aRowWithoutAKeyIsNamedByItsRowId() throws SQLException {
        assumeTrue(backend == Backend.SQLITE);
        run(List.of(
                "CREATE TABLE notes (body TEXT, password TEXT)", "INSERT INTO notes VALUES ('a', 'x'), ('b', 'y')"));
        String updated = id(write("stage", "query", "UPDATE notes SET body = 'c'"));
        run(List.of("UPDATE notes SET body = 'd' WHERE password = 'y'"));

        assertThat(write("stage", "undo", updated).refused("rows_changed"))
                .contains("{\"table\":\"notes\",\"key\":{\"_rowid_\":2}}");
    }

    @Test
    void aMigrationOfOnlyCommentsChangesNothingAndAsksNobody() {
        for (String connection : List.of("stage", "live")) {
            var answer = write(connection, "query", "-- This is an empty migration.\n");

            assertThat(answer.json("affected")).isEqualTo("0");
            assertThat(answer.text()).contains("nothing").doesNotContain("\"undo\"");
        }
        assertThat(PROMPTS).isEmpty();
    }

    @Test
    void laterWorkIsNeverOverwritten() throws SQLException {
        String updated = id(write("stage", "query", "UPDATE people SET name = concat(name, '!')"));
        String inserted = id(write("stage", "query", "INSERT INTO people VALUES (7, 'Di', 'x')"));
        String deleted = id(write("stage", "query", "DELETE FROM orders WHERE id = 3"));
        run(List.of("UPDATE people SET password = 'hunter4' WHERE id = 2", "INSERT INTO orders VALUES (9, 7, 4)"));
        List<String> later = rows(TABLES);

        assertThat(write("stage", "undo", updated).refused("rows_changed"))
                .contains("1 row has changed", "{\"table\":\"people\",\"key\":{\"id\":2}}");
        assertThat(write("stage", "undo", inserted).refused("rows_changed"))
                .contains("{\"table\":\"orders\",\"key\":{\"id\":9}}");
        assertThat(write("narrow", "undo", inserted).refused("rows_changed")).doesNotContain("orders", "9");
        assertThat(write("stage", "undo", deleted).refused("rows_changed")).contains("unique value", "{\"id\":3}");
        assertThat(rows(TABLES)).isEqualTo(later);

        run(List.of("DELETE FROM orders WHERE id = 9"));
        assertThat(write("stage", "undo", deleted).code()).isEqualTo("ok");
    }

    @Test
    void todaysPolicyJudgesAnUndo() {
        write("narrow", "undo", id(write("stage", "query", "DELETE FROM orders WHERE id = 1")))
                .refused("table_denied");
        write("narrow", "undo", id(write("stage", "query", "DELETE FROM tree WHERE id = 2")))
                .refused("permission_denied");
    }

    @Test
    void anInsertStillReturnsOnlyWhatItAskedFor() {
        assumeTrue(backend != Backend.MYSQL);

        Answer written = write("stage", "query", "INSERT INTO people VALUES (7, 'Di', 'x') RETURNING name");

        assertThat(written.json("rows")).isEqualTo("[[\"Di\"]]");
        assertThat(write("stage", "undo", id(written)).json("affected")).isEqualTo("1");
    }

    @Test
    void whatCannotBeUndoneIsSaidBeforeThePersonDecides() throws SQLException {
        String megabytes = backend == Backend.SQLITE ? "hex(zeroblob(600000))" : "repeat('x', 1200000)";
        run(List.of(
                "CREATE TABLE big (id INT NOT NULL PRIMARY KEY, body " + (isMySql() ? "LONGTEXT)" : "TEXT)"),
                "INSERT INTO big VALUES (1, 'small')"));

        // Only running it shows the size, so the person is asked again.
        assertThat(write("live", "query", "UPDATE big SET body = " + megabytes)
                        .json()
                        .has("undo"))
                .isFalse();
        assertThat(write("live", "query", "DELETE FROM big").json().has("undo")).isFalse();
        assertThat(write("live", "query", "DROP TABLE big").json().has("undo")).isFalse();

        assertThat(PROMPTS.stream().map(prompt -> prompt.lines().toList().get(2)))
                .satisfiesExactly(
                        line -> assertThat(line).contains("It can be undone"),
                        line -> assertThat(line).endsWith("It cannot be undone: A row of big is larger than 1 MiB."),
                        line -> assertThat(line).endsWith("It cannot be undone: A row of big is larger than 1 MiB."),
                        line -> assertThat(line).contains("It cannot be undone", "DDL"));
    }

    @Test
    void aTriggerMayKeepItsOwnColumnsAndNoOthers() throws SQLException {
        run(List.of(
                "CREATE TABLE docs (id INT NOT NULL PRIMARY KEY, body VARCHAR(20), version INT)",
                "INSERT INTO docs VALUES (1, 'old', 1)"));
        trigger("counts", "UPDATE", "version", "OLD.version + 1");
        Answer updated = write("live", "query", "UPDATE docs SET body = 'new'");
        assertThat(PROMPTS.getFirst()).contains("It can be undone for 7 days, but not wholly: What triggers do");
        assertThat(write("stage", "undo", id(updated)).json("notes")).contains("Triggers ran");
        assertThat(db.execute("SELECT body, version FROM docs")).isEqualTo("old|3");

        String older = id(write("stage", "query", "UPDATE docs SET body = 'older'"));
        String newer = id(write("stage", "query", "UPDATE docs SET body = 'newer'"));
        write("stage", "undo", older).refused("rows_changed");
        assertThat(write("stage", "undo", newer).code()).isEqualTo("ok");
        assertThat(write("stage", "undo", older).code()).isEqualTo("ok");
        assertThat(db.execute("SELECT body, version FROM docs")).isEqualTo("old|7");

        Answer inserted = write("stage", "query", "INSERT INTO docs VALUES (2, 'other', 1)");
        assertThat(inserted.text()).doesNotContain("triggers");
        assertThat(write("stage", "undo", id(inserted)).code()).isEqualTo("ok");

        trigger("mangles", "UPDATE", "body", "upper(NEW.body)");
        String mangled = id(write("stage", "query", "UPDATE docs SET body = 'x'"));
        assertThat(write("stage", "undo", mangled).refused("rows_changed")).contains("would not come out as it was");
        assertThat(db.execute("SELECT body FROM docs")).isEqualTo("X");
    }

    @Test
    void jsonThatCannotBeWrittenBackIsSaidBeforehand() throws SQLException {
        assumeTrue(backend == Backend.MYSQL);
        run(List.of(
                "CREATE TABLE blobs (id INT PRIMARY KEY, doc JSON)",
                "INSERT INTO blobs VALUES (1, JSON_OBJECT('a', X'00FF'))"));

        assertThat(write("live", "query", "DELETE FROM blobs").json().has("undo"))
                .isFalse();
        assertThat(PROMPTS).singleElement().asString().contains("It cannot be undone: A row of blobs holds JSON");
    }

    @Test
    void anUndoThatLosesADeadlockIsTriedAgain() throws SQLException {
        assumeTrue(isMySql());
        String updated = id(write("stage", "query", "UPDATE people SET password = 'new'"));
        // The server gives up the transaction that has changed less.
        run(List.of(
                "BEGIN",
                "INSERT INTO tree VALUES (10, 5), (11, 5), (12, 5), (13, 5), (14, 5), (15, 5), (16, 5), (17, 5)",
                "SELECT id FROM people WHERE id = 2 FOR UPDATE"));
        CompletableFuture<Answer> undone =
                CompletableFuture.supplyAsync(() -> write("stage", "undo", updated), Thread::startVirtualThread);
        Await.until(
                "the undo to wait",
                () -> !db.execute("SELECT id FROM information_schema.processlist" + " WHERE info LIKE '%" + db.name()
                                + "%people%FOR UPDATE%' AND id <> connection_id()")
                        .isEmpty());
        run(List.of("SELECT id FROM people WHERE id = 1 FOR UPDATE", "COMMIT"));

        assertThat(undone.join().json("affected")).isEqualTo("2");
        assertThat(db.execute("SELECT password FROM people ORDER BY id")).isEqualTo("hunter2\nhunter3");
    }

    private void trigger(String name, String event, String column, String value) throws SQLException {
        String on = " " + event + " ON docs FOR EACH ROW ";
        String create = "CREATE TRIGGER " + name;
        if (backend == Backend.SQLITE) {
            run(List.of(create + " AFTER" + on + "WHEN OLD.body <> NEW.body BEGIN UPDATE docs SET " + column + " = "
                    + value + "; END"));
        } else if (isMySql()) {
            run(List.of(create + " BEFORE" + on + "SET NEW." + column + " = " + value));
        } else {
            run(List.of(
                    "CREATE FUNCTION " + name + "() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW." + column + " = "
                            + value + "; RETURN NEW; END'",
                    create + " BEFORE" + on + "EXECUTE FUNCTION " + name + "()"));
        }
    }

    private boolean isMySql() {
        return backend == Backend.MYSQL || backend == Backend.MARIADB;
    }

    /** It ends with the rows as they were before the write. */
    private static void undoAndRedo(
            String connection, Answer written, List<String> before, List<String> tables, String sql)
            throws SQLException {
        List<String> after = rows(tables);
        Answer last = written;
        for (List<String> expected : List.of(before, after, before)) {
            last = write(connection, "undo", id(last));
            assertThat(last.code()).as("%s: %s", sql, last.text()).isEqualTo("ok");
            assertThat(rows(tables)).as(sql).isEqualTo(expected);
        }
    }

    private static Answer write(String connection, String argument, String value) {
        return session.call(
                connection.equals("live") ? "db_write_prod" : "db_write", "connection", connection, argument, value);
    }

    private static String id(Answer written) {
        return written.json("undo").replace("\"", "");
    }

    /** The rows of tables or queries, each cell as the bytes that the server sends, and on SQLite with its type. */
    private static List<String> rows(List<String> sources) throws SQLException {
        boolean sqlite = admin.getMetaData().getURL().contains("sqlite");
        List<String> rows = new ArrayList<>();
        for (String source : sources) {
            try (Statement statement = admin.createStatement();
                    ResultSet row =
                            statement.executeQuery(source.startsWith("SELECT") ? source : "SELECT * FROM " + source)) {
                while (row.next()) {
                    StringBuilder text = new StringBuilder(source.startsWith("SELECT") ? "" : source);
                    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                        Object typed = sqlite ? row.getObject(column) : null;
                        text.append(" | ")
                                .append(typed == null ? "" : typed.getClass().getSimpleName() + " ");
                        text.append(typed instanceof Double ? typed : cell(row, column));
                    }
                    rows.add(text.toString());
                }
            }
        }
        return rows.stream().sorted().toList();
    }

    private static String cell(ResultSet row, int column) throws SQLException {
        try {
            byte[] bytes = row.getBytes(column);
            return bytes == null ? "null" : "'" + new String(bytes, ISO_8859_1) + "'";
        } catch (SQLException noBytes) {
            // MariaDB's driver gives a number or a date only as text.
            return row.getString(column);
        }
    }

    private static void run(List<String> statements) throws SQLException {
        try (Statement statement = admin.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
