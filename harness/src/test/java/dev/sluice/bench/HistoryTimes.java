package dev.sluice.bench;

import dev.sluice.adapter.state.AuditFolder;
import dev.sluice.adapter.state.FolderSearch;
import dev.sluice.application.console.Roles;
import dev.sluice.application.console.TrailHistory;
import dev.sluice.application.pipeline.Databases;
import dev.sluice.application.port.in.History;
import dev.sluice.application.port.in.History.Filter;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Log;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.wiring.SharedState;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.identity.People;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** Times what the console's History asks for, a page and its chart, on a million lines in files and in PostgreSQL. */
final class HistoryTimes {
    private static final int LINES = 1_000_000;
    private static final int WRITERS = 500;
    private static final Duration SPAN = Duration.ofDays(90);
    private static final Instant END = Instant.parse("2030-06-01T00:00:00Z");
    private static final Identity AUDITOR = Identity.local("auditor");
    private static final Log LOG = new TextLog(TextLog.Level.WARN, System.err, null);

    private record Case(String name, Identity person, Filter filter) {}

    private static final List<Case> CASES = List.of(
            new Case(
                    "The last day",
                    AUDITOR,
                    new Filter(END.minus(Duration.ofDays(1)), null, null, null, null, null, null)),
            new Case("Everything", AUDITOR, Filter.ALL),
            new Case("One person's own", new Identity("p7", Set.of(), Identity.Source.PROVIDER), Filter.ALL),
            new Case(
                    "Their errors on one connection", AUDITOR, new Filter(null, null, "p7", "c2", null, "error", null)),
            new Case("No match", AUDITOR, new Filter(null, null, "nobody", null, null, null, null)),
            new Case("The oldest ticket", AUDITOR, new Filter(null, null, null, null, null, null, "t0")));

    private HistoryTimes() {}

    static void print() {
        Path folder = Scratch.folder();
        try (AuditFolder files = new AuditFolder(folder, 0, Wiring.JSON, LOG)) {
            fill(files, 1);
        }
        long start = System.nanoTime();
        new FolderSearch(folder, Wiring.JSON).prepare();
        System.out.printf("They were indexed in %.0f s.%n", Wire.millisSince(start) / 1000);
        time("Files", () -> new FolderSearch(folder, Wiring.JSON));
        Path config = Sluice.withoutConfig().write("config.toml", """
                [state]
                url = "%s?sslmode=disable"
                password = "${PASSWORD}"
                """.formatted(
                        Backend.POSTGRESQL.newDatabase().url()));
        ConfigSource source = new ConfigSource(config, null, Map.of("PASSWORD", Server.PASSWORD), false);
        try (SharedState state = new SharedState(ConfigLoader.state(source))) {
            fill(state.trail(0, LOG), WRITERS);
            time("PostgreSQL", state::trailSearch);
        }
    }

    private static void time(String place, Supplier<AuditSearch> afterReload) {
        Roles roles = new Roles(new Databases(List.of(), null, List.of()), People.NOBODY);
        Markdown.header(place, "Entries", "First after a reload, ms", "Median of 11, ms", "Slowest, ms");
        for (Case each : CASES) {
            History history = new TrailHistory(afterReload.get(), roles);
            double[] millis = new double[12];
            int entries = 0;
            for (int run = 0; run < millis.length; run++) {
                long start = System.nanoTime();
                entries = history.page(each.person(), each.filter(), null)
                        .entries()
                        .size();
                var _ = history.hours(each.person(), each.filter());
                millis[run] = Wire.millisSince(start);
            }
            double[] later = DoubleStream.of(millis).skip(1).sorted().toArray();
            Markdown.row(each.name(), entries, millis[0], later[5], later[10]);
        }
    }

    private static void fill(AuditTrail trail, int writers) {
        AtomicInteger next = new AtomicInteger();
        AtomicInteger written = new AtomicInteger();
        long start = System.nanoTime();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int writer = 0; writer < writers; writer++) {
                threads.execute(() -> {
                    for (int at = next.getAndIncrement(); at < LINES; at = next.getAndIncrement()) {
                        Instant time = END.minus(SPAN).plusMillis(SPAN.toMillis() / LINES * at);
                        written.addAndGet(trail.append(time, line(at, time), false) ? 1 : 0);
                    }
                });
            }
        }
        System.out.printf(
                "%n%,d lines were written in %.0f s, by %d at once.%n",
                written.get(), Wire.millisSince(start) / 1000, writers);
    }

    /** Fifty people on five connections, each working in bursts of ten calls. One call in fifty is an approved write. */
    private static Value.Obj line(int at, Instant time) {
        SplittableRandom burst = new SplittableRandom(at / 10);
        int chance = new SplittableRandom(-at).nextInt(100);
        boolean write = at % 50 == 0;
        return new Fields()
                .put("v", 1)
                .put("id", HexFormat.of().toHexDigits((long) at))
                .put("ts", time.toString())
                .put("user", "p" + burst.nextInt(50))
                .put("tool", write ? "db_write_prod" : chance % 4 == 0 ? "db_schema" : "db_query_prod")
                .put("connection", "c" + burst.nextInt(5))
                .put("env", "prod")
                .put("schema", Value.NULL)
                .put("target", Value.NULL)
                .put(
                        "statement",
                        "SELECT o.id, o.status, c.name FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = ?")
                .put("param_count", 1)
                .put("permissions", Value.texts(List.of("read")))
                .put("undo", write ? "u" + at : null)
                .put(
                        "approval",
                        write
                                ? new Fields()
                                        .put("decision", "approved")
                                        .put("ticket", "t" + at)
                                        .build()
                                : null)
                .put("rows", 1)
                .put("truncated", false)
                .put("masked", Value.texts(List.of()))
                .put("outcome", chance < 2 ? "error" : chance < 10 ? "refused" : "ok")
                .put("code", Value.NULL)
                .put("duration_ms", 3)
                .build();
    }
}
