package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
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

    private static Answer write(Session session, String sql) {
        return session.call("db_write", "query", sql);
    }
}
