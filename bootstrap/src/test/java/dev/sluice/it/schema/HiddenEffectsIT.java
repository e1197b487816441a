package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a preview and {@code doctor} say when the account's grants hide part of a write's effect. */
class HiddenEffectsIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aHiddenCascadeIsNotPassedOverInSilence(Backend backend) {
        Database db = backend.newDatabase();
        String account = "narrow_" + db.name();
        db.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (up INT, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE)",
                "INSERT INTO parent VALUES (1)",
                "INSERT INTO child VALUES (1), (1)",
                "CREATE USER " + account + (backend == Backend.POSTGRESQL ? " PASSWORD '" : " IDENTIFIED BY '")
                        + Server.PASSWORD + "'",
                "GRANT SELECT, DELETE ON parent TO " + account);
        Sluice sluice = Sluice.with(Accounts.as(account, db.config("live", "prod", "read", "delete")));
        try (Session session = sluice.serve()) {
            Answer answer = session.call("db_write_prod", "query", "DELETE FROM parent", "dry_run", true);
            assertThat(answer.json("notes")).contains("cannot see");
        }
        assertThat(sluice.run("doctor").out()).containsSubsequence("ascades into", "GRANT SELECT");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aTriggerCountsTowardTheCapWithoutTheGrantToSeeIt(Backend backend) {
        Database db = backend.newDatabase();
        String account = "blind_" + db.name();
        db.execute(
                "CREATE TABLE sale (id INT PRIMARY KEY)",
                "CREATE TABLE stock (qty INT)",
                "INSERT INTO stock VALUES (1), (2), (3)",
                "CREATE TRIGGER sold AFTER INSERT ON sale FOR EACH ROW UPDATE stock SET qty = 0",
                "CREATE USER " + account + " IDENTIFIED BY '" + Server.PASSWORD + "'",
                "GRANT SELECT, INSERT ON " + db.name() + ".* TO " + account);
        String config = db.config("live", "prod", "read", "insert") + db.config("test", "dev", "read", "insert");
        Sluice sluice = Sluice.with(Accounts.as(account, config) + "max_affected_rows = 3");
        try (Session session = sluice.serve()) {
            String insert = "INSERT INTO sale VALUES (1)";
            assertThat(session.call("db_write_prod", "query", insert, "dry_run", true)
                            .json("notes"))
                    .contains("triggers");
            session.call("db_write", "query", insert).refused("too_many_affected");
        }
        assertThat(db.execute("SELECT sum(qty) FROM stock")).isEqualTo("6");
        assertThat(sluice.run("doctor").out()).contains("GRANT TRIGGER");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aFailedWriteOwnsUpToWhatAHiddenTriggerLeft(Backend backend) {
        Database db = backend.newDatabase();
        String account = "leaves_" + db.name();
        String log = "log_" + db.name() + ".entry";
        db.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (up INT, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "INSERT INTO parent VALUES (1)",
                "INSERT INTO child VALUES (1), (1), (1), (1), (1), (1), (1), (1), (1)",
                "CREATE DATABASE log_" + db.name(),
                "CREATE TABLE " + log + " (job INT) ENGINE = MyISAM",
                "CREATE TABLE job (id INT PRIMARY KEY)",
                "CREATE TRIGGER works AFTER INSERT ON job FOR EACH ROW BEGIN INSERT INTO " + log + " VALUES (NEW.id);"
                        + " UPDATE parent SET id = 9 WHERE NEW.id = 1; DELETE FROM parent WHERE NEW.id = 2; END",
                "CREATE USER " + account + " IDENTIFIED BY '" + Server.PASSWORD + "'",
                "GRANT SELECT, INSERT ON " + db.name() + ".* TO " + account);
        String config = Accounts.as(account, db.config("test", "dev", "read", "insert")) + "max_affected_rows = 5";
        try (Session session = Sluice.with(config).serve()) {
            for (String rows : List.of("(1)", "(2)", "(3); INSERT INTO job VALUES (3)", "(4), (4)")) {
                assertThat(session.call("db_write", "query", "INSERT INTO job VALUES " + rows)
                                .refused(Set.of("(1)", "(2)").contains(rows) ? "outcome_unknown" : "database_error"))
                        .contains("that change remains")
                        .doesNotContain("none of it", "othing was changed");
            }
        }
        // None was run a second time.
        assertThat(db.execute("SELECT GROUP_CONCAT(job ORDER BY job) FROM " + log))
                .isEqualTo("1,2,3,4");
        assertThat(db.execute("SELECT count(*) FROM job")).isEqualTo("0");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aCascadeBehindAViewOrStoredCodeCountsTowardTheCap(Backend backend) {
        Database db = backend.newDatabase();
        String plain = "plain_" + db.name();
        String counting = "counts_" + db.name();
        db.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY, total INT)",
                "CREATE TABLE child (up INT, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "INSERT INTO parent VALUES (1, 0), (2, 0), (3, 0)",
                "INSERT INTO child VALUES (1), (1), (1), (1), (1), (1), (2), (2), (3)",
                "CREATE VIEW parents AS SELECT id AS number, total FROM parent",
                "CREATE TABLE closing (id INT PRIMARY KEY)",
                "CREATE TRIGGER closes AFTER INSERT ON closing FOR EACH ROW DELETE FROM parents WHERE number = NEW.id",
                "CREATE TABLE quoting (id INT PRIMARY KEY)",
                "CREATE TRIGGER quotes AFTER INSERT ON quoting FOR EACH ROW"
                        + " BEGIN SET @a = 'it''s'; DELETE FROM parent WHERE id = NEW.id; SET @b = 'it''s'; END",
                "CREATE PROCEDURE purge_parent(n INT) DELETE FROM parent WHERE id = n",
                "CREATE TABLE calling (id INT PRIMARY KEY)",
                "CREATE TRIGGER calls AFTER INSERT ON calling FOR EACH ROW CALL purge_parent(NEW.id)",
                "CREATE TABLE sale (id INT PRIMARY KEY)",
                "CREATE TRIGGER checks BEFORE INSERT ON sale FOR EACH ROW"
                        + " IF NEW.id < 0 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'can''t be negative'; END IF",
                "CREATE TRIGGER sums AFTER INSERT ON sale FOR EACH ROW UPDATE parent SET total = total + 1 WHERE id = NEW.id");
        for (String account : List.of(plain, counting)) {
            db.execute(
                    "CREATE USER " + account + " IDENTIFIED BY '" + Server.PASSWORD + "'",
                    "GRANT ALL ON " + db.name() + ".* TO " + account);
        }
        db.execute("GRANT PROCESS ON *.* TO " + counting);
        String[] access = {"read", "insert", "update", "delete"};
        String config = Accounts.as(counting, db.config("counting", "dev", access)) + "max_affected_rows = 5\n"
                + Accounts.as(plain, db.config("plain", "dev", access)) + "max_affected_rows = 5\n";
        try (Session session = Sluice.with(config).serve()) {
            for (String write : List.of(
                    "INSERT INTO closing VALUES (1)",
                    "INSERT INTO quoting VALUES (1)",
                    // Neither account may read the procedure.
                    "INSERT INTO calling VALUES (1)",
                    "DELETE FROM parents WHERE number = 1",
                    "UPDATE parents SET number = 7 WHERE number = 1")) {
                session.call("db_write", "connection", "counting", "query", write)
                        .refused("too_many_affected");
                assertThat(session.call("db_write", "connection", "plain", "query", write)
                                .refused(write.contains("calling") ? "too_many_affected" : "statement_refused"))
                        .contains("PROCESS");
            }
            assertThat(db.execute("SELECT count(*) FROM child WHERE up = 1")).isEqualTo("6");

            assertThat(session.call("db_write", "connection", "counting", "query", "INSERT INTO closing VALUES (2)")
                            .json("affected"))
                    .isEqualTo("4");
            assertThat(session.call(
                                    "db_write",
                                    "connection",
                                    "counting",
                                    "query",
                                    "DELETE FROM parents WHERE number = 3")
                            .json("affected"))
                    .isEqualTo("2");
            // Neither of these touches a key.
            assertThat(session.call("db_write", "connection", "plain", "query", "INSERT INTO sale VALUES (1)")
                            .json("affected"))
                    .isEqualTo("2");
            assertThat(session.call("db_write", "connection", "plain", "query", "UPDATE parents SET total = 9")
                            .json("affected"))
                    .isEqualTo("1");
        }
    }
}
