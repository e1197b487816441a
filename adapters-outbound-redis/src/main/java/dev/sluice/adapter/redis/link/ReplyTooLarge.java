package dev.sluice.adapter.redis.link;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;

/** A reply outgrew what its measurements promised. The command did run, and its link is closed. */
public final class ReplyTooLarge extends Refusal {
    @Serial
    private static final long serialVersionUID = 1;

    ReplyTooLarge() {
        super(Code.TOO_LARGE, "The reply is too large. Give the key as target with no query, to page through it.");
    }
}
