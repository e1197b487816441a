package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An account with few grants is promised only the undos that it can carry out. */
class UndoGrantsIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void whatTheGrantsRuleOutIsSaidBeforehand(Backend backend) {
        boolean postgres = backend == Backend.POSTGRESQL;
        Database db = backend.newDatabase();
        String account = "few_" + db.name();
        db.execute(
                "CREATE TABLE kept (id INT PRIMARY KEY, doc JSON)",
                "CREATE TABLE owner (id INT PRIMARY KEY)",
                "CREATE TABLE hidden (a INT, b INT, FOREIGN KEY (a) REFERENCES kept (id) ON UPDATE CASCADE,"
                        + " FOREIGN KEY (b) REFERENCES owner (id) ON DELETE CASCADE)",
                "CREATE TABLE plain (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE stamped (id INT PRIMARY KEY, n INT, at TIMESTAMP NULL"
                        + (postgres ? ")" : " ON UPDATE CURRENT_TIMESTAMP)"),
                "INSERT INTO plain VALUES (1, 0)",
                "INSERT INTO stamped VALUES (1, 0, NULL)",
                "CREATE USER " + account + (postgres ? " PASSWORD '" : " IDENTIFIED BY '") + Server.PASSWORD + "'",
                "GRANT SELECT, INSERT, UPDATE, DELETE ON kept TO " + account,
                "GRANT SELECT, INSERT, UPDATE, DELETE ON owner TO " + account,
                "GRANT SELECT, UPDATE (n), DELETE ON plain TO " + account,
                "GRANT SELECT, UPDATE (n) ON stamped TO " + account);
        if (postgres) {
            db.execute(
                    "CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.at = now(); RETURN NEW; END'",
                    "CREATE TRIGGER stamps BEFORE UPDATE ON stamped FOR EACH ROW EXECUTE FUNCTION stamp()");
        }
        String[] access = {"read", "insert", "update", "delete"};
        String config = db.config("live", "prod", access) + db.config("stage", "staging", access);

        try (Session session = Sluice.with(Accounts.as(account, config)).serve()) {
            assertThat(foreseen(session, "query", "UPDATE stamped SET n = 1"))
                    .contains("It cannot be undone: The account lacks UPDATE on stamped.");
            assertThat(foreseen(session, "query", "UPDATE plain SET n = 1")).doesNotContain("cannot be undone");
            assertThat(undo(session, write(session, "UPDATE plain SET n = 1")).code())
                    .isEqualTo("ok");

            // The key that refers to it takes no action on a delete, so its table need not be read.
            assertThat(undo(session, write(session, "INSERT INTO kept VALUES (1, '[1.5]')"))
                            .code())
                    .isEqualTo("ok");
            if (postgres) {
                assertThat(foreseen(session, "query", "INSERT INTO owner VALUES (1)"))
                        .contains("It cannot be undone: Deleting from owner cascades");
            } else {
                assertThat(foreseen(session, "undo", id(write(session, "INSERT INTO owner VALUES (1)"))))
                        .contains("later rows in tables that the account cannot see", "Whether owner has triggers");
            }

            Answer deleted = write(session, "DELETE FROM plain");
            assertThat(deleted.json("notes")).contains("lacks a grant");
            undo(session, deleted).refused("permission_denied");
            db.execute("GRANT INSERT ON plain TO " + account);
            assertThat(undo(session, deleted).code()).isEqualTo("ok");
        }
        assertThat(db.execute("SELECT id, n FROM plain")).isEqualTo("1|0");
    }

    private static String foreseen(Session session, String argument, String value) {
        return session.call("db_write_prod", argument, value, "dry_run", true).text();
    }

    private static Answer write(Session session, String sql) {
        return session.call("db_write", "query", sql);
    }

    private static Answer undo(Session session, Answer written) {
        return session.call("db_write", "undo", id(written));
    }

    private static String id(Answer written) {
        return written.json("undo").replace("\"", "");
    }
}
