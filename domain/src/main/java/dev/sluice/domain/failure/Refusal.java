package dev.sluice.domain.failure;

import java.io.Serial;
import java.util.Objects;

/** Carries a code and its message out of any stage. The pipeline turns it into the call's answer. */
public class Refusal extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final Code code;

    // No cause and no stack trace: a driver's exception may quote a value or a credential.
    protected Refusal(Code code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public final Code code() {
        return code;
    }

    @Override
    public final String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
