package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Production writes whose rows a plain SELECT would get wrong. The person approves each. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
class SqlPreviewTruthIT {
    private static volatile String prompt;
    private static Database db;
    private static Session session;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        session = null;
        db = backend.newDatabase();
        String config = db.config("live", "prod", "read", "insert", "update", "delete");
        session = Sluice.with(config + "max_affected_rows = 5")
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
        if (session != null) {
            session.close();
        }
    }

    @BeforeEach
    void forgetPrompt() {
        prompt = "";
    }

    @Test
    void aRowOutsideAPartialIndexIsNoCollision() {
        assumeFalse(isMySql());
        db.execute(
                "CREATE TABLE members (email TEXT, gone INT)",
                "CREATE UNIQUE INDEX present ON members (email) WHERE gone IS NULL",
                "INSERT INTO members VALUES ('ann', 1)");
        assertThat(affected(
                        "INSERT INTO members VALUES ('ann', NULL) ON CONFLICT (email) WHERE gone IS NULL DO NOTHING"))
                .isEqualTo("1");
        assertThat(prompt).contains("Not known: Which rows of members");
    }

    @Test
    void onlyTheNamedConstraintSkipsARow() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute("CREATE TABLE tags (id INT PRIMARY KEY, name TEXT UNIQUE)", "INSERT INTO tags VALUES (1, 'a')");
        String insert = "INSERT INTO tags VALUES (2, 'a') ON CONFLICT ON CONSTRAINT %s DO NOTHING";
        assertThat(affected(insert.formatted("tags_name_key"))).isEqualTo("0");
        assertThat(write(insert.formatted("tags_pkey")).refused("database_error"))
                .contains("tags_name_key");
    }

    @Test
    void aTriggerMayKeepARowFromColliding() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute(
                "CREATE TABLE slugs (slug TEXT PRIMARY KEY)",
                "INSERT INTO slugs VALUES ('a')",
                "CREATE FUNCTION suffix() RETURNS trigger LANGUAGE plpgsql"
                        + " AS 'BEGIN new.slug := new.slug || 1; RETURN new; END'",
                "CREATE TRIGGER suffix BEFORE INSERT ON slugs FOR EACH ROW EXECUTE FUNCTION suffix()");
        assertThat(affected("INSERT INTO slugs VALUES ('a') ON CONFLICT DO NOTHING"))
                .isEqualTo("1");
    }

    @Test
    void nullsThatCollideAreNotShownAsANewRow() {
        assumeTrue(backend == Backend.POSTGRESQL);
        assumeTrue(Integer.parseInt(db.execute("SHOW server_version_num")) >= 15_00_00);
        db.execute(
                "CREATE TABLE prices (region INT, price INT, UNIQUE NULLS NOT DISTINCT (region))",
                "INSERT INTO prices VALUES (NULL, 1)");
        assertThat(affected("INSERT INTO prices VALUES (NULL, 2) ON CONFLICT (region) DO UPDATE SET price = 2"))
                .isEqualTo("1");
        assertThat(prompt).contains("add or overwrite up to 1 row in prices");
    }

    @Test
    void aNewKeyIsComparedAsItWouldBeStored() {
        assumeTrue(isMySql());
        db.execute(
                "CREATE TABLE codes (code VARCHAR(5) PRIMARY KEY)",
                "INSERT INTO codes VALUES ('007')",
                "CREATE TABLE visits (day DATE PRIMARY KEY, n INT)",
                "INSERT INTO visits VALUES ('2020-01-01', 1)");
        assertThat(affected("INSERT IGNORE INTO codes VALUES (7)")).isEqualTo("1");
        assertThat(affected("INSERT INTO visits VALUES ('2020-01-01 09:30', 1) ON DUPLICATE KEY UPDATE n = n + 1"))
                .isEqualTo("1");
        assertThat(prompt).contains(": update 1 row in visits.");
    }

    @Test
    void anIndexOrAParentDecidesTheCollation() {
        assumeTrue(backend == Backend.SQLITE);
        db.execute(
                "CREATE TABLE labels (name TEXT)",
                "CREATE UNIQUE INDEX any_case ON labels (name COLLATE NOCASE)",
                "INSERT INTO labels VALUES ('a')",
                "CREATE TABLE teams (name TEXT COLLATE NOCASE NOT NULL PRIMARY KEY)",
                "CREATE TABLE players (team TEXT REFERENCES teams ON DELETE CASCADE)",
                "INSERT INTO teams VALUES ('Red')",
                "INSERT INTO players VALUES ('red'), ('RED')");
        assertThat(affected("REPLACE INTO labels VALUES ('A')")).isEqualTo("2");
        assertThat(prompt).contains("delete 1 row from labels");
        assertThat(affected("DELETE FROM teams")).isEqualTo("3");
        assertThat(prompt).contains("delete 2 rows from players by cascade");
    }

    @Test
    void aColumnsNameIsNoConflictClause() {
        assumeTrue(backend == Backend.SQLITE);
        db.execute("CREATE TABLE cases (reason TEXT, conflict_count INT)", "INSERT INTO cases VALUES ('a', 0)");
        assertThat(affected("UPDATE cases SET reason = 'b'")).isEqualTo("1");
        assertThat(prompt).contains("Every effect was counted.");
    }

    @Test
    void aPreviewDoesNotConfirmAGuessAtAMaskedKey() {
        db.execute(
                "CREATE TABLE logins (id INT NOT NULL PRIMARY KEY, api_token VARCHAR(9) UNIQUE)",
                "CREATE TABLE uses (api_token VARCHAR(9),"
                        + " FOREIGN KEY (api_token) REFERENCES logins (api_token) ON UPDATE CASCADE)",
                "INSERT INTO logins VALUES (1, 'right')",
                "INSERT INTO uses VALUES ('right')");
        String insert = isMySql()
                ? "INSERT IGNORE INTO logins VALUES (2, '%s')"
                : "INSERT INTO logins VALUES (2, '%s') ON CONFLICT DO NOTHING";
        for (String guess : new String[] {insert, "UPDATE logins SET api_token = '%s' WHERE id = 1"}) {
            assertThat(dryRun(guess.formatted("right")).json())
                    .isEqualTo(dryRun(guess.formatted("wrong")).json());
        }
    }

    @Test
    void theCapHoldsForRowsThatOnlyAMaskedKeyFinds() {
        assumeFalse(backend == Backend.POSTGRESQL);
        db.execute(
                "CREATE TABLE clients (id INT NOT NULL PRIMARY KEY, api_token VARCHAR(9) UNIQUE)",
                "CREATE TABLE calls (client INT, FOREIGN KEY (client) REFERENCES clients (id) ON DELETE CASCADE)",
                "INSERT INTO clients VALUES (1, 'a')",
                "INSERT INTO calls VALUES (1), (1), (1), (1), (1)");
        write("REPLACE INTO clients VALUES (2, 'a')").refused("too_many_affected");
        assertThat(db.execute("SELECT count(*) FROM calls")).isEqualTo("5");
    }

    @Test
    void cascadesFromRowsThatCannotBeReadAreHeldToTheCap() {
        assumeTrue(isMySql());
        db.execute(
                "CREATE TABLE due (id INT PRIMARY KEY)",
                "CREATE TABLE jobs (id INT PRIMARY KEY)",
                "CREATE TABLE steps (job INT, FOREIGN KEY (job) REFERENCES jobs (id) ON DELETE CASCADE)",
                "INSERT INTO due VALUES (1)",
                "INSERT INTO jobs VALUES (1)",
                "INSERT INTO steps VALUES (1), (1), (1), (1), (1), (1)");
        write("DELETE FROM jobs WHERE id IN (SELECT id FROM due FOR UPDATE)").refused("too_many_affected");
        assertThat(db.execute("SELECT count(*) FROM steps")).isEqualTo("6");
    }

    @Test
    void theEmptySideOfAnOuterJoinIsNoRow() {
        assumeTrue(isMySql());
        db.execute(
                "CREATE TABLE posts (id INT PRIMARY KEY)",
                "CREATE TABLE replies (id INT PRIMARY KEY, post INT)",
                "INSERT INTO posts VALUES (1), (2)",
                "INSERT INTO replies VALUES (1, 1)");
        assertThat(affected("DELETE p, r FROM posts p LEFT JOIN replies r ON r.post = p.id"))
                .isEqualTo("3");
        assertThat(prompt).contains("delete 2 rows from posts; delete 1 row from replies");
    }

    @Test
    void aKeyThatIsNotWhatItPrintsDoesNotStopAWrite() {
        assumeTrue(isMySql());
        db.execute("CREATE TABLE rates (rate FLOAT PRIMARY KEY)", "INSERT INTO rates VALUES (0.1), (1.2345678)");
        assertThat(affected("DELETE FROM rates")).isEqualTo("2");
    }

    @Test
    void aPartitionSeesWhatAnEarlierStatementDidToItsTable() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute(
                "CREATE TABLE events (id INT PRIMARY KEY, n INT) PARTITION BY RANGE (id)",
                "CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10)",
                "INSERT INTO events VALUES (1, 0)");
        assertThat(affected("INSERT INTO events VALUES (2, 0); UPDATE early SET n = 1"))
                .isEqualTo("3");
        assertThat(prompt).contains("Statement 2 depends on an earlier one");
    }

    @Test
    void aFunctionSeesWhatAnEarlierStatementDid() {
        String id = isMySql() ? "INT AUTO_INCREMENT" : backend == Backend.SQLITE ? "INTEGER" : "SERIAL";
        String newest =
                isMySql() ? "LAST_INSERT_ID()" : backend == Backend.SQLITE ? "last_insert_rowid()" : "lastval()";
        db.execute(
                "CREATE TABLE guests (id " + id + " PRIMARY KEY, name TEXT)",
                "CREATE TABLE seats (id INT NOT NULL PRIMARY KEY, taken INT)",
                "INSERT INTO seats VALUES (1, 0)");
        assertThat(affected("INSERT INTO guests (name) VALUES ('a'); UPDATE seats SET taken = 1 WHERE id = " + newest))
                .isEqualTo("2");
    }

    @Test
    void aCascadeDoesNotReachAChildsHeirs() {
        assumeTrue(backend == Backend.POSTGRESQL);
        db.execute(
                "CREATE TABLE rentals (id INT PRIMARY KEY)",
                "CREATE TABLE payments (rental INT REFERENCES rentals ON DELETE CASCADE)",
                "CREATE TABLE old_payments () INHERITS (payments)",
                "INSERT INTO rentals VALUES (1)",
                "INSERT INTO payments VALUES (1)",
                "INSERT INTO old_payments VALUES (1), (1)");
        assertThat(affected("DELETE FROM rentals")).isEqualTo("2");
        assertThat(prompt).contains("delete 1 row from payments by cascade");
    }

    @Test
    void aSampleRoundsAsTheColumnDoesAndCutsNothing() {
        assumeFalse(backend == Backend.SQLITE);
        db.execute(
                "CREATE TABLE films (id INT PRIMARY KEY, rate DECIMAL(4, 2), code VARCHAR(2))",
                "INSERT INTO films VALUES (1, 2.99, 'a')");
        assertThat(dryRun("UPDATE films SET rate = rate * 1.1, code = 'long'").json("sample"))
                .contains("\"after\":{\"rate\":\"3.29\",\"code\":\"long\"}");
    }

    private boolean isMySql() {
        return backend == Backend.MYSQL || backend == Backend.MARIADB;
    }

    private static String affected(String sql) {
        return write(sql).json("affected");
    }

    private static Answer write(String sql) {
        return session.call("db_write_prod", "query", sql);
    }

    private static Answer dryRun(String sql) {
        return session.call("db_write_prod", "query", sql, "dry_run", true);
    }
}
