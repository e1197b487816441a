package dev.sluice.it.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.adapter.state.store.Migrations;
import dev.sluice.adapter.state.store.StateStore;
import dev.sluice.adapter.state.store.StoredBudgets;
import dev.sluice.adapter.state.store.StoredJournal;
import dev.sluice.adapter.state.store.StoredTickets;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.application.port.out.JournalEntry.State;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.Spending;
import dev.sluice.application.port.out.Ticket;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.application.port.out.Tickets;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the state store does, whichever database holds it. */
@ParameterizedClass
@EnumSource(names = {"SQLITE", "POSTGRESQL"})
class StateContractIT {
    private static final Proposal WRITE = new Proposal(
            "print",
            "Change 'one' row?\né",
            new ApprovedRows(1, "keys", true),
            new Proposal.Page("live", "scope", "{}"));
    private static final Budgets.Account ACCOUNT = new Budgets.Account("ana", "live", Duration.ofHours(1));
    private static final byte[] ROWS = "password=Planted-row-5521".getBytes(UTF_8);

    @Parameter
    private Backend backend;

    private final Path keys = Scratch.folder().resolve("keys");
    private final List<StateStore> opened = new ArrayList<>();
    private Instant now = Instant.parse("2030-03-10T12:00:00Z");
    private StorePlace place;
    private StoredTickets tickets;
    private Budgets budgets;
    private Journal journal;

    @BeforeEach
    void open() {
        place = StorePlace.emptied(backend);
        StateStore store = anotherProcess();
        tickets = new StoredTickets(store);
        budgets = new StoredBudgets(store);
        journal = new StoredJournal(store, keys);
    }

    @AfterEach
    void close() {
        opened.forEach(StateStore::close);
    }

    @Test
    void anApprovalServesOnceAndOnlyItsOwnersOwnWrite() {
        String id = tickets.issue("", WRITE).id();
        assertThat(tickets.redeem("", "print")).isEmpty();
        StoredTickets terminal = new StoredTickets(anotherProcess());
        Ticket shown = terminal.waiting().getFirst();

        assertThat(terminal.decide(shown, true, "ada", "")).isTrue();
        assertThat(terminal.decide(shown, false, "bob", "")).isFalse();

        assertThat(tickets.redeem("", "other")).isEmpty();
        assertThat(tickets.redeem("ben", "print")).isEmpty();
        assertThat(tickets.redeem("", "print")).contains(new TicketDecision(id, WRITE, true, "ada", ""));
        assertThat(tickets.redeem("", "print")).isEmpty();
    }

    @Test
    void aRepeatedWriteKeepsOneTicket() {
        assertThat(tickets.issue("", WRITE).id())
                .isEqualTo(tickets.issue("", WRITE).id());
        Proposal recounted = new Proposal(
                "print",
                "Change two rows?",
                new ApprovedRows(2, null, false),
                new Proposal.Page("live", "scope", "{}"));

        tickets.issue("", recounted);

        assertThat(tickets.waiting()).extracting(Ticket::proposal).containsExactly(recounted);
    }

    @Test
    void aDeclineStaysUntilThePersonChangesTheirMind() {
        String id = tickets.issue("", WRITE).id();
        tickets.decide(tickets.undecided(id).orElseThrow(), false, "ada", "");

        for (int repeat = 0; repeat < 2; repeat++) {
            assertThat(tickets.redeem("", "print")).contains(new TicketDecision(id, WRITE, false, "ada", ""));
        }
        assertThat(tickets.waiting()).isEmpty();
        tickets.decide(tickets.undecided(id).orElseThrow(), true, "ada", "");
        assertThat(tickets.redeem("", "print")).contains(new TicketDecision(id, WRITE, true, "ada", ""));
    }

    @Test
    void anExpiredTicketCannotBeApprovedAndLeavesNothing() {
        tickets.issue("", WRITE);
        Ticket shown = tickets.waiting().getFirst();

        now = now.plus(Proposal.LIFETIME);

        assertThat(tickets.decide(shown, true, "ada", "")).isFalse();
        assertThat(tickets.redeem("", "print")).isEmpty();
        assertThat(place.number("SELECT count(*) FROM tickets")).isZero();
    }

    @Test
    void aTeamsTicketLastsAnHourAndCanBeReadForAWeekMore() {
        String id = tickets.issue("ana", WRITE).id();
        now = now.plus(Duration.ofMinutes(59));
        assertThat(tickets.issue("ana", WRITE)).isEqualTo(new Tickets.Filed(id, false));
        assertThat(tickets.of("ben", Set.of("live"))).extracting(Ticket::state).containsExactly(Ticket.State.WAITING);
        assertThat(tickets.of("ben", Set.of("other"))).isEmpty();
        assertThat(tickets.of("", Set.of())).isEmpty();
        tickets.decide(tickets.find(id).orElseThrow(), true, "ben", "");

        now = now.plus(Duration.ofHours(1));
        assertThat(tickets.redeem("ana", "print")).isEmpty();
        assertThat(tickets.of("ana", Set.of())).extracting(Ticket::state).containsExactly(Ticket.State.EXPIRED);
        now = now.plus(Duration.ofDays(7));
        assertThat(tickets.find(id)).isEmpty();
    }

    @Test
    void spendingIsSharedAndRollsOutOfTheWindow() {
        Instant start = now;
        budgets.charge(ACCOUNT, now, _ -> new Spending(1, 100, 0)).amend().accept(new Spending(0, -93, 5));
        now = now.plus(Duration.ofMinutes(30));
        new StoredBudgets(anotherProcess()).charge(ACCOUNT, now, _ -> new Spending(1, 1, 1));

        assertThat(total(ACCOUNT)).isEqualTo(new Spending(2, 8, 6));
        assertThat(total(new Budgets.Account("ben", "live", ACCOUNT.window()))).isEqualTo(Spending.NONE);
        assertThat(budgets.slots(ACCOUNT, now).getFirst())
                .isEqualTo(new Budgets.Slot(start.plus(ACCOUNT.window()), new Spending(1, 7, 5)));
        now = start.plus(ACCOUNT.window());
        assertThat(total(ACCOUNT)).isEqualTo(new Spending(1, 1, 1));
        budgets.forgive(ACCOUNT);
        assertThat(total(ACCOUNT)).isEqualTo(Spending.NONE);
    }

    @Test
    void aChargeUnderAClockThatRanAheadDoesNotHoldTheBudgetForYears() {
        budgets.charge(ACCOUNT, now.plus(Duration.ofDays(365)), _ -> new Spending(200, 0, 0));

        assertThat(total(ACCOUNT)).isEqualTo(Spending.NONE);
    }

    @Test
    void anEntryComesBackExactlyAndIsStoredSealed() {
        byte[] large = new byte[9 << 20];
        new Random(1).nextBytes(large);
        journal.keep(entry("small"), ROWS);
        journal.keep(entry("empty"), new byte[0]);
        now = now.plusSeconds(1);
        journal.keep(entry("large"), large);

        Journal later = new StoredJournal(anotherProcess(), keys);
        assertThat(later.contents("small")).contains(ROWS);
        assertThat(later.contents("empty")).contains(new byte[0]);
        for (int reading = 0; reading < 2; reading++) {
            assertThat(later.contents("large")).contains(large);
        }
        assertThat(later.recent(1)).containsExactly(entry("large"));
        assertThat(later.find("no\0ne")).isEmpty();
        assertThat(place.text("SELECT encrypted FROM journal_contents WHERE id = 'small'"))
                .hasSizeGreaterThan(ROWS.length)
                .doesNotContain("Planted");
    }

    @Test
    void anEntrysContentsCanBeReplaced() {
        journal.keep(entry("one"), new byte[3]);

        journal.replace(entry("one"), ROWS);

        assertThat(journal.contents("one")).contains(ROWS);
    }

    @Test
    void ofManyThatClaimAnEntryOneSucceeds() {
        JournalEntry written = entry("one");
        journal.keep(written, ROWS);

        List<CompletableFuture<Boolean>> claims = Stream.generate(() -> new StoredJournal(anotherProcess(), keys))
                .limit(6)
                .map(other -> CompletableFuture.supplyAsync(
                        () -> other.move(written, written.in(State.UNDOING, now)), Thread::startVirtualThread))
                .toList();

        assertThat(claims.stream().filter(CompletableFuture::join)).hasSize(1);
        assertThat(journal.find("one")).contains(written.in(State.UNDOING, now));
    }

    @Test
    void entriesThatExpireOrAreDiscardedLeaveNothing() {
        journal.keep(entry("old"), ROWS);
        now = now.plus(Duration.ofDays(7));
        journal.keep(entry("failed"), ROWS);
        journal.keep(entry("new"), ROWS);
        journal.discard("failed");

        assertThat(journal.recent(10)).extracting(JournalEntry::id).containsExactly("new");
        assertThat(place.number("SELECT count(*) FROM journal_contents")).isOne();
    }

    @Test
    void aLostKeyIsNamedAndServesAgainOnceItIsBack() throws IOException {
        journal.keep(entry("before"), ROWS);
        Path key;
        try (Stream<Path> files = Files.list(keys)) {
            key = files.findFirst().orElseThrow();
        }
        Path aside = Files.move(key, keys.resolveSibling("aside"));
        journal.keep(entry("after"), ROWS);

        assertThatThrownBy(() -> journal.contents("before"))
                .hasMessageContainingAll("is lost", String.valueOf(key.getFileName()));
        Files.move(aside, key);
        assertThat(journal.contents("before")).contains(ROWS);
        assertThat(journal.contents("after")).contains(ROWS);
    }

    @Test
    void anEntryThatWasAimedAtAnotherDatabaseDoesNotOpen() {
        journal.keep(entry("one"), ROWS);

        place.execute("UPDATE journal SET database_digest = 'other'");

        assertThatThrownBy(() -> journal.contents("one")).hasMessageContaining("is damaged");
    }

    @Test
    void aNewerOrDamagedStoreIsRefusedAndLeftAlone() {
        journal.keep(entry("one"), ROWS);
        place.execute("UPDATE schema_version SET version = version + 100");

        assertThatThrownBy(() -> tickets.issue("", WRITE)).hasMessageContaining("a newer Sluice");
        assertThatThrownBy(anotherProcess()::check).hasMessageContaining("a newer Sluice");

        place.execute("UPDATE schema_version SET version = version - 100", "DROP TABLE tickets");
        assertThatThrownBy(() -> tickets.issue("", WRITE)).hasMessageContaining("is damaged");
        assertThat(journal.contents("one")).contains(ROWS);
    }

    @Test
    void aStoreOfEachEarlierVersionIsMigratedWithItsRows() throws Exception {
        List<String> steps = Migrations.CURRENT.steps();
        for (int version = 1; version < steps.size(); version++) {
            place = StorePlace.emptied(backend);
            migrate(steps.subList(0, version));
            place.execute("INSERT INTO spending VALUES ('ana', 'live', 1, 2, 3, 4, "
                    + now.plusSeconds(60).toEpochMilli() + ")");

            StateStore store = anotherProcess();
            new StoredJournal(store, keys).keep(entry("one"), ROWS);

            assertThat(new StoredBudgets(store).slots(ACCOUNT, now))
                    .extracting(Budgets.Slot::spent)
                    .containsExactly(new Spending(2, 3, 4));
            assertThat(place.number("SELECT version FROM schema_version")).isEqualTo(steps.size());
        }
    }

    @Test
    void aMigrationThatFailsChangesNothing() {
        String id = tickets.issue("", WRITE).id();
        List<String> steps = new ArrayList<>(Migrations.CURRENT.steps());
        steps.addAll(List.of("DROP TABLE tickets", "DROP TABLE absent"));

        assertThatThrownBy(() -> migrate(steps)).isInstanceOf(SQLException.class);

        assertThat(new StoredTickets(anotherProcess()).undecided(id)).isPresent();
    }

    private void migrate(List<String> steps) throws SQLException, IOException {
        StateLink link = place.backend().open();
        try {
            new Migrations(steps).apply(link);
        } finally {
            link.close();
        }
    }

    private StateStore anotherProcess() {
        opened.add(new StateStore(place.backend(), () -> now));
        return opened.getLast();
    }

    private Spending total(Budgets.Account account) {
        List<Spending> seen = new ArrayList<>();
        budgets.charge(account, now, total -> {
            seen.add(total);
            return Spending.NONE;
        });
        return seen.getFirst();
    }

    private JournalEntry entry(String id) {
        return new JournalEntry(
                id, "ana", "live", "digest", "delete 1 row", now, now.plus(Duration.ofDays(7)), State.WRITTEN, now);
    }
}
