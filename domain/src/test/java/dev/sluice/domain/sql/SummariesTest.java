package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummariesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM t",
                "SELECT round(avg(a), 2) AS mean FROM t",
                "SELECT a FROM t GROUP BY a ORDER BY 1",
                "SELECT max(a) FROM t UNION ALL SELECT max(a) FROM u",
                "SELECT sum(a) FROM (SELECT a FROM t LIMIT 5) few"
            })
    void oneWithoutALimitGetsOne(String query) {
        assertThat(summary(query + "; -- all")).contains(query + " LIMIT 101");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LIMIT 101", "ORDER BY 1 OFFSET 500 LIMIT 3"})
    void aLimitWithinThePageServes(String limit) {
        String query = "SELECT a FROM t GROUP BY a " + limit;
        assertThat(summary(query)).contains(query);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LIMIT 102",
                "LIMIT 99999999999",
                "LIMIT 1e9",
                "LIMIT 1000 * 5",
                "LIMIT ALL",
                "OFFSET 5",
                "FETCH FIRST 1 ROWS WITH TIES"
            })
    void noOtherLimitDoes(String limit) {
        assertThat(summary("SELECT a FROM t GROUP BY a ORDER BY 1 " + limit)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t",
                "SELECT a, count(*) OVER () FROM t",
                "SELECT a, (SELECT count(*) FROM u) FROM t",
                "SELECT lower(a) FROM t WHERE b = (SELECT max(b) FROM t)",
                "EXPLAIN SELECT count(*) FROM t"
            })
    void otherQueriesAreNoSummaries(String query) {
        assertThat(summary(query)).isEmpty();
    }

    private static Optional<String> summary(String query) {
        SqlGuard guard = new SqlGuard(PostgresDialect.POSTGRESQL);
        return ((SqlOperation) guard.judge(Request.of(Tool.DB_QUERY, "db", query)))
                .asSummary(101)
                .map(SqlText::sql);
    }
}
