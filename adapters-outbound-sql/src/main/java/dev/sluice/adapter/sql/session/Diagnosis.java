package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.RoutineError;
import dev.sluice.application.port.out.UnknownName;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A driver's exception, reduced to what is safe to pass on.
 *
 * @param message the server's primary message. Details and hints can quote a row, or name another table.
 * @param raised the words of a routine or trigger, which the message leaves out
 */
public record Diagnosis(
        Fault fault, String message, @Nullable String raised) {
    public static final String TOO_LARGE = "A row is larger than " + (Wire.MAX_FETCH_BYTES >> 20)
            + " MiB, which is the most that Sluice takes in. Leave the large column out, or select a part of it.";

    /** Ends the message as a sentence, so that advice can follow it. */
    public Diagnosis {
        message = message.strip();
        message = message.endsWith(".") ? message : message + ".";
    }

    public Diagnosis(Fault fault, String message) {
        this(fault, message, null);
    }

    /** Whatever code the routine gave its error, that says nothing of the session or of a name. */
    public static Diagnosis raisedByRoutine(String words) {
        return new Diagnosis(Fault.OTHER, "A routine or trigger raised an error: " + RoutineError.WITHHELD, words);
    }

    public static String messageOf(Throwable failure) {
        return Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
    }

    /** The answer for a failure that changed nothing. */
    public Refusal refusal() {
        return switch (fault) {
            case LOST -> new ConnectionLost();
            case TIMEOUT -> Code.TIMEOUT.refusal("The database stopped the statement. Narrow it, or try again.");
            case LOCKED ->
                Code.TIMEOUT.refusal("Another transaction holds a lock that the statement needs. Try again shortly.");
            case DEADLOCK -> new Deadlock(message);
            case UNKNOWN_TABLE -> new UnknownName(UnknownName.Kind.TABLE, message);
            case UNKNOWN_COLUMN -> new UnknownName(UnknownName.Kind.COLUMN, message);
            case TOO_LARGE -> Code.TOO_LARGE.refusal(message);
            case READ_ONLY ->
                Code.DATABASE_ERROR.refusal(message + " Changes need a write tool, and a server that takes writes.");
            case LOGIN, PRIVILEGE, OTHER ->
                raised == null ? Code.DATABASE_ERROR.refusal(message) : new RoutineError(message, raised);
        };
    }
}
