package dev.sluice.application.port.out;

import java.util.Optional;

/** Writes that wait for a person. Nothing here can approve one. A failure is a {@code Refusal}. */
public interface Tickets {
    /**
     * A ticket that waits.
     *
     * @param isNew false if an earlier call has filed it
     */
    record Filed(String id, boolean isNew) {}

    Filed issue(String owner, Proposal proposal);

    /**
     * What a person has said of this owner's call within a ticket's lifetime. An approval is used up, so only one caller ever
     * gets it. A decline stays.
     */
    Optional<TicketDecision> redeem(String owner, String fingerprint);
}
