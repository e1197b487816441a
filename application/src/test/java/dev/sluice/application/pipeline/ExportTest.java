package dev.sluice.application.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.ExportLimits;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExportTest {
    private final Rig rig = new Rig();

    @BeforeEach
    void fillTable() {
        addRows(27);
    }

    @AfterEach
    void noDraftStaysOpen() {
        assertThat(rig.exports.open).isZero();
    }

    @Test
    void theFileHasEveryRowMaskedAndTheAnswerOnlyItsStart() {
        Answer.Data answer = (Answer.Data) export(Tool.DB_QUERY_PROD, null);

        assertThat(rig.exports.published.getFirst())
                .hasSize(30)
                .endsWith(new Value.Arr(List.of(Value.of(30), Value.of("***"))));
        assertThat(new Rig.PlainJson().write(answer.body()))
                .isEqualTo("{path:'/exports/1',count:30,bytes:30,columns:['id','password'],"
                        + "rows:[[1,'***'],[2,'***'],[3,'***'],[4,'***'],[5,'***']],masked:['password']}");
        assertThat(List.of(rig.audited("export"), rig.audited("file"), rig.audited("rows"), rig.audited("truncated")))
                .containsExactly("'csv'", "'/exports/1'", "30", "false");
        assertThat(budgetLeft()).isEqualTo("199 queries, 19970 rows");
    }

    @Test
    void pastMaxExportRowsThereIsNoFileUnlessLimitAskedForAPart() {
        rig.limits = new Limits(100, 1_000, 16_000, 500, 15_000, 5_000, 4, new ExportLimits(29, 1, 1_000));

        assertThat(Rig.code(export(Tool.DB_QUERY, null))).isEqualTo("too_large");
        assertThat(Rig.code(export(Tool.DB_QUERY, 500))).isEqualTo("too_large");
        assertThat(rig.exports.published).isEmpty();
        assertThat(((Answer.Data) export(Tool.DB_QUERY, 7)).extent()).isEqualTo(Answer.Extent.PARTIAL);
        assertThat(rig.exports.published.getFirst()).hasSize(7);
    }

    @Test
    void aRefusalSpendsAQueryAndNoRows() {
        rig.budget = new Budget(200, 29, 300, 60);

        assertThat(((Answer.Failure) export(Tool.DB_QUERY_PROD, null)).message())
                .startsWith("Nothing was exported: no person has approved this export (it has 30 rows");
        assertThat(budgetLeft()).isEqualTo("199 queries, 29 rows");
        assertThat(Rig.code(export(Tool.DB_QUERY, null))).isEqualTo("budget_exhausted");
        assertThat(rig.exports.published).isEmpty();
    }

    @Test
    void aPersonIsAskedEvenWhenNoRowIsLeft() {
        rig.budget = new Budget(200, 30, 300, 60);
        List<String> prompts = new ArrayList<>();
        rig.person = proposal -> {
            prompts.add(proposal.text());
            return Person.Decision.APPROVED;
        };

        export(Tool.DB_QUERY_PROD, null);
        export(Tool.DB_QUERY_PROD, null);

        assertThat(rig.exports.published).hasSize(2).allMatch(file -> file.size() == 30);
        assertThat(prompts).containsExactly("""
                PRODUCTION live (list): export 30 rows to a file, where the budget has 0 left.
                  | SELECT * FROM orders
                The agent can read the file. Masks apply. If rows are added meanwhile, it may have up to 33.""");
    }

    @Test
    void anApprovalCoversOneExportOfNoMoreRowsThanWereShown() {
        rig.budget = new Budget(200, 10, 300, 60);
        export(Tool.DB_QUERY_PROD, null);
        TicketDecision yes = new TicketDecision("t1", rig.tickets.get("t1"), true, "bob", "");

        rig.verdicts.add(yes);
        assertThat(Rig.code(export(Tool.DB_QUERY_PROD, 20))).isEqualTo("approval_required");
        addRows(3);
        assertThat(Rig.code(export(Tool.DB_QUERY_PROD, null))).isEqualTo("ok");
        assertThat(Rig.code(export(Tool.DB_QUERY_PROD, null))).isEqualTo("approval_required");

        rig.verdicts.add(yes);
        addRows(1);
        assertThat(Rig.code(export(Tool.DB_QUERY_PROD, null))).isEqualTo("rows_changed");
        assertThat(rig.exports.published).hasSize(1);
    }

    @Test
    void aLostConnectionStartsTheFileAgain() {
        rig.store.onWork = () -> {
            rig.store.onWork = () -> {};
            throw new ConnectionLost();
        };

        export(Tool.DB_QUERY, null);

        assertThat(rig.exports.published).singleElement().matches(file -> file.size() == 30);
    }

    private void addRows(int count) {
        LongStream.range(0, count).forEach(_ -> rig.store.keys.add(rig.store.keys.size() + 1L));
    }

    private Answer export(Tool tool, Integer limit) {
        return rig.answer(Request.of(tool, null, "SELECT * FROM orders")
                .with(new Request.Reading(limit, null, false, ExportFormat.CSV)));
    }

    private String budgetLeft() {
        Answer.Data list = (Answer.Data) rig.answer(Request.of(Tool.DB_LIST, null, null));
        Value left = Trees.at(Trees.items(list.body(), "connections").getLast(), "budget_left");
        return Trees.text(left, "queries") + " queries, " + Trees.text(left, "rows") + " rows";
    }
}
