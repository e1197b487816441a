package dev.sluice.application.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.name.Glob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A production write, from its preview to a person's decision and on. */
class ApprovalTest {
    private static final String DELETE = "DELETE FROM orders";

    private final Rig rig = new Rig();

    @Test
    void nothingButAPreviewRunsBeforeThePersonAgrees() {
        rig.person = proposal -> {
            assertThat(proposal.text()).contains("PRODUCTION live", "delete 3 rows from orders");
            return Person.Decision.APPROVED;
        };

        assertThat(write()).isEqualTo("ok");
        assertThat(rig.events)
                .containsExactly("catalog", "preview", "ask", "catalog", "sync intent", "write", "audit ok");
        assertThat(rig.audited("approval")).isEqualTo("{decision:'approved',by:'ann',route:'form'}");
    }

    @ParameterizedTest
    @CsvSource({"DECLINED, declined", "PENDING, pending", "UNANSWERED, pending"})
    void anythingElseChangesNothing(Person.Decision decision, String audited) {
        rig.person = _ -> decision;

        assertThat(write()).isEqualTo("approval_required");
        assertThat(rig.events).containsExactly("catalog", "preview", "ask", "audit refused");
        assertThat(rig.audited("approval")).startsWith("{decision:'" + audited + "'");
    }

    @ParameterizedTest
    @CsvSource({"4, ok, 0", "5, permission_denied, 3"})
    void rulesRunAgainOnceThePersonHasAgreed(int minutesTaken, String code, int rowsLeft) {
        Instant closing = SetClock.START.plus(Duration.ofMinutes(5));
        rig.rules.add(call -> Optional.of(Code.PERMISSION_DENIED.refusal("Too late."))
                .filter(_ -> !call.now().isBefore(closing)));
        approveAfter(() -> rig.clock.advance(Duration.ofMinutes(minutesTaken)));

        assertThat(write()).isEqualTo(code);
        assertThat(rig.store.keys).hasSize(rowsLeft);
        assertThat(rig.audited("approval")).contains("approved");
    }

    @Test
    void factsAreFetchedAgainToo() {
        rig.tables = new TableRules(List.of(), List.of(new Glob("orders")), List.of(), true);
        rig.person = _ -> Person.Decision.APPROVED;

        assertThat(write()).isEqualTo("ok");
        assertThat(rig.events).startsWith("catalog", "preview", "ask", "catalog", "sync intent");
    }

    @Test
    void anApprovalCoversOnlyTheRowsThatWereShown() {
        approveAfter(() -> rig.store.keys.set(0, 9L));

        assertThat(write()).isEqualTo("rows_changed");
        assertThat(rig.store.keys).containsExactly(9L, 2L, 3L);
        assertThat(rig.audited("code")).isEqualTo("'rows_changed'");
    }

    @Test
    void nobodyIsAskedAboutAWritePastTheCap() {
        rig.writes = new WritePolicy(2, WritePolicy.Approval.SLUICE, false, 7);

        assertThat(write()).isEqualTo("too_many_affected");
        assertThat(rig.events).containsExactly("catalog", "preview", "audit refused");
    }

    @Test
    void nobodyIsAskedAboutAWriteThatTouchesNothing() {
        rig.store.keys.clear();

        assertThat(write()).isEqualTo("ok");
        assertThat(rig.events).containsExactly("catalog", "preview", "audit ok");
    }

    @Test
    void aTicketServesOnceAndOnlyItsOwnCall() {
        assertThat(write()).isEqualTo("approval_required");
        rig.verdicts.add(new TicketDecision("t1", rig.tickets.get("t1"), true, "bob", ""));

        assertThat(rig.call(Tool.DB_WRITE_PROD, DELETE + " WHERE true")).isEqualTo("approval_required");
        assertThat(write()).isEqualTo("ok");
        assertThat(rig.audited("approval")).isEqualTo("{decision:'approved',by:'bob',route:'terminal',ticket:'t1'}");
        rig.store.keys.addAll(List.of(1L, 2L, 3L));
        assertThat(write()).isEqualTo("approval_required");
    }

    @Test
    void afterADeclineInTheTerminalNobodyIsAskedAgain() {
        write();
        rig.verdicts.add(new TicketDecision("t1", rig.tickets.get("t1"), false, "bob", ""));
        rig.events.clear();

        assertThat(write()).isEqualTo("approval_required");
        assertThat(rig.events).containsExactly("catalog", "audit refused");
    }

    @Test
    void onlyAPreviewThatNobodyApprovesCostsBudget() {
        rig.budget = new Budget(1, 100, 100, 60);
        rig.person = _ -> Person.Decision.APPROVED;
        assertThat(write()).isEqualTo("ok");

        rig.store.keys.add(1L);
        rig.person = _ -> Person.Decision.DECLINED;
        assertThat(write()).isEqualTo("approval_required");
        assertThat(rig.call(Tool.DB_QUERY_PROD, "SELECT * FROM orders")).isEqualTo("budget_exhausted");
    }

    @Test
    void aSpentBudgetDoesNotStopAnApprovalAndEachApprovalRefillsTheReserve() {
        rig.budget = new Budget(1, 100, 100, 60);
        rig.call(Tool.DB_QUERY_PROD, "SELECT * FROM orders");
        for (int preview = 0; preview < 20; preview++) {
            assertThat(write()).isEqualTo("approval_required");
        }
        assertThat(write()).isEqualTo("budget_exhausted");

        rig.verdicts.add(new TicketDecision("t1", rig.tickets.get("t1"), true, "ada", ""));
        assertThat(write()).isEqualTo("ok");

        rig.store.keys.add(1L);
        rig.person = _ -> Person.Decision.APPROVED;
        assertThat(write()).isEqualTo("ok");
        assertThat(rig.call(Tool.DB_QUERY_PROD, "SELECT * FROM orders")).isEqualTo("budget_exhausted");
    }

    @Test
    void whereTheClientAsksSluiceDoesNot() {
        rig.writes = new WritePolicy(100, WritePolicy.Approval.CLIENT, false, 7);

        assertThat(write()).isEqualTo("ok");
        assertThat(rig.events).containsExactly("catalog", "sync intent", "write", "audit ok");
        assertThat(rig.audited("approval")).contains("delegated");
    }

    @Test
    void aDryRunOnlyReadsProductionAndIsRolledBackElsewhere() {
        dryRun(Tool.DB_WRITE_PROD);
        dryRun(Tool.DB_WRITE);

        assertThat(rig.events)
                .containsExactly(
                        "catalog",
                        "preview",
                        "audit ok",
                        "catalog",
                        "preview",
                        "sync intent",
                        "write and roll back",
                        "audit ok");
    }

    private void approveAfter(Runnable meanwhile) {
        rig.person = _ -> {
            meanwhile.run();
            return Person.Decision.APPROVED;
        };
    }

    private String write() {
        return rig.call(Tool.DB_WRITE_PROD, DELETE);
    }

    private void dryRun(Tool tool) {
        rig.answer(Request.of(tool, null, DELETE).with(new Request.Writing(true, null, null)));
    }
}
