package dev.sluice.application.port;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * A production write, as it is shown to the person who decides.
 *
 * @param fingerprint the same only for exactly the same call on the same database
 * @param text what the person reads; no character in it can move the cursor, hide text or reorder it
 * @param affected what the rehearsal counted, and so the most that an approval covers; empty if it could not count
 */
public record Proposal(String fingerprint, String text, OptionalLong affected) {
    public static final Duration LIFETIME = Duration.ofMinutes(10);

    /** Whether approving the earlier proposal approves this one: the same call, and no more rows than were shown. */
    public boolean isCoveredBy(Proposal shown) {
        return fingerprint.equals(shown.fingerprint)
                && affected.orElse(Long.MAX_VALUE) <= shown.affected.orElse(Long.MAX_VALUE);
    }
}
