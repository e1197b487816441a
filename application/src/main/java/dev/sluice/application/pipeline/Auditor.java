package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.budget.BudgetLedger;
import dev.sluice.application.pipeline.ApprovalRecord.Channel;
import dev.sluice.application.pipeline.ApprovalRecord.Decision;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Ticket;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns calls into audit lines. No literal, parameter, value or message goes into one. */
public final class Auditor {
    /** What stands for the tool in the line of a decision. */
    public static final String CONSOLE = "console";

    private static final int FORMAT_VERSION = 1;

    /** Enough to tell what ran, while a flood of refused megabyte statements cannot fill the disk. */
    private static final int LONGEST_STATEMENT = 65_536;

    private static final int LONGEST_NAME = 256;

    private static final Guard.Redacted NO_TEXT = new Guard.Redacted(null, null);

    private final AuditTrail trail;
    private final Timekeeper time;

    public Auditor(AuditTrail trail, Timekeeper time) {
        this.trail = trail;
        this.time = time;
    }

    /** Puts the write on disk before it runs, or refuses it. */
    void intent(Call call) {
        Instant now = time.now();
        if (!trail.append(
                now,
                describe(call, now, Integer.MAX_VALUE).put("outcome", "intent").build(),
                true)) {
            throw Code.AUDIT_FAILED.refusal("The audit trail cannot be written, so the write did not run."
                    + " A person needs to check the audit folder and the disk.");
        }
    }

    /** Records how a call ended, and returns the answer that may leave. */
    Answer outcome(Call call, Answer answer) {
        Instant now = time.now();
        Fields line = describe(call, now, LONGEST_STATEMENT);
        switch (answer) {
            case Answer.Data data ->
                line.put("rows", call.affected.orElse(BudgetLedger.rowsIn(data)))
                        .put(
                                "truncated",
                                data.extent() != Answer.Extent.WHOLE && data.extent() != Answer.Extent.EXPORTED)
                        .put("file", call.exported)
                        .put("masked", Value.texts(data.masked()))
                        .put("outcome", "ok")
                        .put("code", Value.NULL);
            case Answer.Failure failure ->
                line.put("rows", 0)
                        .put("truncated", false)
                        .put("masked", Value.texts(List.of()))
                        .put("outcome", failure.code().isDecision() ? "refused" : "error")
                        .put("code", failure.code().label());
        }
        line.put("duration_ms", TimeUnit.NANOSECONDS.toMillis(time.nanos() - call.caller.arrivedNanos()));
        boolean recorded = trail.append(now, line.build(), false);
        return recorded || !needsRecord(call, answer)
                ? answer
                : new Answer.Failure(
                        Code.AUDIT_FAILED,
                        "The audit trail cannot be written, so this server shows nothing of production. Nothing was"
                                + " changed. Whoever runs the server needs to check its log.");
    }

    /** Records a decision in the console, which the author's agent may never come back for. */
    public void decision(Ticket ticket, @Nullable ConnectionSpec connection, boolean approved, Identity by) {
        Instant now = time.now();
        Decision decision = approved ? Decision.APPROVED : Decision.DECLINED;
        Fields line = new Fields()
                .put("v", FORMAT_VERSION)
                .put(
                        "id",
                        HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()))
                .put("ts", now.truncatedTo(ChronoUnit.MILLIS).toString())
                .put("user", ticket.owner().isEmpty() ? null : ticket.owner())
                .put("tool", CONSOLE)
                .put("connection", ticket.proposal().page().connection())
                .put(
                        "env",
                        Value.of(connection == null ? null : connection.env().label()))
                .put("approval", new ApprovalRecord(decision, Channel.CONSOLE, by.id(), null, ticket.id()).toValue())
                .put("outcome", approved ? "approved" : "declined");
        // If this fails, the write's own intent still names who approved.
        trail.append(now, line.build(), true);
    }

    /** A shared server gives out no production data unrecorded. That a write has happened must be told all the same. */
    private static boolean needsRecord(Call call, Answer answer) {
        return answer instanceof Answer.Data
                && !call.writeSent
                && !call.caller.identity().isLocal()
                && call.database != null
                && call.database.spec().isProduction();
    }

    private static Fields describe(Call call, Instant now, int longest) {
        Request request = call.request;
        ConnectionSpec connection = call.database == null ? null : call.database.spec();
        Guard.Redacted text = redacted(call);
        Topic topic = request.survey().topic();
        ExportFormat export = request.reading().export();
        String compare = request.survey().compare();
        return new Fields()
                .put("v", FORMAT_VERSION)
                .put("id", call.id)
                .put("ts", now.truncatedTo(ChronoUnit.MILLIS).toString())
                .put(
                        "user",
                        call.caller.identity().isLocal()
                                ? null
                                : call.caller.identity().id())
                .put("tool", request.tool().label())
                .put("connection", Value.of(connection == null ? null : connection.name()))
                .put(
                        "env",
                        Value.of(connection == null ? null : connection.env().label()))
                .put(
                        "schema",
                        Truncation.cut(
                                Value.of(
                                        connection == null
                                                ? request.schema()
                                                : connection.tables().schemaFor(request.schema())),
                                LONGEST_NAME))
                .put("target", Truncation.cut(Value.of(text.target()), LONGEST_NAME))
                .put("statement", Truncation.cut(Value.of(text.statement()), longest))
                .put("topic", topic == null ? null : topic.label())
                .put("compare", compare == null ? null : Truncation.cut(compare, LONGEST_NAME))
                .put("saved", request.subject().saved())
                .put("export", export == null ? null : export.label())
                .put("param_count", request.params().size())
                .put("permissions", Value.texts(Permission.labels(call.needs.permissions())))
                .put("dry_run", request.writing().dryRun() ? Value.of(true) : null)
                .put("session", call.session)
                .put("undo_of", call.undo == null ? null : call.undo.entry().id())
                .put("undo", call.undoId)
                .put("approval", call.approval == null ? null : call.approval.toValue());
    }

    /** Only a guard can say which parts of the text are values. Without one that works, the text is left out. */
    private static Guard.Redacted redacted(Call call) {
        try {
            return call.database == null || call.request.writing().undo() != null
                    ? NO_TEXT
                    : Judgement.redacted(call, call.database);
        } catch (RuntimeException | VirtualMachineError fault) {
            return NO_TEXT;
        }
    }
}
