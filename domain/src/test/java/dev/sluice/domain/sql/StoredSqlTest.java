package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredSqlTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 FROM payroll",
                "GRANT SELECT ON payroll TO app",
                "REVOKE ALL ON payroll FROM app",
                "CREATE POLICY own ON payroll USING (true)",
                "ALTER TABLE payroll ENABLE ROW LEVEL SECURITY",
                "LOCK TABLE payroll",
                "VACUUM payroll",
                "ANALYZE payroll",
                "REINDEX TABLE payroll",
                "TRUNCATE payroll",
                "COMMENT ON TABLE payroll IS NULL",
                "CREATE INDEX ON payroll (a)",
                "CREATE TEMP TABLE t AS TABLE payroll",
                "CREATE TRIGGER t AFTER INSERT ON payroll EXECUTE FUNCTION f()",
                "DROP TRIGGER t ON payroll"
            })
    void aStatementsTableIsFoundOrTheStatementIsUnreadable(String sql) {
        TableName payroll = TableName.of("payroll");

        assertThat(new StoredSql(PostgresDialect.POSTGRESQL, sql).tablesNamed().orElse(Set.of(payroll)))
                .contains(payroll);
    }
}
