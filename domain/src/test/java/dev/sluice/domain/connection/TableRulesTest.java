package dev.sluice.domain.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRulesTest {
    private static final TableRules RULES = new TableRules(
            List.of("billing", "reports"),
            Glob.all(List.of("invoices", "reports.*")),
            Glob.all(List.of("reports.pay*roll*")),
            true);

    @ParameterizedTest
    @CsvSource({
        "billing, invoices, true", "billing, INVOICES, true", "billing, invoices2, false", "reports, daily, true",
        "reports, payroll, false", "reports, Pay_Roll_2026, false", "reports, payrol, true", "other, invoices, false"
    })
    void denyWinsAndAnAllowListIsExclusive(String schema, String table, boolean permitted) {
        assertThat(RULES.permits(new TableName(schema, table))).isEqualTo(permitted);
    }

    @Test
    void aPartitionOfADeniedTableIsDenied() {
        assertThat(RULES.permits(new TableName("reports", "p1"), List.of(new TableName("reports", "payroll"))))
                .isFalse();
    }

    @Test
    void outsideSqlADotIsPartOfTheName() {
        TableRules rules = new TableRules(List.of(), List.of(), Glob.all(List.of("logs.*")), false);
        assertThat(rules.permits(new TableName("app", "logs.2026"))).isFalse();
        assertThat(rules.permits(new TableName("logs", "events"))).isTrue();
    }
}
