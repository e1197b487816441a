package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.Caller;
import dev.sluice.application.port.Log;
import dev.sluice.application.port.Proposal;
import dev.sluice.application.port.Timekeeper;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.rule.Action;
import dev.sluice.domain.rule.Rule;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The one path that every call takes, whatever its tool and engine. */
public final class Pipeline {
    private final Databases databases;
    private final List<Rule> rules;
    private final Timekeeper time;
    private final Log log;
    private final Auditor auditor;
    private final Failures failures;
    private final Approvals approvals;
    private final Execution execution;

    public Pipeline(Databases databases, List<Rule> rules, Services services) {
        this.databases = databases;
        this.rules = List.copyOf(rules);
        this.time = services.time();
        this.log = services.log();
        this.auditor = new Auditor(services.trail(), time);
        this.failures = new Failures(log);
        this.approvals = new Approvals(services.tickets(), services.json());
        this.execution = new Execution(services.json());
    }

    public Databases databases() {
        return databases;
    }

    /** Answers a call. It never throws, and every exit is audited. */
    public Answer answer(Request request, Caller caller) {
        return audited(new Call(request, caller), this::run);
    }

    /** Answers, and audits, a call whose arguments could not be read. */
    public Answer refuse(Tool tool, Refusal refusal, Caller caller) {
        return audited(new Call(Request.of(tool, null, null), caller), _ -> {
            throw refusal;
        });
    }

    /** The whole sequence. Each stage adds what it learns to the call, or ends it with a {@link Refusal}. */
    private Answer run(Call call) {
        if (call.request.tool() == Tool.DB_LIST) {
            return Listing.of(databases.all(), time.nanos());
        }
        admit(call);
        if (call.request.tool() == Tool.DB_SCHEMA) {
            return execution.describe(call);
        }
        judge(call);
        applyRules(call);
        if (call.needsApproval()) {
            awaitApproval(call);
            applyRules(call);
        }
        return withinBudget(call, !call.changesProduction(), rows -> {
            Approved approved = execution.permit(call, rows, call.request.dryRun());
            if (call.changesData()) {
                auditor.intent(call);
            }
            return execution.run(call, approved);
        });
    }

    /** May this tool reach this connection? */
    private void admit(Call call) {
        call.database = databases.named(call.request.tool(), call.request.connection());
        Databases.admit(call.request, call.connection());
        call.startClock(time, call.caller.arrivedNanos());
    }

    /** What does the request need? */
    private static void judge(Call call) {
        Request request = call.request;
        String query = request.query();
        if (query == null && (request.target() == null || request.tool().writes())) {
            throw Code.BAD_ARGUMENT.refusal(
                    request.tool().writes() ? "query is required." : "Give a query, or a target to page through.");
        }
        if (query != null && query.length() > Limits.MAX_STATEMENT_CHARS) {
            throw Code.TOO_LARGE.refusal("The query is longer than 1 MiB. Split it up.");
        }
        call.operation = call.database().guard().judge(request);
    }

    /** Does the connection allow that, as its tables and the time are now? */
    private void applyRules(Call call) {
        call.facts = execution.facts(call);
        Action action =
                new Action(call.request, call.connection(), call.schema(), call.operation(), call.facts, time.now());
        for (Rule rule : rules) {
            Optional<Refusal> objection = rule.objection(action);
            if (objection.isPresent()) {
                throw objection.get();
            }
        }
        call.plan = call.operation().maskPlan(call.connection().masking(), call.facts);
    }

    /** Does a person agree, having seen a dry run? They may take minutes, so the call's time then starts again. */
    private void awaitApproval(Call call) {
        Proposal shown = approvals.redeem(call).orElseGet(() -> {
            Answer.Data dryRun =
                    withinBudget(call, true, rows -> execution.run(call, execution.permit(call, rows, true)));
            Proposal approved = approvals.ask(call, new Approvals.Rehearsal(call.affected, dryRun.notes()));
            Objects.requireNonNull(call.charge).waive();
            return approved;
        });
        call.approvedRows = shown.affected();
        call.startClock(time, time.nanos());
    }

    /** Tells the work how many rows it may return. Only a write that a person approved is not charged. */
    private Answer.Data withinBudget(Call call, boolean charged, IntFunction<Answer.Data> work) {
        if (!charged) {
            return work.apply(call.wantedRows());
        }
        long start = time.nanos();
        Ledger.Charge charge = call.database().ledger().charge(start, call.wantedRows());
        call.charge = charge;
        int returned = 0;
        try {
            Answer.Data data = work.apply(charge.allowedRows());
            returned = Ledger.rowsIn(data);
            return data;
        } finally {
            charge.settle(returned, time.nanos() - start);
        }
    }

    private Answer audited(Call call, Function<Call, Answer> work) {
        Answer answer = attempt(call, work);
        auditor.outcome(call, answer);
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
