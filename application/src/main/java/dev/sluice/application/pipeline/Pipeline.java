package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.budget.BudgetLedger;
import dev.sluice.application.pipeline.Stage.Admitted;
import dev.sluice.application.pipeline.Stage.Permitted;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.Connections;
import dev.sluice.application.port.in.ToolCalls;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.rule.Rule;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one path that every call takes, whatever its tool and engine. */
public final class Pipeline implements ToolCalls {
    private final Databases databases;
    private final RuleCheck rules;
    private final Ledgers ledgers;
    private final Timekeeper time;
    private final Log log;
    private final Auditor auditor;
    private final FailureWording failures;
    private final Approvals approvals;
    private final Execution execution;
    private final Exporting exporting;
    private final Paging paging;
    private final UndoLookup undos;

    public Pipeline(Databases databases, List<Rule> rules, OutboundPorts services) {
        this.databases = databases;
        this.ledgers = new Ledgers(services.budgets(), services.time());
        this.time = services.time();
        this.log = services.log();
        this.rules = new RuleCheck(rules, time, services.json());
        this.auditor = new Auditor(services.trail(), time);
        this.failures = new FailureWording(log);
        this.approvals = new Approvals(services);
        this.execution = new Execution(services, this.rules);
        this.exporting = new Exporting(services, this.rules, ledgers, approvals, execution);
        this.undos = new UndoLookup(services);
        this.paging = new Paging(services.json());
    }

    @Override
    public Connections connections() {
        return databases;
    }

    @Override
    public Answer answer(Request request, Caller caller) {
        return audited(new Call(request, caller), this::run);
    }

    @Override
    public Answer refuse(Tool tool, Refusal refusal, Caller caller) {
        return audited(new Call(Request.of(tool, null, null), caller), _ -> {
            throw refusal;
        });
    }

    /** The whole sequence. Each step gives the next {@link Stage}, or ends the call with a {@link Refusal}. */
    private Answer run(Call call) {
        if (call.request.tool() == Tool.DB_LIST) {
            return list(call);
        }
        Admitted admitted = admit(call);
        if (call.request.tool() == Tool.DB_SCHEMA) {
            rules.permitLooking(admitted);
            return call.request.survey().compare() == null ? execution.describe(admitted) : compare(admitted);
        }
        if (call.request.tool() == Tool.DB_HEALTH) {
            rules.permitLooking(admitted);
            return execution.checkHealth(admitted);
        }
        return Judgement.underSessionModes(admitted, () -> KeptFacts.orFresh(call, () -> runStatement(admitted)));
    }

    private Answer list(Call call) {
        Databases seen = seen(call);
        return ConnectionList.of(
                seen.all(),
                database -> rules.permitLooking(start(call, database)),
                database -> ledgers.of(call.caller.identity(), database),
                Stream.concat(call.request.notes().stream(), seen.closures().stream())
                        .toList());
    }

    /** The second connection passes all that the first has. */
    private Answer compare(Admitted first) {
        Call call = first.call();
        Admitted second = start(call, seen(call).comparedWith(first.connection(), call.request));
        Databases.admit(call.request, second.connection());
        rules.permitLooking(second);
        return execution.compare(first, second);
    }

    private Answer runStatement(Admitted admitted) {
        String undo = admitted.request().writing().undo();
        Permitted call = KeptFacts.refusingOnlyOnFresh(
                admitted.call(),
                () -> rules.permit(
                        undo == null ? paging.orderByKey(Judgement.judge(admitted)) : undos.judge(admitted, undo)));
        Judgement.confirmFirstGuess(call);
        if (call.request().reading().export() != null) {
            return exporting.export(call);
        }
        if (call.request().writing().dryRun()) {
            return withinBudget(call, rows -> dryRun(call, rows));
        }
        if (!call.changesProduction() && !mayEndProductionSession(call)) {
            return withinBudget(call, rows -> execute(call, rows, null));
        }
        if (call.changesProduction()
                && call.connection().writes().approval() == WritePolicy.Approval.CLIENT
                && call.call().caller.identity().isLocal()) {
            approvals.leaveToClient(call);
            return execute(call, call.wantedRows(), null);
        }
        try {
            return executeAsShown(call, approvals.redeem(call).or(() -> askPerson(call, null)));
        } catch (UndoPromiseBroken broken) {
            // What they approved could be undone, so this is another question.
            call.call().writeSent = false;
            Permitted again = rules.permitAgain(call);
            return executeAsShown(again, askPerson(again, broken.why()));
        }
    }

    private Answer executeAsShown(Permitted call, Optional<ApprovedRows> shown) {
        if (shown.isEmpty()) {
            return execution.nothingToChange(call);
        }
        ledgers.of(call).refillReserve();
        Permitted again = rules.permitAgain(call);
        return execute(again, again.wantedRows(), shown.get());
    }

    /** May this tool reach this connection? */
    private Admitted admit(Call call) {
        Database database = seen(call).of(call.request);
        call.database = database;
        Databases.admit(call.request, database.spec());
        Exporting.admit(call);
        return call.reach(start(call, database));
    }

    private Databases seen(Call call) {
        return databases.seenBy(call.caller.identity());
    }

    private Admitted start(Call call, Database database) {
        return Admitted.timedFrom(call.caller.arrivedNanos(), call, database, time);
    }

    /** A server may be shared with production, and some sessions do not show which database they work in. */
    private boolean mayEndProductionSession(Permitted call) {
        if (!call.operation().needs().has(RequiredAccess.Flag.ENDS_SESSION)) {
            return false;
        }
        SessionEnding ending = execution.preview(call, 0).preview().ending;
        return ending == null || ending.mayBeProductions();
    }

    /** Production is only read, as are an undo and maintenance. Any other write then runs and is rolled back. */
    private Answer.Data dryRun(Permitted call, int rows) {
        PreviewReport report = execution.preview(call, rows);
        if (call.connection().isProduction()
                || call.operation() instanceof Undo
                || call.operation().needs().permissions().contains(Permission.MAINTAIN)
                || !call.database().use(Store::rollsBack)) {
            return execution.previewAlone(call, rows, report);
        }
        Approved approved = execution.approve(call, rows, null);
        auditor.intent(call.call());
        return execution.write(call, approved, report);
    }

    /**
     * Shows a person what the write would do, and refuses unless they agree. Only a refusal costs budget.
     *
     * @param noUndo why it cannot be undone, if running it has shown that
     * @return what they agreed to; empty if there is nothing to ask, because the write is known to touch nothing
     */
    private Optional<ApprovedRows> askPerson(Permitted call, Preview.@Nullable Remark noUndo) {
        BudgetLedger.Charge charge = ledgers.of(call).chargeForApproval(call.wantedRows());
        PreviewReport report = charge.spend(
                rows -> execution.preview(call, rows), found -> found.sample().size());
        if (report.preview().touchesNothing()) {
            return Optional.empty();
        }
        Journaling.whyOff(call).ifPresent(why -> report.preview().cannotUndo(null, why));
        if (noUndo != null) {
            report.preview().cannotUndo(noUndo.table(), noUndo.text());
        }
        ApprovedRows shown = approvals.ask(call, report);
        charge.waive();
        return Optional.of(shown);
    }

    private Answer.Data execute(Permitted call, int rows, @Nullable ApprovedRows shown) {
        Approved approved = execution.approve(call, rows, shown);
        if (!call.request().tool().writes()) {
            return execution.read(call, approved);
        }
        auditor.intent(call.call());
        return execution.write(call, approved, null);
    }

    private Answer.Data withinBudget(Permitted call, IntFunction<Answer.Data> work) {
        BudgetLedger.Charge charge = ledgers.of(call).charge(call.wantedRows());
        return charge.spend(work, data -> BudgetLedger.rowsIn(data) + BudgetLedger.sampledIn(data));
    }

    private Answer audited(Call call, Function<Call, Answer> work) {
        Answer answer = auditor.outcome(call, attempt(call, work));
        log.debug(() -> "Call " + call.id + " to " + call.request.tool().label() + ": "
                + (answer instanceof Answer.Failure failure ? failure.code().label() : "ok"));
        return answer;
    }

    private Answer attempt(Call call, Function<Call, Answer> work) {
        try {
            try {
                return work.apply(call);
            } catch (Refusal refusal) {
                return failures.of(call, refusal);
            }
        } catch (RuntimeException | VirtualMachineError | LinkageError fault) {
            return failures.ofFault(call, fault);
        }
    }
}
