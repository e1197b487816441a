package dev.sluice.adapter.mcp;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.in.ToolCalls;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One {@code tools/call} from its arrival to its one answer, which a cancellation takes away. */
final class ToolCall {
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

    private final Message message;
    private final Tool tool;
    private final ToolCalls pipeline;
    private final Consumer<Value> client;
    private final Timekeeper time;
    private final Caller caller;
    private final @Nullable Request request;
    private final @Nullable Refusal unreadable;
    private volatile Person person = Person.NOBODY;
    private volatile boolean withdrawn;
    private volatile @Nullable Future<?> nextProgress;
    private boolean answered;

    ToolCall(
            Message message,
            Identity identity,
            NamedTool named,
            ToolCalls pipeline,
            Consumer<Value> client,
            Timekeeper time) {
        this.message = message;
        this.tool = named.tool();
        this.pipeline = pipeline;
        this.client = client;
        this.time = time;
        this.caller = new Caller(identity, time.nanos(), () -> person);
        Request read = null;
        Refusal refusal = message.flaw();
        try {
            read = named.reader().apply(message.at("params", "arguments"));
        } catch (Refusal e) {
            refusal = e;
        }
        this.request = read;
        this.unreadable = refusal;
        scheduleProgress();
    }

    /** Sends the client a message that belongs to this call. */
    void send(Value related) {
        client.accept(related);
    }

    Caller caller() {
        return caller;
    }

    /** Null if the arguments could not be read. */
    @Nullable
    Request request() {
        return unreadable == null ? request : null;
    }

    /** Returns the members of the call's result that both eras have. */
    Value.Obj run(Person asked) {
        person = asked;
        Answer answer = unreadable == null
                ? pipeline.answer(Objects.requireNonNull(request), caller)
                : pipeline.refuse(tool, unreadable, caller);
        Fields text = new Fields().put("type", "text").put("text", AnswerText.of(answer));
        return new Fields()
                .put("content", new Value.Arr(List.of(text.build())))
                .put("isError", answer instanceof Answer.Failure)
                .build();
    }

    /** The client no longer wants an answer. */
    void withdraw() {
        withdrawn = true;
        caller.cancel();
    }

    synchronized void respond(Value response) {
        if (!answered && !withdrawn) {
            client.accept(response);
        }
        answered = true;
        Future<?> progress = nextProgress;
        if (progress != null) {
            progress.cancel(false);
        }
    }

    private void scheduleProgress() {
        Value token = message.at("params", "_meta", "progressToken");
        if (token != null) {
            nextProgress = time.after(PROGRESS_EVERY.toNanos(), () -> reportProgress(token));
        }
    }

    private synchronized void reportProgress(Value token) {
        if (!answered && !withdrawn) {
            long seconds = TimeUnit.NANOSECONDS.toSeconds(time.nanos() - caller.arrivedNanos());
            Fields progress = new Fields()
                    .put("progressToken", token)
                    .put("progress", seconds)
                    .put("message", "Running for " + seconds + " s");
            client.accept(OutgoingMessages.request(null, "notifications/progress", progress.build()));
            scheduleProgress();
        }
    }
}
