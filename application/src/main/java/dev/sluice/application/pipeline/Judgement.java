package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.ModesDiffer;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.mask.Masking;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Has the guard read a request under the modes of the session that will run it. It goes by the modes last seen, so that a
 * refusal need not wait for a database. Safety does not rest on that guess: a store runs nothing in a session that would
 * read it otherwise.
 */
final class Judgement {
    private Judgement() {}

    /** Runs the stages from the guard on, and once more if the session turns out to have other modes. */
    static <T> T underSessionModes(Stage.Admitted admitted, Supplier<T> stages) {
        Call call = admitted.call();
        call.modes = admitted.database().modes;
        try {
            return stages.get();
        } catch (ModesDiffer differ) {
            admitted.database().modes = differ.modes();
            call.modes = differ.modes();
            call.writeSent = false;
            call.found.clear();
            call.reach(admitted);
            return stages.get();
        }
    }

    /** What does the request need? */
    static Stage.Judged judge(Stage.Admitted call) {
        Request request = call.request();
        String query = request.query();
        if (query == null && (request.target() == null || request.tool().writes())) {
            throw Code.BAD_ARGUMENT.refusal(
                    request.tool().writes() ? "query is required." : "Give a query, or a target to page through.");
        }
        if (query != null && query.length() > Limits.MAX_STATEMENT_CHARS) {
            throw Code.TOO_LARGE.refusal("The query is longer than 1 MiB. Split it up.");
        }
        try {
            Operation operation = guard(call).judge(request);
            call.call().needs = operation.needs();
            call.call().session = operation.sessionEnd().map(SessionEnd::id).orElse(null);
            return call.call().reach(new Stage.Judged(call, operation, null));
        } catch (Refusal refusal) {
            // FROM "orders" is refused by default, and right under ANSI_QUOTES.
            try {
                askIfModesMatter(call);
            } catch (ModesDiffer differ) {
                throw differ;
            } catch (Refusal _) {
                // With no session to say otherwise, the refusal stands.
            }
            throw refusal;
        }
    }

    /** Keeps a first guess from being charged, shown to a person or audited as an intent. */
    static void confirmFirstGuess(Stage call) {
        if (call.call().modes == null) {
            askIfModesMatter(call);
        }
    }

    /** Text that was refused, or judged on a guess, may have been written for other modes. */
    static Guard.Redacted redacted(Call call, Database database) {
        Masking masking = database.spec().masking();
        return call.modes == null || call.stage() instanceof Stage.Admitted || call.stage() == null
                ? database.guard().redactUnderAnyModes(call.request, masking)
                : database.guard().under(call.modes).redact(call.request, masking);
    }

    private static void askIfModesMatter(Stage call) {
        if (!call.database().guard().dependsOnModes(call.request())) {
            return;
        }
        SessionModes actual = call.database().read(store -> store.modes(call.deadline()));
        // This refuses a mode that the guard does not know, before it is remembered.
        var _ = call.database().guard().under(actual);
        if (!actual.equals(Objects.requireNonNullElse(call.call().modes, SessionModes.NONE))) {
            throw new ModesDiffer(actual);
        }
        call.database().modes = actual;
        call.call().modes = actual;
    }

    static Guard guard(Stage call) {
        SessionModes modes = call.call().modes;
        return modes == null ? call.database().guard() : call.database().guard().under(modes);
    }
}
