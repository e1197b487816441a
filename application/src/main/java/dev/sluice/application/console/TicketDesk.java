package dev.sluice.application.console;

import dev.sluice.application.pipeline.Auditor;
import dev.sluice.application.pipeline.OutboundPorts;
import dev.sluice.application.pipeline.Proposals;
import dev.sluice.application.pipeline.ProposedWrites;
import dev.sluice.application.port.in.ApprovalDesk;
import dev.sluice.application.port.out.Ticket;
import dev.sluice.application.port.out.TicketDecisions;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Visible;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds each decision on a ticket to the connection's approvers. */
public final class TicketDesk implements ApprovalDesk {
    private final TicketDecisions tickets;
    private final Roles roles;
    private final Auditor auditor;
    private final Json json;

    public TicketDesk(TicketDecisions tickets, Roles roles, OutboundPorts services) {
        this.tickets = tickets;
        this.roles = roles;
        this.auditor = new Auditor(services.trail(), services.time());
        this.json = services.json();
    }

    @Override
    public List<Item> list(Identity person) {
        return tickets.of(person.owner(), roles.approves(person)).stream()
                .map(ticket -> item(person, ticket))
                .toList();
    }

    @Override
    public Optional<Item> get(Identity person, String ticket) {
        return visible(person, ticket).map(found -> item(person, found));
    }

    @Override
    public Item approve(Identity person, String ticket) {
        return decide(person, ticket, true, "");
    }

    @Override
    public Item decline(Identity person, String ticket, String comment) {
        String line = comment.strip().replaceAll("\\s+", " ");
        if (line.length() > LONGEST_COMMENT) {
            throw Code.TOO_LARGE.refusal(
                    "A comment has at most " + LONGEST_COMMENT + " characters. Nothing was decided.");
        }
        return decide(person, ticket, false, Visible.line(line));
    }

    private Item decide(Identity person, String id, boolean approved, String comment) {
        Ticket ticket = visible(person, id).orElseThrow(TicketDesk::unknown);
        Optional<String> objection = objection(person, ticket);
        if (objection.isPresent()) {
            throw Code.PERMISSION_DENIED.refusal(objection.get());
        }
        if (ticket.state() != Ticket.State.WAITING || !tickets.decide(ticket, approved, person.id(), comment)) {
            throw Code.BAD_ARGUMENT.refusal("This no longer waits: somebody has decided on it, or it has expired.");
        }
        auditor.decision(
                ticket, roles.connection(ticket.proposal().page().connection()).orElse(null), approved, person);
        return get(person, id).orElseThrow(TicketDesk::unknown);
    }

    private Optional<Ticket> visible(Identity person, String id) {
        return Optional.of(id.toLowerCase(Locale.ROOT))
                .filter(text -> text.matches("[0-9a-z]{1,32}"))
                .flatMap(tickets::find)
                .filter(ticket -> ticket.owner().equals(person.owner())
                        || (!ticket.owner().isEmpty()
                                && (roles.audits(person)
                                        || roles.approves(person)
                                                .contains(
                                                        ticket.proposal().page().connection()))));
    }

    /** Why they cannot decide on a ticket that they can see. One that was filed over stdio may come of any config. */
    private Optional<String> objection(Identity person, Ticket ticket) {
        if (person.isLocal()) {
            return Optional.empty();
        }
        Audience audience = audience(ticket).orElse(null);
        if (audience == null) {
            return Optional.of("The connection or its approvers have changed since. Repeating the call asks anew.");
        }
        if (audience.letsDecide(person, ticket.owner())) {
            return Optional.empty();
        }
        if (audience.approvers().isEmpty()) {
            return Optional.of("Only its author can decide on it, while the connection is open to them.");
        }
        return Optional.of((person.resembles(ticket.owner()) ? "It was asked for under your name. " : "")
                + "It needs one of these, other than its author: "
                + String.join(", ", audience.approvers().texts()) + ".");
    }

    private Optional<Audience> audience(Ticket ticket) {
        return roles.connection(ticket.proposal().page().connection())
                .filter(connection -> Proposals.scope(connection)
                        .equals(ticket.proposal().page().scope()))
                .map(ConnectionSpec::audience);
    }

    private Item item(Identity person, Ticket ticket) {
        boolean waits = ticket.state() == Ticket.State.WAITING;
        Optional<String> objection = objection(person, ticket);
        return new Item(
                ticket.id(),
                person.isLocal() ? person.id() : ticket.owner(),
                ticket.asked(),
                ticket.validUntil(),
                Standing.valueOf(ticket.state().name()),
                ticket.by().isEmpty() ? null : ticket.by(),
                ticket.comment().isEmpty() ? null : ticket.comment(),
                ProposedWrites.read(json.parse(ticket.proposal().page().parts())),
                waits && objection.isEmpty(),
                waits ? objection.orElse(caution(person, ticket)) : null);
    }

    /** Nothing ties a token to a login, so names that differ may still be one person's. */
    private static @Nullable String caution(Identity person, Ticket ticket) {
        boolean byToken = Identity.isToken(ticket.owner()) || person.source() == Identity.Source.TOKEN;
        return byToken && !ticket.owner().equals(person.owner())
                ? "Sluice cannot tell who holds a token. If " + ticket.owner()
                        + " is you under another name, leave this to somebody else. The history records both names."
                : null;
    }

    private static Refusal unknown() {
        return Code.BAD_ARGUMENT.refusal("There is no such ticket.");
    }
}
