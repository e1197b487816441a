package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import org.junit.jupiter.api.Test;

class InnodbStatusTest {
    private static final String REPORT = """
            History list length 17
            MySQL thread id 23, OS thread handle 1404, query id 291 10.0.0.3 billing updating
            UPDATE users SET note = 'Dear Ann,
            --- secret
            Pages read by secret'
            RECORD LOCKS space id 4 page no 4 n bits 72 index PRIMARY of table `shop`.`users` trx id 16 lock_mode X waiting
            Record lock, heap no 2 PHYSICAL RECORD: n_fields 4; compact format; info bits 0
             0: len 6; hex 736563726574; asc secret;;
            """;

    @Test
    void onlyKnownLinesLeaveWhateverTheMaskingAndTheTool() {
        for (Masking masking : List.of(Masking.BUILT_IN, Masking.OFF)) {
            for (Request request : List.of(
                    Request.of(Tool.DB_QUERY, null, "show engine innodb status"),
                    Request.of(Tool.DB_WRITE, null, "DELETE FROM t; SHOW ENGINE INNODB STATUS"))) {
                MaskPlan plan = new SqlGuard(MySqlDialect.MYSQL).judge(request).maskPlan(masking, CatalogFacts.NONE);

                assertThat(Trees.text(plan.apply("2", Value.of(REPORT), _ -> {})))
                        .contains("History list length 17", "UPDATE users SET note = ?", "lock_mode X waiting")
                        .doesNotContain("secret", "Ann", "736563726574", "10.0.0.3");
            }
        }
    }

    @Test
    void underTableRulesOnlyOpenTablesAreNamed() {
        String report = REPORT + """
                RECORD LOCKS space id 5 page no 4 n bits 72 index by_pay of table `shop`.`payroll` trx id 16 lock_mode X
                TABLE LOCK table `shop`.`payroll` trx id 16 lock mode IX
                Foreign key constraint fails for table `shop`.`payroll`:
                """;
        MaskPlan plan = new SqlGuard(MySqlDialect.MYSQL)
                .judge(Request.of(Tool.DB_QUERY, null, "SHOW ENGINE INNODB STATUS"))
                .maskPlan(Masking.BUILT_IN, CatalogFacts.NONE)
                .closingAllBut(table -> table.name().equals("users"));

        assertThat(Trees.text(plan.apply("2", Value.of(report), _ -> {})))
                .contains("index PRIMARY of table `shop`.`users`", "n bits 72 table (closed) trx id 16")
                .contains("TABLE LOCK table (closed) trx", "fails for table (closed)")
                .doesNotContain("pay", "UPDATE");
    }
}
