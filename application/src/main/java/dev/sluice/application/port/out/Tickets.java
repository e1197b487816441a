package dev.sluice.application.port.out;

import java.util.Optional;

/** Writes that wait for {@code sluice approve}. Nothing here can approve one. A failure is a {@code Refusal}. */
public interface Tickets {
    /** Files the proposal, and returns its ticket. */
    String issue(String owner, Proposal proposal);

    /**
     * What a person has said of this owner's call in the last ten minutes. An approval is used up, so only one caller ever gets
     * it. A decline stays.
     */
    Optional<TicketDecision> redeem(String owner, String fingerprint);
}
