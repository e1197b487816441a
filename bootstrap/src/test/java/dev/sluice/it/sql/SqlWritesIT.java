package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What writing does on every SQL engine, with the data checked afterwards. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE", "DB2"})
class SqlWritesIT {
    private static final List<String> PERMISSIONS = List.of("insert", "update", "delete", "ddl", "call");
    private static final int EVERY_PERMISSION = (1 << PERMISSIONS.size()) - 1;
    private static final String UNTOUCHED = "1|10 2|20 3|30";

    private static Database db;
    private static Session session;

    @Parameter
    Backend backend;

    /** A statement, the permissions it needs beyond read, and the data after it. */
    private record Change(String sql, String needs, String data) {}

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        session = null;
        db = backend.newDatabase();
        db.execute("CREATE TABLE stock (id INTEGER NOT NULL PRIMARY KEY, qty INTEGER)");
        switch (backend) {
            case POSTGRESQL -> db.execute("""
                    CREATE PROCEDURE restock() LANGUAGE plpgsql AS $$ BEGIN
                    UPDATE stock SET qty = 9; CREATE TEMP TABLE leftover (id int); PERFORM set_config('app.left', 'over', false);
                    END $$""");
            case MYSQL, MARIADB ->
                db.execute(
                        "CREATE PROCEDURE restock() BEGIN UPDATE stock SET qty = 9; CREATE TEMPORARY TABLE leftover (id INT); END");
            case DB2 -> db.execute("CREATE PROCEDURE restock() BEGIN UPDATE stock SET qty = 9; END");
            default -> {}
        }
        StringBuilder config =
                new StringBuilder(db.config("capped", "dev", access(EVERY_PERMISSION)) + "max_affected_rows = 2\n");
        for (int set = 1; set <= EVERY_PERMISSION; set++) {
            config.append(db.config("set" + set, "dev", access(set)));
        }
        session = Sluice.with(config.toString()).serve();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (session != null) {
            session.close();
        }
    }

    @BeforeEach
    void restore() {
        db.execute("DELETE FROM stock", "INSERT INTO stock VALUES (1, 10), (2, 20), (3, 30)");
    }

    @Test
    void eachKindOfStatementRunsUnderExactlyThePermissionsItNeeds() throws SQLException {
        try (Connection admin = db.connect();
                Statement check = admin.createStatement()) {
            for (Change change : changes()) {
                for (int set = 1; set <= EVERY_PERMISSION; set++) {
                    boolean allowed = List.of(access(set))
                            .containsAll(List.of(change.needs().split(" ")));
                    Answer answer = session.call(
                            "db_write",
                            "connection",
                            "set" + set,
                            "query",
                            change.sql().replace("@", "" + set));
                    String context = change.sql() + " with " + List.of(access(set)) + ": " + answer.text();
                    assertThat(answer.code()).as(context).isEqualTo(allowed ? "ok" : "permission_denied");
                    assertThat(data(check)).as(context).isEqualTo(allowed ? change.data() : UNTOUCHED);
                    if (allowed) {
                        check.execute("DELETE FROM stock");
                        check.execute("INSERT INTO stock VALUES (1, 10), (2, 20), (3, 30)");
                    }
                    if (change.sql().startsWith("CREATE")) {
                        assertThat(exists(check, "made" + set)).as(context).isEqualTo(allowed);
                    }
                }
            }
        }
    }

    @Test
    void theCapHoldsAtItsLimitAndOneAbove() {
        capped("UPDATE stock SET qty = 0").refused("too_many_affected");
        capped("DELETE FROM stock WHERE id = 1; UPDATE stock SET qty = 0").refused("too_many_affected");
        capped("DROP TABLE stock").refused("too_many_affected");
        if (backend == Backend.MARIADB) {
            assertThat(capped("ANALYZE UPDATE stock SET qty = 0").code())
                    .isIn("too_many_affected", "statement_refused");
        }
        assertThat(data()).isEqualTo(UNTOUCHED);
        assertThat(capped("UPDATE stock SET qty = 0 WHERE id < 3").json("affected"))
                .isEqualTo("2");
        assertThat(data()).isEqualTo("1|0 2|0 3|30");
    }

    @Test
    void aDryRunCountsAndChangesNothing() {
        assertThat(dryRun("DELETE FROM stock WHERE id > 1; INSERT INTO stock VALUES (7, 7)")
                        .json("affected"))
                .isEqualTo("3");
        assertThat(dryRun("DROP TABLE stock").json("affected")).isEqualTo("3");
        if (backend != Backend.SQLITE) {
            assertThat(dryRun("CALL restock()").json("notes")).contains("not run");
        }
        assertThat(data()).isEqualTo(UNTOUCHED);
    }

    @Test
    void aDryRunDoesNotQueueForALock() throws SQLException {
        try (Connection other = db.connect();
                Statement lock = other.createStatement()) {
            other.setAutoCommit(false);
            lock.execute("UPDATE stock SET qty = 1");
            assertThat(dryRun("UPDATE stock SET qty = 2").refused("timeout")).contains("lock");
            other.rollback();
        }
    }

    @Test
    void aBatchIsAppliedWholeOrNotAtAll() {
        write("UPDATE stock SET qty = 0; INSERT INTO stock VALUES (1, 1)").refused("database_error");
        assertThat(data()).isEqualTo(UNTOUCHED);
        Answer mixed = write(
                "DROP TABLE IF EXISTS absent; CREATE TABLE migrated (id INTEGER); INSERT INTO migrated VALUES (1)");
        assertThat(mixed.json("affected")).isEqualTo("1");
    }

    @Test
    void cuttingReturnedRowsDoesNotCutTheWrite() {
        assumeTrue(backend != Backend.MYSQL && backend != Backend.DB2, "has no RETURNING");
        String values =
                IntStream.range(10, 1510).mapToObj(id -> "(" + id + ", 0)").collect(Collectors.joining(","));
        Answer answer = write("INSERT INTO stock VALUES " + values + " RETURNING id");
        assertThat(answer.json("affected")).isEqualTo("1500");
        assertThat(answer.json().get("rows").size()).isBetween(1, 1000);
        assertThat(db.execute("SELECT count(*) FROM stock")).isEqualTo("1503");
    }

    @Test
    void binaryAndJsonParametersComeBackAsTheyWent() {
        assumeTrue(backend != Backend.DB2);
        write("CREATE TABLE files (body " + (backend == Backend.POSTGRESQL ? "bytea" : "BLOB") + ", meta JSON)")
                .json();
        session.call(
                        "db_write",
                        "connection",
                        "capped",
                        "query",
                        "INSERT INTO files VALUES (?, ?)",
                        "params",
                        List.of(Map.of("$base64", "AP8="), List.of(1, "a\"\n")))
                .json();
        assertThat(session.call("db_query", "connection", "capped", "query", "SELECT body, meta FROM files")
                        .json("rows"))
                .isEqualTo("[[{\"$base64\":\"AP8=\"},[1,\"a\\\"\\n\"]]]");
    }

    @Test
    void aWriteLeavesNothingInItsSession() {
        assumeTrue(backend != Backend.SQLITE, "has no procedures");
        write("CALL restock()").json();
        write("CALL restock()").json();
        write("INSERT INTO leftover VALUES (1)").refused("database_error");
    }

    @Test
    void cascadesCount() {
        db.execute(
                "CREATE TABLE part (stock_id INTEGER, FOREIGN KEY (stock_id) REFERENCES stock (id) ON DELETE CASCADE)",
                "INSERT INTO part VALUES (1), (1)");
        try {
            capped("DELETE FROM stock WHERE id = 1").refused("too_many_affected");
            if (backend == Backend.POSTGRESQL) {
                assertThat(dryRun("TRUNCATE stock CASCADE").json("affected")).isEqualTo("5");
                capped("WITH g AS (UPDATE stock SET qty = 0 RETURNING 1) SELECT 1")
                        .refused("too_many_affected");
            }
            assertThat(dryRun("DELETE FROM stock WHERE id = 1").json("affected"))
                    .isEqualTo("3");
            assertThat(write("DELETE FROM stock WHERE id = 1").json("affected")).isEqualTo("3");
            assertThat(write("DELETE FROM stock WHERE id = 2").json("affected")).isEqualTo("1");
        } finally {
            db.execute("DROP TABLE part");
        }
    }

    @Test
    void aDeferredTriggerCountsAndANewTablesRowsCountOnce() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute(
                "CREATE TABLE sale (id int)",
                "CREATE FUNCTION sell() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN UPDATE stock SET qty = 0; RETURN NULL; END'",
                "CREATE CONSTRAINT TRIGGER sold AFTER INSERT ON sale INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION sell()");
        capped("INSERT INTO sale VALUES (1)").refused("too_many_affected");
        assertThat(data()).isEqualTo(UNTOUCHED);
        assertThat(dryRun("CREATE TABLE copy AS TABLE stock; INSERT INTO copy VALUES (4, 4)")
                        .json("affected"))
                .isEqualTo("4");
    }

    @Test
    void aReadKeepsNoAdvisoryLock() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute(
                "CREATE FUNCTION share(n int) RETURNS int LANGUAGE sql AS 'SELECT pg_advisory_lock(7); SELECT 6 / n'");
        for (int n = 0; n <= 1; n++) {
            Answer answer =
                    session.call("db_query", "connection", "capped", "query", "SELECT share(?)", "params", List.of(n));
            assertThat(answer.code()).isEqualTo(n == 0 ? "database_error" : "ok");
            assertThat(db.execute("SELECT pg_try_advisory_xact_lock(7)")).isEqualTo("t");
        }
    }

    @Test
    void whatNoRollbackUndoesIsCountedAndNotRehearsed() {
        assumeTrue(isMySql());
        db.execute(
                "CREATE TABLE old (id INT) ENGINE = MyISAM",
                "INSERT INTO old VALUES (1), (2), (3)",
                "CREATE VIEW over_old AS SELECT id FROM old");
        assertThat(dryRun("DELETE FROM old WHERE id > 1").json("affected")).isEqualTo("2");
        assertThat(dryRun("DELETE FROM over_old").json("affected")).isEqualTo("3");
        capped("DELETE FROM old").refused("too_many_affected");
        assertThat(db.execute("SELECT count(*) FROM old")).isEqualTo("3");
        assertThat(capped("DELETE FROM old WHERE id = 1").json("affected")).isEqualTo("1");
    }

    @Test
    void aRollbackThatLeavesAFunctionsChangeSaysSo() {
        assumeTrue(isMySql());
        db.execute(
                "CREATE TABLE trail (id INT) ENGINE = MyISAM",
                "CREATE FUNCTION traced() RETURNS INT DETERMINISTIC BEGIN INSERT INTO trail VALUES (1); RETURN 1; END");
        assertThat(dryRun("UPDATE stock SET qty = traced() WHERE id = 1").refused("outcome_unknown"))
                .contains("no transactions");
        assertThat(data()).isEqualTo(UNTOUCHED);
    }

    @Test
    void valuesAreNeverPastedIntoAStatementThatTheServerWillNotPrepare() {
        assumeTrue(isMySql());
        session.call("db_write", "connection", "capped", "query", "CREATE TABLE wide (v CHAR(?))", "params", List.of(5))
                .refused("database_error");
    }

    @Test
    void aColumnMayHaveAnEmptyName() {
        assumeTrue(isMySql());
        assertThat(session.call("db_query", "connection", "capped", "query", "SELECT 5-?, '\n'", "params", List.of(-1))
                        .json("columns"))
                .endsWith(",\"\"]");
    }

    @Test
    void aListDoesNotPassForTheItemsOfIn() {
        List<Object> params = List.of(List.of(1, 2));
        String where = " FROM stock WHERE id NOT IN ( ? )";
        session.call("db_write", "connection", "capped", "query", "DELETE" + where, "params", params)
                .refused("bad_argument");
        session.call("db_query", "connection", "capped", "query", "SELECT id" + where, "params", params)
                .refused("bad_argument");
    }

    @Test
    void aStatementThatCannotShareATransactionRunsAlone() {
        assumeTrue(backend == Backend.POSTGRESQL);
        String sql = "CREATE INDEX CONCURRENTLY by_qty ON stock (qty)";
        dryRun(sql).json();
        session.call("db_write", "connection", "capped", "query", sql, "schema", "public")
                .json();
        assertThat(db.execute("SELECT indisvalid FROM pg_index WHERE indexrelid = 'by_qty'::regclass"))
                .isEqualTo("t");
    }

    private List<Change> changes() {
        List<Change> changes = new ArrayList<>(List.of(
                new Change("INSERT INTO stock VALUES (4, 40)", "insert", UNTOUCHED + " 4|40"),
                new Change("UPDATE stock SET qty = 0 WHERE id = 1", "update", "1|0 2|20 3|30"),
                new Change("DELETE FROM stock WHERE id = 1", "delete", "2|20 3|30"),
                new Change("CREATE TABLE made@ (id INTEGER)", "ddl", UNTOUCHED)));
        String upsert = "INSERT INTO stock VALUES (1, 0) "
                + (isMySql() ? "ON DUPLICATE KEY UPDATE" : "ON CONFLICT (id) DO UPDATE SET") + " qty = 0";
        if (backend != Backend.DB2) {
            changes.add(new Change(upsert, "insert update", "1|0 2|20 3|30"));
        }
        if (backend != Backend.SQLITE) {
            changes.add(new Change("CALL restock()", "call", "1|9 2|9 3|9"));
            changes.add(new Change(
                    "TRUNCATE TABLE stock" + (backend == Backend.DB2 ? " IMMEDIATE" : ""), "ddl delete", ""));
        }
        if (isMySql() || backend == Backend.SQLITE) {
            changes.add(new Change("REPLACE INTO stock VALUES (1, 0)", "insert delete", "1|0 2|20 3|30"));
        } else {
            changes.add(new Change(
                    "MERGE INTO stock USING (VALUES (1)) AS s (n) ON id = n WHEN MATCHED THEN DELETE",
                    "delete",
                    "2|20 3|30"));
        }
        if (backend == Backend.POSTGRESQL) {
            changes.add(new Change(
                    "WITH g AS (DELETE FROM stock WHERE id = 1 RETURNING qty) INSERT INTO stock SELECT 4, qty FROM g",
                    "insert delete",
                    "2|20 3|30 4|10"));
        }
        return changes;
    }

    private boolean isMySql() {
        return backend == Backend.MYSQL || backend == Backend.MARIADB;
    }

    private static String[] access(int set) {
        return Stream.concat(
                        Stream.of("read"),
                        IntStream.range(0, PERMISSIONS.size())
                                .filter(bit -> (set >> bit & 1) == 1)
                                .mapToObj(PERMISSIONS::get))
                .toArray(String[]::new);
    }

    private static Answer write(String sql) {
        return session.call("db_write", "connection", "set" + EVERY_PERMISSION, "query", sql);
    }

    private static Answer dryRun(String sql) {
        return session.call("db_write", "connection", "set" + EVERY_PERMISSION, "query", sql, "dry_run", true);
    }

    private static Answer capped(String sql) {
        return session.call("db_write", "connection", "capped", "query", sql);
    }

    private static String data() {
        return db.execute("SELECT id, qty FROM stock ORDER BY id").replace('\n', ' ');
    }

    private static String data(Statement check) throws SQLException {
        StringJoiner data = new StringJoiner(" ");
        try (var rows = check.executeQuery("SELECT id, qty FROM stock ORDER BY id")) {
            while (rows.next()) {
                data.add(rows.getInt(1) + "|" + rows.getInt(2));
            }
        }
        return data.toString();
    }

    private static boolean exists(Statement check, String table) {
        try (var _ = check.executeQuery("SELECT id FROM " + table)) {
            return true;
        } catch (SQLException _) {
            return false;
        }
    }
}
