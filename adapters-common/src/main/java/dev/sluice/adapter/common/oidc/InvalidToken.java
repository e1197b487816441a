package dev.sluice.adapter.common.oidc;

import java.io.Serial;

/** A token that proves nothing. The message says why, and is fit to show to whoever sent it. */
public final class InvalidToken extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    public InvalidToken(String reason) {
        super(reason, null, false, false);
    }
}
