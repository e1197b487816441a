package dev.sluice.application.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.budget.BudgetLedger;
import dev.sluice.application.budget.FallbackBudgets;
import dev.sluice.application.budget.ProcessBudgets;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.Spending;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class BudgetLedgerTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final SetClock clock = new SetClock();
    private final List<String> warnings = new ArrayList<>();
    private final FailingBudgets shared = new FailingBudgets();
    private final BudgetLedger ledger = process();

    @Test
    void refillsAsTheWindowRolls() {
        for (int query = 0; query < 3; query++) {
            ledger.charge(5).settle(1, 0);
            clock.advance(Duration.ofSeconds(10));
        }
        clock.advance(Duration.ofSeconds(15));

        assertThatThrownBy(() -> ledger.charge(5)).hasMessageContainingAll("3 queries", "refills in 15 s");
        clock.advance(Duration.ofSeconds(15));
        assertThat(ledger.charge(5).allowedRows()).isEqualTo(5);
        clock.advance(Duration.ofSeconds(1));
        assertThatThrownBy(() -> ledger.charge(5)).hasMessageContaining("refills in 9 s");
    }

    @Test
    void aLongerWindowRefillsNothingThatIsKeptInMemory() {
        Budgets own = new ProcessBudgets();
        Budgets.Entry spent = own.charge(
                new Budgets.Account("", "shop", Duration.ofMinutes(60)), clock.now(), _ -> new Spending(3, 0, 0));
        assertThat(own.slots(new Budgets.Account("", "shop", Duration.ofMinutes(61)), clock.now()))
                .extracting(Budgets.Slot::spent)
                .containsExactly(spent.taken());
    }

    @Test
    void overlappingCallsCannotOverspendRows() {
        BudgetLedger.Charge first = ledger.charge(70);

        assertThat(process().charge(70).allowedRows()).isEqualTo(30);
        assertThatThrownBy(() -> ledger.charge(1)).hasMessageContaining("100 rows");
        first.settle(20, 0);
        assertThat(ledger.charge(70).allowedRows()).isEqualTo(50);
    }

    @Test
    void databaseTimeCountsUnlessWaived() {
        BudgetLedger.Charge slow = ledger.charge(1);
        slow.settle(0, 10 * SECOND);

        assertThatThrownBy(() -> ledger.charge(1)).hasMessageContaining("10 seconds");
        slow.waive();
        assertThat(ledger.charge(1).allowedRows()).isOne();
    }

    @Test
    void aStoreThatFailsAndComesBackRefillsNothing() {
        ledger.charge(1).settle(1, 0);
        shared.fails = true;
        ledger.charge(1).settle(1, 0);
        clock.advance(Duration.ofSeconds(20));
        ledger.charge(1).settle(1, 0);

        assertThatThrownBy(() -> ledger.charge(1)).hasMessageContaining("3 queries");
        assertThat(warnings).singleElement().asString().contains("The disk is full.", "this process's own");
        shared.fails = false;
        clock.advance(Duration.ofSeconds(20));
        assertThatThrownBy(() -> ledger.charge(1)).hasMessageContainingAll("3 queries", "refills in 20 s");
    }

    @Test
    void aStoreThatComesBackIsSharedAgain() {
        shared.fails = true;
        ledger.charge(1).settle(1, 0);
        shared.fails = false;
        clock.advance(Duration.ofSeconds(20));
        process().charge(100).settle(100, 0);

        assertThatThrownBy(() -> ledger.charge(1)).hasMessageContaining("100 rows");
    }

    @Test
    void aHashCountsAsItsFields() {
        Value hash = new Fields().put("a", 1).put("b", 2).build();
        Value.Obj body = new Fields().put("reply", hash).build();
        assertThat(BudgetLedger.rowsIn(new Answer.Data(body, 0, null, Answer.Extent.WHOLE, List.of(), List.of())))
                .isEqualTo(2);
    }

    private BudgetLedger process() {
        Log log = new Log() {
            @Override
            public void warn(String message) {
                warnings.add(message);
            }

            @Override
            public void debug(Supplier<String> message) {}
        };
        return new BudgetLedger(
                new FallbackBudgets(shared, new ProcessBudgets(), clock, log),
                clock,
                "",
                "live",
                new Budget(3, 100, 10, 1));
    }

    private static final class FailingBudgets implements Budgets {
        private final Budgets kept = new ProcessBudgets();
        boolean fails;

        @Override
        public List<Slot> slots(Account account, Instant now) {
            return working().slots(account, now);
        }

        @Override
        public Entry charge(Account account, Instant now, UnaryOperator<Spending> share) {
            return working().charge(account, now, share);
        }

        @Override
        public void forgive(Account account) {
            working().forgive(account);
        }

        private Budgets working() {
            if (fails) {
                throw Code.STATE_FAILED.refusal("The disk is full.");
            }
            return kept;
        }
    }
}
