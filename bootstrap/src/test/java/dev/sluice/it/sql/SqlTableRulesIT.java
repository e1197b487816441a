package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Table rules where the statement's own names do not settle the matter. */
class SqlTableRulesIT {
    @ParameterizedTest
    @EnumSource(
            value = Backend.class,
            names = {"POSTGRESQL", "SQLITE"})
    void indexesAndCascadesFollowTheirTables(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE staff (id int PRIMARY KEY, name text)",
                "CREATE TABLE payroll (id int REFERENCES staff)",
                "CREATE INDEX by_name ON staff (name)",
                "CREATE INDEX staff_pay ON payroll (id)");
        String config = db.config("db", "dev", "read", "delete", "ddl") + "allow_tables = [\"staff*\"]\n";
        try (Session session = Sluice.with(config).serve()) {
            assertThat(write(session, "DROP INDEX by_name").code()).isEqualTo("ok");
            write(session, "DROP INDEX staff_pay").refused("table_denied");
            if (backend == Backend.POSTGRESQL) {
                write(session, "TRUNCATE staff CASCADE").refused("table_denied");
            }
        }
    }

    @Test
    void aClosedTableKeepsItsTrigger() {
        Database db = Backend.MARIADB.newDatabase();
        db.execute(
                "CREATE TABLE payroll (id int)",
                "CREATE TRIGGER audit BEFORE INSERT ON payroll FOR EACH ROW SET NEW.id = 1");
        String config = db.config("db", "dev", "read", "ddl");
        try (Session session =
                Sluice.with(config + "deny_tables = [\"payroll\"]\n").serve()) {
            write(session, "DROP TRIGGER audit").refused("table_denied");
        }
        try (Session session =
                Sluice.with(config + "schemas = [\"" + db.name() + "\"]\n").serve()) {
            assertThat(write(session, "DROP TRIGGER audit").code()).isEqualTo("ok");
        }
    }

    @Test
    void listsOfTermsFollowTheirFullTextTables() {
        Database db = Backend.SQLITE.newDatabase();
        db.execute(
                "CREATE TABLE payroll (note text)",
                "CREATE VIRTUAL TABLE five USING fts5(note, content=payroll)",
                "CREATE VIRTUAL TABLE four USING fts4(note, secret)",
                "CREATE VIRTUAL TABLE open USING fts5(note)",
                "CREATE VIRTUAL TABLE a USING fts5vocab(\tfive, row)",
                "CREATE VIRTUAL TABLE b USING fts4aux(four)",
                "CREATE VIRTUAL TABLE c USING fts5vocab(open, row)",
                "INSERT INTO open VALUES ('hello')");
        String config = db.config("plain", "dev", "read") + db.config("denying", "dev", "read")
                + "deny_tables = [\"payroll\", \"four\"]\nunmask = [\"*\"]\n";
        try (Session session = Sluice.with(config).serve()) {
            for (String table : List.of("a", "b", "five_idx", "four_segdir")) {
                read(session, "denying", "SELECT * FROM " + table).refused("table_denied");
            }
            assertThat(read(session, "denying", "SELECT * FROM c").json("rows")).isEqualTo("[[\"hello\",1,1]]");
            read(session, "plain", "SELECT * FROM b").refused("masked_column");
            assertThat(read(session, "plain", "SELECT term FROM c").json("rows"))
                    .isEqualTo("[[\"hello\"]]");
        }
    }

    private static Answer read(Session session, String connection, String sql) {
        return session.call("db_query", "connection", connection, "query", sql);
    }

    private static Answer write(Session session, String sql) {
        return session.call("db_write", "query", sql);
    }
}
