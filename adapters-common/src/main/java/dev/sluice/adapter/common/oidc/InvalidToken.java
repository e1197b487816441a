package dev.sluice.adapter.common.oidc;

import java.io.Serial;

/** A token that proves nothing. The message says why, and is fit to show to whoever sent it. */
public final class InvalidToken extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final boolean expired;

    public InvalidToken(String reason) {
        this(reason, false);
    }

    InvalidToken(String reason, boolean expired) {
        super(reason, null, false, false);
        this.expired = expired;
    }

    /** Whether the provider did sign it, and its time has run out. */
    public boolean isExpired() {
        return expired;
    }
}
