package dev.sluice.adapter.state;

import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.application.port.out.Tickets;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tickets as files, shared by the servers that issue them and {@code sluice approve}. A file never changes once it has
 * its name: deciding replaces it and redeeming deletes it, and only one process can win either.
 */
public final class TicketFolder implements Tickets {
    private static final String WAITING = ".waiting";
    private static final String APPROVED = ".approved";
    private static final String DECLINED = ".declined";
    private static final String DRAFT = ".draft";

    private final Path folder;
    private final Json json;
    private final InstantSource clock;

    /**
     * A write that was put to a person.
     *
     * @param by who decided; empty while it waits
     */
    public record Ticket(String id, Proposal proposal, Instant expires, String by) {}

    public TicketFolder(Path folder, Json json, InstantSource clock) {
        this.folder = folder;
        this.json = json;
        this.clock = clock;
    }

    @Override
    public String issue(Proposal proposal) {
        // A model that repeats its call must not leave the person a pile of tickets for one write.
        waiting().stream()
                .filter(ticket -> ticket.proposal().fingerprint().equals(proposal.fingerprint())
                        && !ticket.proposal().equals(proposal))
                .forEach(ticket -> remove(ticket.id() + WAITING));
        return waiting().stream()
                .filter(ticket -> ticket.proposal().equals(proposal))
                .map(Ticket::id)
                .findFirst()
                .orElseGet(() -> file(proposal));
    }

    @Override
    public Optional<TicketDecision> redeem(String fingerprint) {
        for (Ticket ticket : read(APPROVED)) {
            if (ticket.proposal().fingerprint().equals(fingerprint) && remove(ticket.id() + APPROVED)) {
                return Optional.of(new TicketDecision(ticket.id(), ticket.proposal(), true, ticket.by()));
            }
        }
        return declined().stream()
                .filter(ticket -> ticket.proposal().fingerprint().equals(fingerprint))
                .map(ticket -> new TicketDecision(ticket.id(), ticket.proposal(), false, ticket.by()))
                .findFirst();
    }

    /** Oldest first. */
    public List<Ticket> waiting() {
        return read(WAITING);
    }

    /** Those that a person may still change their mind on. */
    public List<Ticket> declined() {
        return read(DECLINED);
    }

    /** Returns false if the ticket expired, or was decided elsewhere, while the person read it. */
    public boolean decide(Ticket ticket, boolean approved, String by) throws IOException {
        String state = ticket.by().isEmpty() ? WAITING : DECLINED;
        if (!clock.instant().isBefore(ticket.expires()) || !Files.deleteIfExists(folder.resolve(ticket.id() + state))) {
            return false;
        }
        write(ticket.id(), approved ? APPROVED : DECLINED, ticket.proposal(), by);
        return true;
    }

    private void write(String id, String state, Proposal proposal, @Nullable String by) throws IOException {
        Fields content = new Fields()
                .put("fingerprint", proposal.fingerprint())
                .put("text", proposal.text())
                .put("undoable", proposal.binding().undoable())
                .put("counted", proposal.binding().counted())
                .put("keys", proposal.binding().keys())
                .put("by", by);
        Path draft = folder.resolve(id + DRAFT);
        PrivateFiles.create(draft);
        Files.writeString(draft, json.write(content.build()));
        Files.setLastModifiedTime(draft, FileTime.from(clock.instant()));
        Files.move(draft, folder.resolve(id + state), StandardCopyOption.ATOMIC_MOVE);
    }

    private String file(Proposal proposal) {
        String id = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
        try {
            write(id, WAITING, proposal, null);
            return id;
        } catch (IOException e) {
            throw Code.APPROVAL_REQUIRED.refusal(
                    "Nothing was changed: no person has approved this write, and no ticket could be filed ("
                            + e.getClass().getSimpleName() + "). A person needs to check Sluice's state folder.");
        }
    }

    private List<Ticket> read(String state) {
        List<Ticket> tickets = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                load(file, state).ifPresent(tickets::add);
            }
        } catch (IOException e) {
            // No folder means no tickets, and so no approvals.
            return List.of();
        }
        tickets.sort(Comparator.comparing(Ticket::expires));
        return tickets;
    }

    /** Removes what has expired, since a ticket holds the write's parameters. */
    private Optional<Ticket> load(Path file, String state) {
        String name = String.valueOf(file.getFileName());
        try {
            Instant expires = Files.getLastModifiedTime(file).toInstant().plus(Proposal.LIFETIME);
            if (!clock.instant().isBefore(expires)) {
                remove(name);
            } else if (name.endsWith(state)
                    && json.parse(Files.readString(file)) instanceof Value.Obj content
                    && content.get("fingerprint") instanceof Value.Text(String fingerprint)
                    && content.get("text") instanceof Value.Text(String text)
                    && content.get("counted") instanceof Value.Num(String counted)) {
                ApprovedRows binding = new ApprovedRows(
                        Long.parseLong(counted),
                        content.get("keys") instanceof Value.Text(String keys) ? keys : null,
                        Value.of(true).equals(content.get("undoable")));
                return Optional.of(new Ticket(
                        name.substring(0, name.length() - state.length()),
                        new Proposal(fingerprint, text, binding),
                        expires,
                        content.get("by") instanceof Value.Text(String by) ? by : ""));
            }
            return Optional.empty();
        } catch (IOException | Refusal | NumberFormatException takenOrDamaged) {
            return Optional.empty();
        }
    }

    private boolean remove(String name) {
        try {
            return Files.deleteIfExists(folder.resolve(name));
        } catch (IOException e) {
            return false;
        }
    }
}
