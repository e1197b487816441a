package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.catalog.NameHints;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.RoutineError;
import dev.sluice.application.port.out.UnknownName;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.FixedWords;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Truncation;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words a failure for the caller: with the names that would have worked, and without a credential or a masked value. */
final class FailureWording {
    /** A database may quote the whole statement back. */
    private static final int LONGEST_MESSAGE = 4_000;

    private final Log log;

    FailureWording(Log log) {
        this.log = log;
    }

    Answer.Failure of(Call call, Refusal refusal) {
        String message = refusal.getMessage();
        if (refusal.code() == Code.DATABASE_ERROR && call.stage() instanceof Stage.Permitted permitted) {
            message = permitted.plan().maskError(message);
            if (refusal instanceof RoutineError error) {
                message = message.replace(RoutineError.WITHHELD, wordsOf(error, permitted));
            }
        }
        if (call.database != null) {
            message = call.database.redact(refusal.code(), message);
        }
        Stage stage = call.stage();
        if (refusal instanceof UnknownName unknown && stage != null) {
            message = (message + " " + hint(stage, unknown)).strip();
        }
        int longest = call.database == null
                ? LONGEST_MESSAGE
                : Math.min(LONGEST_MESSAGE, call.database.spec().limits().maxChars() - 32);
        return new Answer.Failure(refusal.code(), Truncation.cut(message, longest));
    }

    /** For a fault in Sluice or a driver. Its message may quote anything, so only its type and place are told. */
    Answer.Failure ofFault(Call call, Throwable fault) {
        String place =
                Stream.of(fault.getStackTrace()).limit(8).map(Object::toString).collect(Collectors.joining(" < "));
        log.warn("Call " + call.id + " failed with " + fault.getClass().getName() + " at " + place);
        if (call.writeSent) {
            return new Answer.Failure(
                    Code.OUTCOME_UNKNOWN, "Sluice failed while the write ran. Check the data before trying again.");
        }
        if (fault instanceof VirtualMachineError) {
            return new Answer.Failure(Code.TOO_LARGE, "The call needs more memory than Sluice may use. Ask for less.");
        }
        return new Answer.Failure(
                Code.DATABASE_ERROR,
                "Sluice failed unexpectedly (" + fault.getClass().getSimpleName()
                        + "), and nothing was changed. The server's log has the place.");
    }

    private static String wordsOf(RoutineError error, Stage call) {
        if (call.connection().masking().isOff() && !call.connection().tables().restrictsAnything()) {
            return error.raised();
        }
        try {
            return FixedWords.of(error.raised(), call.withCatalog(Catalog::raisingCode))
                    .orElse(RoutineError.WITHHELD);
        } catch (Refusal sourceIsHidden) {
            return RoutineError.WITHHELD;
        }
    }

    private static String hint(Stage call, UnknownName unknown) {
        Set<TableName> named = call.call().needs.tables();
        try {
            return call.withCatalog(catalog -> NameHints.forUnknown(unknown, call.connection(), named, catalog));
        } catch (Refusal noHint) {
            return "";
        }
    }
}
