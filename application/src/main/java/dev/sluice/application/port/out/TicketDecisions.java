package dev.sluice.application.port.out;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The person's side of {@link Tickets}, which the pipeline is never given. It does not check who asks. */
public interface TicketDecisions {
    /** This owner's, and a team's on these connections: those that wait, oldest first, then the latest others. */
    List<Ticket> of(String owner, Set<String> connections);

    Optional<Ticket> find(String id);

    /** Returns false if the ticket expired, or was decided elsewhere, while the person read it. */
    boolean decide(Ticket ticket, boolean approved, String by, String comment);
}
