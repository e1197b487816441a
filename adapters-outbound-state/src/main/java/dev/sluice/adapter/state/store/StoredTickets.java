package dev.sluice.adapter.state.store;

import static dev.sluice.adapter.state.backend.StateLink.Mode.DURABLE;

import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.Ticket;
import dev.sluice.application.port.out.Ticket.State;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.application.port.out.TicketDecisions;
import dev.sluice.application.port.out.Tickets;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tickets, shared by the servers that issue them and the people who decide. Only one process can decide or redeem one. */
public final class StoredTickets implements Tickets, TicketDecisions {
    private static final String WAITS = "state = 'WAITING' AND valid_until > ?";

    private final StateStore store;

    public StoredTickets(StateStore store) {
        this.store = store;
    }

    @Override
    public Filed issue(String owner, Proposal proposal) {
        return store.write(DURABLE, proposal.fingerprint(), link -> {
            // A model that repeats its call must not leave a pile of tickets for one write, nor break a link that it
            // gave.
            for (Ticket earlier : forCall(link, owner, proposal.fingerprint(), State.WAITING)) {
                if (earlier.proposal().binding().equals(proposal.binding())) {
                    return new Filed(earlier.id(), false);
                }
                move(link, earlier, State.EXPIRED);
            }
            String id = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
            Instant validUntil = store.now().plus(Ticket.lifetime(owner));
            link.update(
                    """
                    INSERT INTO tickets (id, owner, fingerprint, prompt, counted, row_keys, undoable, connection_name, scope,
                        parts, state, decided_by, comment, asked, valid_until, expires)
                    VALUES (?, ?, ?, ?, ?, NULLIF(?, ''), ?, ?, ?, ?, 'WAITING', '', '', ?, ?, ?)""",
                    id,
                    owner,
                    proposal.fingerprint(),
                    proposal.text(),
                    proposal.binding().counted(),
                    Objects.requireNonNullElse(proposal.binding().keys(), ""),
                    proposal.binding().undoable(),
                    proposal.page().connection(),
                    proposal.page().scope(),
                    proposal.page().parts(),
                    now(),
                    validUntil.toEpochMilli(),
                    validUntil.plus(Ticket.afterlife(owner)).toEpochMilli());
            return new Filed(id, true);
        });
    }

    @Override
    public Optional<TicketDecision> redeem(String owner, String fingerprint) {
        return store.write(DURABLE, fingerprint, link -> {
            for (Ticket ticket : forCall(link, owner, fingerprint, State.APPROVED)) {
                if (move(link, ticket, State.USED)) {
                    return Optional.of(decision(ticket, true));
                }
            }
            return forCall(link, owner, fingerprint, State.DECLINED).stream()
                    .map(ticket -> decision(ticket, false))
                    .findFirst();
        });
    }

    /** For {@code sluice approve}, oldest first. A team's are decided only in its console. */
    public List<Ticket> waiting() {
        return select("owner = '' AND " + WAITS + " ORDER BY asked", now());
    }

    /** The same for one that waits, or that the person declined and may still change their mind on. */
    public Optional<Ticket> undecided(String id) {
        return find(id.toLowerCase(Locale.ROOT))
                .filter(ticket -> ticket.owner().isEmpty()
                        && (ticket.state() == State.WAITING || ticket.state() == State.DECLINED));
    }

    @Override
    public List<Ticket> of(String owner, Set<String> connections) {
        String theirs = "(owner = ? OR (owner <> '' AND connection_name IN " + StateLink.listOf(connections) + "))";
        Object[] values = Stream.of(List.of(owner), connections, List.of(now(), now()))
                .flatMap(part -> part.stream())
                .toArray();
        return Stream.concat(
                        select(theirs + " AND expires > ? AND " + WAITS + " ORDER BY asked LIMIT 200", values).stream(),
                        select(theirs + " AND expires > ? AND NOT (" + WAITS + ") ORDER BY asked DESC LIMIT 20", values)
                                .stream())
                .toList();
    }

    @Override
    public Optional<Ticket> find(String id) {
        return select("id = ? AND expires > ?", id, now()).stream().findFirst();
    }

    @Override
    public boolean decide(Ticket ticket, boolean approved, String by, String comment) {
        Instant validUntil = store.now().plus(Ticket.lifetime(ticket.owner()));
        return store.write(
                DURABLE,
                ticket.proposal().fingerprint(),
                link -> link.update(
                                "UPDATE tickets SET state = ?, decided_by = ?, comment = ?, valid_until = ?, expires = ?"
                                        + " WHERE id = ? AND state = ? AND valid_until > ?",
                                (approved ? State.APPROVED : State.DECLINED).name(),
                                by,
                                comment,
                                validUntil.toEpochMilli(),
                                validUntil
                                        .plus(Ticket.afterlife(ticket.owner()))
                                        .toEpochMilli(),
                                ticket.id(),
                                ticket.state().name(),
                                now())
                        == 1);
    }

    private static boolean move(StateLink link, Ticket ticket, State next) throws SQLException {
        String update = "UPDATE tickets SET state = ? WHERE id = ? AND state = ?";
        return link.update(update, next.name(), ticket.id(), ticket.state().name()) == 1;
    }

    private List<Ticket> select(String condition, Object... values) {
        return store.mayExist()
                ? store.read(link -> link.query("SELECT * FROM tickets WHERE " + condition, this::ticket, values))
                : List.of();
    }

    private List<Ticket> forCall(StateLink link, String owner, String fingerprint, State state) throws SQLException {
        return link.query(
                "SELECT * FROM tickets WHERE fingerprint = ? AND owner = ? AND state = ? AND valid_until > ? ORDER BY asked",
                this::ticket,
                fingerprint,
                owner,
                state.name(),
                now());
    }

    private long now() {
        return store.now().toEpochMilli();
    }

    private static TicketDecision decision(Ticket ticket, boolean approved) {
        return new TicketDecision(ticket.id(), ticket.proposal(), approved, ticket.by(), ticket.comment());
    }

    private Ticket ticket(ResultSet row) throws SQLException {
        State stored = State.valueOf(row.getString("state"));
        long validUntil = row.getLong("valid_until");
        boolean lapsed = (stored == State.WAITING || stored == State.APPROVED) && validUntil <= now();
        return new Ticket(
                row.getString("id"),
                row.getString("owner"),
                new Proposal(
                        row.getString("fingerprint"),
                        row.getString("prompt"),
                        new ApprovedRows(row.getLong("counted"), row.getString("row_keys"), row.getBoolean("undoable")),
                        new Proposal.Page(
                                row.getString("connection_name"), row.getString("scope"), row.getString("parts"))),
                lapsed ? State.EXPIRED : stored,
                Instant.ofEpochMilli(row.getLong("asked")),
                Instant.ofEpochMilli(validUntil),
                row.getString("decided_by"),
                row.getString("comment"));
    }
}
