package dev.sluice.application.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.identity.People;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a call of a shared server's person differs from one on their own machine. */
class SharedCallsTest {
    private static final String READ = "SELECT id FROM orders";
    private static final String DELETE = "DELETE FROM orders";

    private final Rig rig = new Rig();

    @BeforeEach
    void openToTwo() {
        rig.audience = new Audience(People.of(List.of("ana", "ben"), Identity.Source.TOKEN), People.NOBODY);
        signIn("ana");
    }

    @ParameterizedTest
    @EnumSource
    void theClientsWordCountsForNothing(WritePolicy.Approval approval) {
        rig.writes = new WritePolicy(100, approval, false, 7);
        rig.person = _ -> Person.Decision.APPROVED;

        assertThat(rig.call(Tool.DB_WRITE_PROD, DELETE)).isEqualTo("approval_required");
        assertThat(rig.events).containsExactly("catalog", "preview", "audit refused");
        assertThat(rig.posted)
                .containsExactly(
                        "A write by token:ana on live waits for approval: https://sluice.example/approvals/t1");
    }

    @Test
    void anApprovalIsVoidForAnotherPersonAndUnderOtherApprovers() {
        rig.call(Tool.DB_WRITE_PROD, DELETE);
        rig.verdicts.add(new TicketDecision("t1", rig.tickets.get("t1"), true, "token:ana", ""));
        Audience before = rig.audience;

        signIn("ben");
        assertThat(rig.call(Tool.DB_WRITE_PROD, DELETE)).isEqualTo("approval_required");
        signIn("ana");
        rig.audience = new Audience(before.who(), People.of(List.of("ben"), Identity.Source.TOKEN));
        rig.restart();
        assertThat(rig.call(Tool.DB_WRITE_PROD, DELETE)).isEqualTo("approval_required");
        rig.audience = before;
        rig.restart();
        assertThat(rig.call(Tool.DB_WRITE_PROD, DELETE)).isEqualTo("ok");
    }

    @Test
    void aReadForAClosedDefaultGoesToNoOtherConnection() {
        Databases seen = new Databases(
                        List.of(rig.database("copy", Env.DEV)), "main", List.of(), Map.of("main", "it has moved."))
                .seenBy(rig.identity);

        assertThatThrownBy(() -> seen.named(Tool.DB_QUERY, null))
                .hasMessage("connection is required. db_query takes: copy.");
        assertThat(seen.named(Tool.DB_QUERY, "copy").spec().name()).isEqualTo("copy");
    }

    @Test
    void eachHasABudgetOfTheirOwn() {
        rig.budget = new Budget(1, 100, 100, 60);

        assertThat(rig.call(Tool.DB_QUERY_PROD, READ)).isEqualTo("ok");
        assertThat(rig.call(Tool.DB_QUERY_PROD, READ)).isEqualTo("budget_exhausted");
        signIn("ben");
        assertThat(rig.call(Tool.DB_QUERY_PROD, READ)).isEqualTo("ok");
        assertThat(rig.audited("user")).isEqualTo("'token:ben'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ana", "local:ana", ""})
    void whatWasDoneOverStdioIsNotTheirsWhateverTheProviderCallsThem(String name) {
        People.Entry entry = new People.Entry(name, Identity.Source.PROVIDER, false, name);
        rig.audience = new Audience(new People(List.of(entry)), People.NOBODY);
        rig.budget = new Budget(2, 100, 100, 60);
        rig.store.undoes = true;
        rig.identity = Identity.local("ana");
        assertThat(rig.call(Tool.DB_WRITE, DELETE)).isEqualTo("ok");
        rig.store.keys.add(9L);
        rig.call(Tool.DB_WRITE_PROD, DELETE);
        rig.verdicts.add(new TicketDecision("t1", rig.tickets.get("t1"), true, "ana", ""));
        rig.call(Tool.DB_QUERY_PROD, READ);
        assertThat(rig.call(Tool.DB_QUERY_PROD, READ)).isEqualTo("budget_exhausted");
        assertThat(rig.audit.getLast().get("user")).isNull();
        String id = rig.journal.entries.keySet().iterator().next();
        Request undo = Request.of(Tool.DB_WRITE, null, null).with(new Request.Writing(false, id, null));

        rig.identity = new Identity(name, Set.of(), Identity.Source.PROVIDER);
        assertThat(rig.answer(undo).toString()).contains("The journal has no write with that id");
        assertThat(rig.call(Tool.DB_QUERY_PROD, READ)).isEqualTo("ok");
        assertThat(rig.call(Tool.DB_WRITE_PROD, DELETE)).isEqualTo("approval_required");

        rig.identity = Identity.local("ana");
        rig.store.keys.clear();
        assertThat(Rig.code(rig.answer(undo))).isEqualTo("ok");
    }

    @Test
    void noProductionDataLeavesUnrecorded() {
        rig.diskIsFull = true;

        assertThat(rig.call(Tool.DB_QUERY_PROD, READ)).isEqualTo("audit_failed");
        assertThat(rig.call(Tool.DB_QUERY, READ)).isEqualTo("ok");
    }

    @Test
    void someoneWhoIsNotListedReachesNothing() {
        signIn("eve");

        assertThat(rig.call(Tool.DB_QUERY, READ)).isEqualTo("permission_denied");
        assertThat(rig.events).containsExactly("audit refused");
    }

    private void signIn(String name) {
        rig.identity = new Identity(name, Set.of(), Identity.Source.TOKEN);
    }
}
