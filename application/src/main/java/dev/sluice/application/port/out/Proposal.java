package dev.sluice.application.port.out;

import java.time.Duration;

/**
 * A production write or export, as it is shown to the person who decides.
 *
 * @param fingerprint the same only for exactly the same call on the same database
 * @param text what the person reads; no character in it can move the cursor, hide text or reorder it
 */
public record Proposal(String fingerprint, String text, ApprovedRows binding, Page page) {
    public static final Duration LIFETIME = Duration.ofMinutes(10);

    /**
     * What the console needs of it.
     *
     * @param scope the same only for the same database with the same approvers
     * @param parts the text's parts, as JSON
     */
    public record Page(String connection, String scope, String parts) {}
}
