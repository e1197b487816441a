package dev.sluice.adapter.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.TicketDecision;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TicketFolderTest {
    private static final Proposal WRITE = new Proposal("print", "Change one row?", new ApprovedRows(1, "keys", true));

    @TempDir
    private Path folder;

    private Instant now = Instant.parse("2030-03-10T12:00:00Z");
    private TicketFolder tickets;

    @BeforeEach
    void open() {
        tickets = new TicketFolder(folder, new JacksonJson(), () -> now);
    }

    @Test
    void anApprovalServesOnceAndOnlyItsOwnWrite() throws IOException {
        String id = tickets.issue(WRITE);
        assertThat(tickets.redeem("print")).isEmpty();

        assertThat(tickets.decide(tickets.waiting().getFirst(), true, "ada")).isTrue();

        assertThat(tickets.redeem("other")).isEmpty();
        assertThat(tickets.redeem("print")).contains(new TicketDecision(id, WRITE, true, "ada"));
        assertThat(tickets.redeem("print")).isEmpty();
    }

    @Test
    void aRepeatedWriteKeepsOneTicket() {
        assertThat(tickets.issue(WRITE)).isEqualTo(tickets.issue(WRITE));

        Proposal recounted = new Proposal("print", "Change two rows?", new ApprovedRows(2, "keys", true));
        tickets.issue(recounted);

        assertThat(tickets.waiting()).extracting(TicketFolder.Ticket::proposal).containsExactly(recounted);
    }

    @Test
    void anExpiredTicketCannotBeApprovedAndLeavesNothing() throws IOException {
        tickets.issue(WRITE);
        TicketFolder.Ticket shown = tickets.waiting().getFirst();

        now = now.plus(Proposal.LIFETIME);

        assertThat(tickets.decide(shown, true, "ada")).isFalse();
        assertThat(tickets.redeem("print")).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }
}
