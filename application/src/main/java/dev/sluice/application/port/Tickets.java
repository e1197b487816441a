package dev.sluice.application.port;

import java.util.Optional;

/** Writes that wait for {@code sluice approve}. Nothing here can approve one. */
public interface Tickets {
    /** Files the proposal, and returns its ticket. */
    String issue(Proposal proposal);

    /** Uses up an approval for this call, if there is one that has not expired. Only one caller ever gets it. */
    Optional<Proposal> redeem(String fingerprint);
}
