package dev.sluice.application.port.out;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;

/** A routine or trigger has failed a statement in words of its own, which can hold any value that it could read. */
public final class RoutineError extends Refusal {
    /** Stands for those words in the message, until the pipeline knows how much of them may be shown. */
    public static final String WITHHELD = "(its text is withheld, as it may hold a masked value)";

    @Serial
    private static final long serialVersionUID = 1;

    private final String raised;

    public RoutineError(String message, String raised) {
        super(Code.DATABASE_ERROR, message);
        this.raised = raised;
    }

    public String raised() {
        return raised;
    }
}
