package dev.sluice.application.port.out;

import java.time.Duration;
import java.time.Instant;

/**
 * A write that was put to a person.
 *
 * @param owner whose call it is; empty over stdio
 * @param validUntil when it can no longer be decided on or, once it has been, redeemed
 * @param by who decided; empty while it waits, as is the comment
 */
public record Ticket(
        String id,
        String owner,
        Proposal proposal,
        State state,
        Instant asked,
        Instant validUntil,
        String by,
        String comment) {

    public enum State {
        WAITING,
        APPROVED,
        DECLINED,
        USED,
        EXPIRED
    }

    /** In a team, somebody else may first have to notice it. */
    public static Duration lifetime(String owner) {
        return owner.isEmpty() ? Proposal.LIFETIME : Duration.ofHours(1);
    }

    /** How long it can be read after that. A team's history links to it, but it holds values, which the history does not. */
    public static Duration afterlife(String owner) {
        return owner.isEmpty() ? Duration.ZERO : Duration.ofDays(7);
    }
}
