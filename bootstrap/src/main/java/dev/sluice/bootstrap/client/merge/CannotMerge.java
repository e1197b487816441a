package dev.sluice.bootstrap.client.merge;

import java.io.Serial;

/** Says what is in the way, without quoting a value. */
public final class CannotMerge extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    CannotMerge(String message) {
        super(message, null, false, false);
    }
}
