package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.answer.ExportSink;
import dev.sluice.application.budget.BudgetLedger;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Exports;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.value.Json;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stage that reads a whole result into a file, within the budget or as far as a person allows. */
final class Exporting {
    /** As many rows as any budget or limit can name. */
    private static final int ALL = 1_000_000_000;

    private final RuleCheck rules;
    private final Ledgers ledgers;
    private final Approvals approvals;
    private final Execution execution;
    private final Exports exports;
    private final Json json;

    /**
     * What came of reading the result.
     *
     * @param cost the rows that a budget counts them as, which is more if they are very large
     * @param answer null if that is more than was allowed, and then there is no file
     */
    record Outcome(int rows, int cost, Answer.@Nullable Data answer) {
        int spentRows() {
            return answer == null ? 0 : cost;
        }

        Answer.Data answerOr(Supplier<Refusal> tooMany) {
            if (answer == null) {
                throw tooMany.get();
            }
            return answer;
        }
    }

    Exporting(OutboundPorts services, RuleCheck rules, Ledgers ledgers, Approvals approvals, Execution execution) {
        this.rules = rules;
        this.ledgers = ledgers;
        this.approvals = approvals;
        this.execution = execution;
        this.exports = services.exports();
        this.json = services.json();
    }

    /** A gate: the file would lie on the server's disk. */
    static void admit(Call call) {
        if (call.request.reading().export() != null && !call.caller.identity().isLocal()) {
            throw Code.BAD_ARGUMENT.refusal(
                    "export is not offered on a shared server, whose files you could not read. Page with cursor.");
        }
    }

    /** Rows that the budget does not cover are counted, and on production a person may then allow them. */
    Answer.Data export(Stage.Permitted call) {
        boolean mayAsk = call.connection().isProduction();
        BudgetLedger ledger = ledgers.of(call);
        ApprovedRows agreed = mayAsk ? approvals.redeem(call).orElse(null) : null;
        if (agreed == null) {
            // It holds all that is left, since large rows count as several.
            BudgetLedger.Charge charge = mayAsk ? ledger.chargeForExport(ALL) : ledger.charge(ALL);
            Outcome tried = charge.spend(rows -> within(call, rows), Outcome::spentRows);
            if (tried.answer() != null || !mayAsk) {
                return tried.answerOr(() -> pastBudget(charge.allowedRows()));
            }
            agreed = approvals.askForExport(call, tried, charge.allowedRows());
        }
        ledger.refillReserve();
        return underApproval(rules.renewed(call), agreed);
    }

    /** On production it reads on past what the budget has left, to tell a person how many rows there are. */
    private Outcome within(Stage.Permitted call, int budgetLeft) {
        int counted =
                call.connection().isProduction() ? call.wantedRows() : Math.min(call.wantedRows(), budgetLeft + 1);
        return run(
                call,
                new ExportSink.Bounds(budgetLeft, counted, call.connection().budget() != null));
    }

    /** The approval is spent, so outdated facts must not send the call back to its start. */
    private Answer.Data underApproval(Stage.Judged call, ApprovedRows agreed) {
        return KeptFacts.orFresh(call.call(), () -> asApproved(rules.permit(call), agreed));
    }

    private Answer.Data asApproved(Stage.Permitted call, ApprovedRows agreed) {
        int most = (int) agreed.counted();
        return run(call, new ExportSink.Bounds(most, Math.min(call.wantedRows(), most + 1), false))
                .answerOr(
                        () -> Code.ROWS_CHANGED.refusal(
                                "The result now has more rows than the person approved. Nothing was exported. Repeat the call to ask again."));
    }

    private Outcome run(Stage.Permitted call, ExportSink.Bounds bounds) {
        ExportFormat format = Objects.requireNonNull(call.request().reading().export());
        return call.database().read(store -> {
            try (ExportSink sink = new ExportSink(
                    bounds, call.plan(), call.connection(), json, () -> exports.start(call.connection(), format))) {
                call.request().notes().forEach(sink::note);
                execution.offerPseudonyms(call, sink);
                readAll(call, store, bounds.counted(), sink);
                return outcome(call, sink);
            }
        });
    }

    private static Refusal pastBudget(int left) {
        return Code.BUDGET_EXHAUSTED.refusal("The result is more than the " + left
                + " rows that the budget has left. Nothing was exported. Narrow it, or give a limit.");
    }

    private void readAll(Stage.Permitted call, Store store, int rows, ExportSink sink) {
        try {
            String position = null;
            do {
                store.read(execution.approveFrom(call, rows, position), sink);
                position = sink.endPage();
            } while (position != null);
        } catch (Refusal refusal) {
            throw refusal.code() == Code.CURSOR_STALE ? ExportSink.changedMeanwhile() : refusal;
        }
    }

    private static Outcome outcome(Stage.Permitted call, ExportSink sink) {
        int most = call.connection().limits().export().rows();
        if (sink.isFull() && sink.count() == call.wantedRows()) {
            if (!Objects.equals(call.request().reading().limit(), sink.count())) {
                throw Code.TOO_LARGE.refusal("The result has more than " + most + " rows, this connection's"
                        + " max_export_rows. Nothing was exported. Export it in parts, each a range of a key.");
            }
            sink.incomplete("limit stopped the export, and more follow. Leave it out to export all.");
        }
        if (!sink.isAllowed()) {
            return new Outcome(sink.count(), sink.cost(), null);
        }
        call.deadline().check();
        Answer.Data answer = sink.publish();
        call.call().exported = answer.body().get("path");
        return new Outcome(sink.count(), sink.cost(), answer);
    }
}
