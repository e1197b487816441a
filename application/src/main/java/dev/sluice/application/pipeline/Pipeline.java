package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.Caller;
import dev.sluice.application.port.Deadline;
import dev.sluice.application.port.Log;
import dev.sluice.application.port.Proposal;
import dev.sluice.application.port.Timekeeper;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Facts;
import dev.sluice.domain.guard.Operation;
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
        this.failures = new Failures(services);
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

    private Answer run(Call call) {
        Request request = call.request;
        if (request.tool() == Tool.DB_LIST) {
            return Listing.of(databases.all(), time.nanos());
        }
        call.database = databases.named(request.tool(), request.connection());
        Databases.admit(request, call.connection());
        Deadline deadline = deadline(call, call.caller.arrivedNanos());
        if (request.tool() == Tool.DB_SCHEMA) {
            return execution.describe(call, deadline);
        }
        Operation operation = judge(call);
        Facts facts = check(call, operation, deadline);
        if (!request.tool().writes() || request.dryRun()) {
            return spending(call, rows -> execution.run(call, approve(call, facts, rows, deadline)));
        }
        if (!call.connection().isProduction()) {
            return spending(call, rows -> write(call, approve(call, facts, rows, deadline)));
        }
        return writeWithConsent(call, facts, deadline);
    }

    private static Operation judge(Call call) {
        Request request = call.request;
        String query = request.query();
        if (query == null && (request.target() == null || request.tool().writes())) {
            throw Code.BAD_ARGUMENT.refusal(
                    request.tool().writes() ? "query is required." : "Give a query, or a target to page through.");
        }
        if (query != null && query.length() > Limits.MAX_STATEMENT_CHARS) {
            throw Code.TOO_LARGE.refusal("The query is longer than 1 MiB. Split it up.");
        }
        Operation operation = call.database().guard().judge(request);
        call.operation = operation;
        return operation;
    }

    /** Fetches the catalog facts that rules and masking need, if any, and applies both. */
    private Facts check(Call call, Operation operation, Deadline deadline) {
        Facts facts = execution.facts(call, operation, deadline);
        Action action = new Action(call.request, call.connection(), call.schema(), operation, facts, time.now());
        for (Rule rule : rules) {
            Optional<Refusal> objection = rule.objection(action);
            if (objection.isPresent()) {
                throw objection.get();
            }
        }
        call.plan = operation.maskPlan(call.connection().masking(), facts);
        return facts;
    }

    /** Runs work under the budget, which may allow fewer rows than were asked for. */
    private Answer.Data spending(Call call, IntFunction<Answer.Data> work) {
        long start = time.nanos();
        Ledger.Charge charge = call.database().ledger().charge(start, call.wantedRows());
        call.charge = charge;
        int returned = 0;
        try {
            Answer.Data data = work.apply(charge.allowedRows());
            returned = data.count();
            return data;
        } finally {
            charge.settle(returned, time.nanos() - start);
        }
    }

    private Answer writeWithConsent(Call call, Facts facts, Deadline deadline) {
        if (call.connection().writes().approval() == WritePolicy.Approval.CLIENT) {
            return write(call, approve(call, facts, call.wantedRows(), deadline));
        }
        Proposal shown = approvals.redeem(call).orElseGet(() -> {
            Answer.Data rehearsal = spending(
                    call,
                    rows -> execution.run(
                            call, approve(call, facts, rows, deadline).rehearsal()));
            Proposal approved = approvals.ask(call, new Approvals.Rehearsal(call.affected, rehearsal.notes()));
            Objects.requireNonNull(call.charge).waive();
            return approved;
        });
        // The person may have taken minutes: the time starts again, and the tables and the rules are asked afresh.
        Deadline fresh = deadline(call, time.nanos());
        Facts current = check(call, Objects.requireNonNull(call.operation), fresh);
        return write(call, approve(call, current, call.wantedRows(), fresh).affectingAtMost(shown.affected()));
    }

    private Answer.Data write(Call call, Approved approved) {
        auditor.intent(call);
        return execution.run(call, approved);
    }

    private Approved approve(Call call, Facts facts, int rows, Deadline deadline) {
        deadline.check();
        Approved.Scope scope = new Approved.Scope(
                call.schema(),
                rows,
                execution.position(call),
                call.request.dryRun(),
                call.connection().writes().maxAffectedRows());
        return new Approved(Objects.requireNonNull(call.operation), facts, scope, deadline);
    }

    private Deadline deadline(Call call, long startNanos) {
        return new CallDeadline(
                time, call.caller, startNanos, call.connection().limits().timeoutMs());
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
