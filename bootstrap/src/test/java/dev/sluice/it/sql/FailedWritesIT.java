package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What a failed write says of its cause and of what it left, on the engines where it can leave something. */
@ParameterizedClass
@EnumSource(names = {"MYSQL", "MARIADB"})
class FailedWritesIT {
    @Parameter
    Backend backend;

    @Test
    void aBatchGivesTheCauseAsFullyAsOneStatementDoes() {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE sale (id INT PRIMARY KEY)",
                "CREATE TRIGGER checks BEFORE INSERT ON sale FOR EACH ROW"
                        + " IF NEW.id < 0 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'Ids are positive'; END IF");
        try (Session session = serve(db)) {
            String first = "INSERT INTO sale VALUES (1); INSERT INTO sale VALUES ";
            assertThat(error(session, first + "(1)")).containsSubsequence("Statement 2", "'***' for key", "PRIMARY");
            assertThat(error(session, first + "('x')")).containsSubsequence("'***' for column", "id");
            assertThat(error(session, first + "(-1)")).containsSubsequence("Statement 2", "Ids are positive");
        }
    }

    @Test
    void aProcedureThatFailsMayHaveCommitted() throws SQLException {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE paid (id INT)",
                "CREATE TABLE stock (qty INT)",
                "INSERT INTO stock VALUES (1)",
                "CREATE PROCEDURE pay() BEGIN INSERT INTO paid VALUES (1); COMMIT; UPDATE stock SET qty = 'x' + 1; END");
        try (Session session = serve(db);
                Connection other = db.connect();
                Statement holder = other.createStatement()) {
            assertThat(error(session, "CALL pay()")).containsSubsequence("may remain applied", "'***'");
            other.setAutoCommit(false);
            holder.execute("UPDATE stock SET qty = 2");
            assertThat(session.call("db_write", "query", "CALL pay()").refused("timeout"))
                    .containsSubsequence("may remain applied", "holds a lock");
        }
        assertThat(db.execute("SELECT count(*) FROM paid")).isEqualTo("2");
    }

    private static Session serve(Database db) {
        return Sluice.with(db.config("test", "dev", "read", "insert", "call")).serve();
    }

    private static String error(Session session, String query) {
        return session.call("db_write", "query", query).refused("database_error");
    }
}
