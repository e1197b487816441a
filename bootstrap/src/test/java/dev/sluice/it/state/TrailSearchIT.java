package dev.sluice.it.state;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.state.AuditFolder;
import dev.sluice.adapter.state.FolderSearch;
import dev.sluice.adapter.state.store.StateStore;
import dev.sluice.adapter.state.store.StoredTrail;
import dev.sluice.adapter.state.store.StoredTrailSearch;
import dev.sluice.application.console.Roles;
import dev.sluice.application.console.TrailHistory;
import dev.sluice.application.pipeline.Databases;
import dev.sluice.application.port.in.History;
import dev.sluice.application.port.in.History.Filter;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.application.port.out.AuditSearch.Position;
import dev.sluice.application.port.out.AuditSearch.Selection;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Log;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.identity.People;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both searches against a plain filter of the lines that were written. */
class TrailSearchIT {
    private static final Instant START = Instant.parse("2030-03-10T00:00:00Z");
    private static final Identity AUDITOR = Identity.local("root");
    private static final List<Line> LINES = new ArrayList<>();
    private static final Path FOLDER = Scratch.folder().resolve("audit");
    private static final Log STRICT = new Log() {
        @Override
        public void warn(String message) {
            throw new AssertionError(message);
        }

        @Override
        public void debug(Supplier<String> message) {}
    };
    private static StateStore store;

    private record Line(String id, Instant time, String user, String connection, String outcome, String ticket) {
        Value.Obj fields() {
            return new Fields()
                    .put("id", id)
                    .put("ts", time.toString())
                    .put("user", user)
                    .put("tool", "db_write_prod")
                    .put("connection", connection)
                    .put("statement", "é\0\n")
                    .put(
                            "approval",
                            ticket == null
                                    ? null
                                    : new Fields()
                                            .put("decision", "pending")
                                            .put("ticket", ticket)
                                            .build())
                    .put("outcome", outcome)
                    .build();
        }
    }

    @BeforeAll
    static void write() {
        store = new StateStore(StorePlace.in(Backend.POSTGRESQL.newDatabase()).backend(), () -> START);
        Random random = new Random(7);
        Instant time = START;
        try (AuditFolder folder = new AuditFolder(FOLDER, 0, Wiring.JSON, STRICT)) {
            List<AuditTrail> trails = List.of(folder, new StoredTrail(store, 0, Wiring.JSON, STRICT));
            for (int i = 0; i < 600; i++) {
                // Every third shares its millisecond with the one before.
                time = time.plusMillis(i % 3 == 0 ? 0 : random.nextInt(3_000_000));
                Line line = new Line(
                        "c" + i,
                        time,
                        List.of("ana", "token:ana", "ben").get(random.nextInt(3)),
                        random.nextBoolean() ? "live" : "dev",
                        List.of("ok", "ok", "refused", "error", "intent").get(random.nextInt(5)),
                        random.nextInt(4) == 0 ? "t" + random.nextInt(2) : null);
                LINES.add(line);
                trails.forEach(trail -> assertThat(trail.append(line.time(), line.fields(), false))
                        .isTrue());
            }
        }
    }

    @AfterAll
    static void close() {
        store.close();
    }

    static List<AuditSearch> searches() {
        return List.of(new FolderSearch(FOLDER, Wiring.JSON), new StoredTrailSearch(store, Wiring.JSON));
    }

    @ParameterizedTest
    @MethodSource("searches")
    void pagesHoldEachMatchOnceNewestFirst(AuditSearch search) {
        History history = history(search);
        Instant since = LINES.get(101).time();
        Instant until = LINES.get(500).time();
        Predicate<Line> ended = line -> !line.outcome().equals("intent");

        assertThat(all(history, AUDITOR, Filter.ALL)).isEqualTo(expected(ended));
        assertThat(all(history, AUDITOR, new Filter(since, until, null, "live", "db_write_prod", null, null)))
                .isEqualTo(expected(ended.and(line -> line.connection().equals("live")
                        && !line.time().isBefore(since)
                        && line.time().isBefore(until))));
        assertThat(all(history, AUDITOR, new Filter(null, null, "ben", null, null, "intent", null)))
                .isEqualTo(expected(ended.negate().and(line -> line.user().equals("ben"))));
        assertThat(all(history, AUDITOR, new Filter(null, null, null, null, null, null, "t1")))
                .isEqualTo(expected(line -> "t1".equals(line.ticket())));
        assertThat(all(history, AUDITOR, new Filter(Instant.MIN, Instant.MAX, "' OR ''='\0", null, null, null, null)))
                .isEmpty();
        assertThatThrownBy(() -> history.page(AUDITOR, Filter.ALL, "1; --")).hasMessageContaining("not a page");
    }

    @ParameterizedTest
    @MethodSource("searches")
    void aPersonSeesTheirOwnAndWhatTheyMayApprove(AuditSearch search) {
        History history = history(search);
        Identity ana = new Identity("ana", Set.of(), Identity.Source.PROVIDER);

        assertThat(all(history, ana, Filter.ALL))
                .isEqualTo(expected(
                        line -> line.user().equals("ana") && !line.outcome().equals("intent")));
        assertThat(all(history, ana, new Filter(null, null, "ben", null, null, null, null)))
                .isEmpty();
        assertThat(all(history, ana, new Filter(null, null, null, null, null, null, "t0")))
                .isEqualTo(expected(line -> line.user().equals("ana") && "t0".equals(line.ticket())));
        Selection approver =
                new Selection(0, 1L << 45, null, null, null, "ok", new AuditSearch.Viewer("ana", Set.of("live")));
        assertThat(search.before(Position.END, approver, 1_000).stream().map(found -> Trees.text(found.line(), "id")))
                .isEqualTo(expected(line -> line.outcome().equals("ok")
                        && (line.user().equals("ana")
                                || (line.ticket() != null && line.connection().equals("live")))));
    }

    @ParameterizedTest
    @MethodSource("searches")
    void hoursCountTheCallsThatEndedInThem(AuditSearch search) {
        List<History.Hour> expected = new ArrayList<>();
        for (Instant hour = START; hour.isBefore(START.plus(Duration.ofHours(50))); hour = hour.plusSeconds(3_600)) {
            long number = hour.getEpochSecond() / 3_600;
            List<String> ended = LINES.stream()
                    .filter(line -> line.user().equals("ben") && line.time().getEpochSecond() / 3_600 == number)
                    .map(Line::outcome)
                    .filter(outcome -> !outcome.equals("intent"))
                    .toList();
            if (!ended.isEmpty()) {
                expected.add(new History.Hour(
                        hour,
                        ended.size(),
                        ended.stream().filter("refused"::equals).count(),
                        ended.stream().filter("error"::equals).count()));
            }
        }
        Filter period =
                new Filter(START.plusSeconds(3_599), START.plusSeconds(49 * 3_600 + 1), null, null, null, null, null);

        assertThat(history(search).hours(new Identity("ben", Set.of(), Identity.Source.PROVIDER), period))
                .isNotEmpty()
                .isEqualTo(expected);
    }

    @Test
    void theStoreIsReadOldestFirstAcrossItsChunks() {
        StoredTrailSearch search = new StoredTrailSearch(store, Wiring.JSON);
        for (long last : List.of(1L, 2L, 550L, 601L, Long.MAX_VALUE)) {
            List<String> read = new ArrayList<>();
            search.readLast(last, 0, Long.MAX_VALUE, _ -> true, line -> read.add(line.text("id")));

            assertThat(read)
                    .isEqualTo(expected(_ -> true).stream().limit(last).toList().reversed());
        }
    }

    @Test
    void theStoreDropsTheOldestHourThatHasExpired() {
        StorePlace place = StorePlace.emptied(Backend.SQLITE);
        try (StateStore later = new StateStore(place.backend(), () -> START.plus(Duration.ofDays(3)))) {
            AuditTrail keepsAll = new StoredTrail(later, 0, Wiring.JSON, STRICT);
            keepsAll.append(START, new Line("old", START, "ana", "live", "ok", "t").fields(), false);
            Instant recent = START.plus(Duration.ofDays(2));
            new StoredTrail(later, 2, Wiring.JSON, STRICT)
                    .append(recent, new Line("new", recent, "ana", "live", "ok", "t").fields(), false);

            Await.until("one line is left", () -> place.number("SELECT count(*) FROM audit") == 1);
            for (String table : List.of("audit", "audit_mentions", "audit_hours")) {
                assertThat(place.number("SELECT min(ts) FROM " + table)).isEqualTo(recent.toEpochMilli());
            }
        }
    }

    @Test
    void aFileIsFollowedAsItGrowsAndWhenItIsReplaced() throws IOException {
        Path folder = Scratch.folder();
        Path file = folder.resolve(LocalDate.ofInstant(START, ZoneId.systemDefault()) + ".jsonl");
        History history = history(new FolderSearch(folder, Wiring.JSON));
        String second = text("second");

        Files.writeString(file, "damaged\n" + text("first") + second.substring(0, 20));
        assertThat(all(history, AUDITOR, Filter.ALL)).containsExactly("first");
        Files.writeString(file, second.substring(20), APPEND);
        assertThat(all(history, AUDITOR, Filter.ALL)).containsExactly("second", "first");
        Files.writeString(file, text("other"));
        assertThat(all(history, AUDITOR, Filter.ALL)).containsExactly("other");
    }

    @Test
    void anotherProcessUsesASavedIndexUnlessItOrItsDayHasChanged() throws IOException {
        Path folder = Scratch.folder();
        Path file = folder.resolve(LocalDate.ofInstant(START, ZoneId.systemDefault()) + ".jsonl");
        Path index = folder.resolve("." + file.getFileName() + ".index1");
        Filter bens = new Filter(null, null, "ben", null, null, null, null);
        String day = text("first")
                + text("needle").replace("ana", "ben")
                + text("other").repeat(600);
        Supplier<History> restarted = () -> history(new FolderSearch(folder, Wiring.JSON));
        Files.writeString(file, day);
        new FolderSearch(folder, Wiring.JSON).prepare();

        // Only a search that read the old lines again would find the first.
        Files.writeString(file, day.replaceFirst("ana", "ben") + text("later").replace("ana", "ben"));
        assertThat(all(restarted.get(), AUDITOR, bens)).containsExactly("later", "needle");

        Files.write(index, Arrays.copyOf(Files.readAllBytes(index), 100));
        assertThat(all(restarted.get(), AUDITOR, bens)).containsExactly("later", "needle", "first");

        Files.writeString(file, text("another").replace("ana", "ben") + day + day);
        assertThat(all(restarted.get(), AUDITOR, bens)).containsExactly("needle", "needle", "another");
    }

    private static String text(String id) {
        return Wiring.JSON.write(new Line(id, START, "ana", "live", "ok", null).fields()) + "\n";
    }

    private static History history(AuditSearch search) {
        return new TrailHistory(search, new Roles(new Databases(List.of(), null, List.of()), People.NOBODY));
    }

    private static List<String> all(History history, Identity person, Filter filter) {
        List<String> ids = new ArrayList<>();
        String older = null;
        do {
            History.Page page = history.page(person, filter, older);
            page.entries().forEach(entry -> ids.add(entry.id()));
            older = page.older();
        } while (older != null);
        return ids;
    }

    private static List<String> expected(Predicate<Line> wanted) {
        List<String> ids =
                LINES.reversed().stream().filter(wanted).map(Line::id).toList();
        assertThat(ids).isNotEmpty();
        return ids;
    }
}
