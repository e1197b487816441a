package dev.sluice.application.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The journal's place in a write, and an undo's way through the pipeline. */
class UndoTest {
    private final Rig rig = new Rig();
    private final List<String> prompts = new ArrayList<>();

    @BeforeEach
    void approveEverything() {
        rig.store.undoes = true;
        rig.person = proposal -> {
            prompts.add(proposal.text().lines().toList().get(2));
            return Person.Decision.APPROVED;
        };
    }

    @Test
    void eachStepIsInTheJournalBeforeItsCommit() {
        String id = write();
        assertThat(rig.events).containsSubsequence("ask", "sync intent", "keep", "commit", "WRITTEN", "audit ok");
        rig.events.clear();

        assertThat(undo(id)).isEqualTo("ok");

        assertThat(rig.events)
                .containsSubsequence("ask", "sync intent", "keep", "UNDOING", "commit", "UNDONE", "WRITTEN");
        assertThat(rig.store.keys).containsExactly(1L, 2L, 3L);
        assertThat(rig.audited("permissions")).isEqualTo("['delete']");
    }

    @Test
    void aWriteWhoseJournalCannotBeKeptIsNotCommitted() {
        rig.journal.isFull = true;

        assertThat(rig.call(Tool.DB_WRITE_PROD, "DELETE FROM orders")).isEqualTo("state_failed");
        assertThat(rig.store.keys).hasSize(3);
    }

    @Test
    void aJournalThatFailsAfterTheCommitHidesNoSuccess() {
        rig.store.onCommit = () -> rig.journal.isFull = true;

        assertThat(rig.journal.entries.get(write()).state()).isEqualTo(JournalEntry.State.WRITING);
        assertThat(rig.warnings).hasSize(1);
    }

    @Test
    void aRefusedCommitLeavesTheJournalAsItWas() {
        String id = write();
        failCommit(Code.DATABASE_ERROR);

        assertThat(undo(id)).startsWith("database_error").doesNotContain("hunter");

        assertThat(rig.journal.entries.values())
                .extracting(JournalEntry::state)
                .containsExactly(JournalEntry.State.WRITTEN);
    }

    @Test
    void anInterruptedUndoHoldsItsIdUntilNoCallCanStillBeRunning() {
        String id = write();
        failCommit(Code.OUTCOME_UNKNOWN);
        assertThat(undo(id)).contains("If it was applied, its undo id is");
        rig.store.onCommit = () -> {};

        assertThat(undo(id)).startsWith("outcome_unknown").contains("Repeat it in");
        rig.clock.advance(Duration.ofMinutes(5));
        rig.store.keys.add(1L);
        assertThat(undo(id)).startsWith("outcome_unknown").contains("may have been applied");
        rig.store.keys.clear();
        assertThat(undo(id)).isEqualTo("ok");
    }

    @Test
    void anIdThatAnotherCallClaimsFirstRestoresNothing() {
        String id = write();
        rig.store.onWork = () ->
                rig.journal.entries.compute(id, (_, entry) -> entry.in(JournalEntry.State.UNDOING, rig.clock.now()));

        assertThat(undo(id)).contains("another call has taken up");
        assertThat(rig.store.keys).isEmpty();
        assertThat(rig.journal.entries).containsOnlyKeys(id);
    }

    @Test
    void anIdThatCannotServeSaysWhy() {
        String id = write();

        assertThat(undo("u0000000000000000")).contains("no write with that id");
        assertThat(answer(Tool.DB_WRITE, null, id)).contains("another database");
        assertThat(answer(Tool.DB_WRITE_PROD, "DELETE FROM orders", id)).contains("in place of query");
        rig.clock.advance(Duration.ofDays(2));
        assertThat(undoWithDays(id, 0)).contains("Undo is off");
        assertThat(undoWithDays(id, 2)).contains("expired at 2030-01-05");
        rig.clock.advance(Duration.ofDays(5));
        assertThat(undoWithDays(id, 30)).contains("expired at 2030-01-10");
    }

    @Test
    void anUndoNeedsWhatItsWriteNeeded() {
        String id = write();
        rig.access = Set.of(Permission.READ, Permission.INSERT);
        rig.restart();

        assertThat(undo(id)).startsWith("permission_denied").contains("needs delete");
    }

    @Test
    void aPersonWhoWasPromisedAnUndoIsAskedAgainIfThereIsNone() {
        rig.store.obstacle = "A row is too large.";

        assertThat(rig.call(Tool.DB_WRITE_PROD, "DELETE FROM orders")).isEqualTo("ok");

        assertThat(prompts)
                .containsExactly(
                        "Every effect was counted. It can be undone for 7 days.",
                        "Every effect was counted. It cannot be undone: A row is too large.");
        assertThat(rig.events).containsOnlyOnce("commit").containsSubsequence("ask", "ask", "commit");
    }

    @Test
    void noUndoIsPromisedWhereItIsOff() {
        rig.writes = new WritePolicy(100, WritePolicy.Approval.SLUICE, false, 0);

        assertThat(rig.call(Tool.DB_WRITE_PROD, "DELETE FROM orders")).isEqualTo("ok");

        assertThat(prompts).containsExactly("Every effect was counted. It cannot be undone: undo_days is 0.");
        assertThat(rig.journal.entries).isEmpty();
    }

    private void failCommit(Code code) {
        rig.store.onCommit = () -> {
            throw code.refusal("It objects to hunter2.");
        };
    }

    private String write() {
        Answer.Data answer = (Answer.Data) rig.answer(Request.of(Tool.DB_WRITE_PROD, null, "DELETE FROM orders"));
        return ((Value.Text) answer.body().get("undo")).text();
    }

    private String undoWithDays(String id, int days) {
        rig.writes = new WritePolicy(100, WritePolicy.Approval.SLUICE, false, days);
        rig.restart();
        return undo(id);
    }

    private String undo(String id) {
        return answer(Tool.DB_WRITE_PROD, null, id);
    }

    private String answer(Tool tool, String query, String id) {
        Request request = Request.of(tool, null, query).with(new Request.Writing(false, id, null));
        return rig.answer(request) instanceof Answer.Failure(Code code, String message)
                ? code.label() + ": " + message
                : "ok";
    }
}
