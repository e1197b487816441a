package dev.sluice.adapter.state.store;

import static dev.sluice.adapter.state.backend.StateLink.Mode.DURABLE;

import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.application.port.out.Tickets;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Tickets, shared by the servers that issue them and {@code sluice approve}. Only one process can decide or redeem one. */
public final class StoredTickets implements Tickets {
    private static final String LIVE =
            "SELECT id, fingerprint, prompt, counted, row_keys, undoable, state, decided_by FROM tickets WHERE expires > ?";

    private final StateStore store;

    public enum Standing {
        WAITING,
        APPROVED,
        DECLINED
    }

    /**
     * A write that was put to a person.
     *
     * @param by who decided; empty while it waits
     */
    public record Ticket(String id, Proposal proposal, Standing standing, String by) {}

    public StoredTickets(StateStore store) {
        this.store = store;
    }

    @Override
    public String issue(String owner, Proposal proposal) {
        return store.write(DURABLE, proposal.fingerprint(), link -> {
            // A model that repeats its call must not leave the person a pile of tickets for one write.
            for (Ticket earlier : forCall(link, owner, proposal.fingerprint(), Standing.WAITING)) {
                if (earlier.proposal().equals(proposal)) {
                    return earlier.id();
                }
                link.update("DELETE FROM tickets WHERE id = ?", earlier.id());
            }
            String id = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
            link.update(
                    "INSERT INTO tickets (id, owner, fingerprint, prompt, counted, row_keys, undoable, state, decided_by, expires)"
                            + " VALUES (?, ?, ?, ?, ?, NULLIF(?, ''), ?, 'WAITING', '', ?)",
                    id,
                    owner,
                    proposal.fingerprint(),
                    proposal.text(),
                    proposal.binding().counted(),
                    Objects.requireNonNullElse(proposal.binding().keys(), ""),
                    proposal.binding().undoable(),
                    expiry());
            return id;
        });
    }

    @Override
    public Optional<TicketDecision> redeem(String owner, String fingerprint) {
        return store.write(DURABLE, fingerprint, link -> {
            for (Ticket ticket : forCall(link, owner, fingerprint, Standing.APPROVED)) {
                if (link.update("DELETE FROM tickets WHERE id = ?", ticket.id()) == 1) {
                    return Optional.of(new TicketDecision(ticket.id(), ticket.proposal(), true, ticket.by()));
                }
            }
            return forCall(link, owner, fingerprint, Standing.DECLINED).stream()
                    .map(ticket -> new TicketDecision(ticket.id(), ticket.proposal(), false, ticket.by()))
                    .findFirst();
        });
    }

    /** Everyone's, oldest first. */
    public List<Ticket> waiting() {
        return select(" AND state = ? ORDER BY expires", Standing.WAITING.name());
    }

    /** One that waits, or that a person declined and may still change their mind on. */
    public Optional<Ticket> undecided(String id) {
        return select(" AND state <> 'APPROVED' AND id = ?", id.toLowerCase(Locale.ROOT)).stream()
                .findFirst();
    }

    /** Returns false if the ticket expired, or was decided elsewhere, while the person read it. */
    public boolean decide(Ticket ticket, boolean approved, String by) {
        return store.write(
                DURABLE,
                ticket.proposal().fingerprint(),
                link -> link.update(
                                "UPDATE tickets SET state = ?, decided_by = ?, expires = ?"
                                        + " WHERE id = ? AND state = ? AND expires > ?",
                                (approved ? Standing.APPROVED : Standing.DECLINED).name(),
                                by,
                                expiry(),
                                ticket.id(),
                                ticket.standing().name(),
                                store.now().toEpochMilli())
                        == 1);
    }

    private List<Ticket> select(String condition, String value) {
        return store.mayExist()
                ? store.read(link -> link.query(
                        LIVE + condition, StoredTickets::ticket, store.now().toEpochMilli(), value))
                : List.of();
    }

    private List<Ticket> forCall(StateLink link, String owner, String fingerprint, Standing standing)
            throws SQLException {
        return link.query(
                LIVE + " AND owner = ? AND fingerprint = ? AND state = ? ORDER BY expires",
                StoredTickets::ticket,
                store.now().toEpochMilli(),
                owner,
                fingerprint,
                standing.name());
    }

    private long expiry() {
        return store.now().plus(Proposal.LIFETIME).toEpochMilli();
    }

    private static Ticket ticket(ResultSet row) throws SQLException {
        ApprovedRows binding =
                new ApprovedRows(row.getLong("counted"), row.getString("row_keys"), row.getBoolean("undoable"));
        return new Ticket(
                row.getString("id"),
                new Proposal(row.getString("fingerprint"), row.getString("prompt"), binding),
                Standing.valueOf(row.getString("state")),
                row.getString("decided_by"));
    }
}
