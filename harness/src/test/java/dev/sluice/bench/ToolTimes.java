package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Does each tool's work on one engine, near and far, at the usual size and at ten times that. */
final class ToolTimes {
    private static final Duration ROUND_TRIP = Duration.ofMillis(20);

    /** Time for the last call's clean-up, so that it is not counted as this one's. */
    private static final Duration SETTLE = Duration.ofMillis(60);

    private static final int USUAL_THOUSANDS = 5;

    private final Backend backend;
    private final Stock stock;
    private final Session session;
    private final @Nullable FaultProxy proxy;
    private final Map<String, List<Figures>> table = new LinkedHashMap<>();

    private final Map<String, Double> leastMillis = new HashMap<>();

    /** The last round of each size is far. */
    private boolean far;

    private record Figures(double near, double far, double trips) {}

    private ToolTimes(Backend backend, Session session, @Nullable FaultProxy proxy) {
        this.backend = backend;
        this.stock = Stock.of(backend);
        this.session = session;
        this.proxy = proxy;
    }

    static void print(Path cache, Backend backend) {
        try (Server server = backend == Backend.MONGODB ? replicaSet() : backend.start();
                FaultProxy proxy = backend == Backend.SQLITE ? null : new FaultProxy(server)) {
            Database near = server.newDatabase();
            Database reached = proxy == null ? near : near.via(proxy);
            try (Session session = Contender.installed(cache, config(backend, reached))
                    .onElicitation(_ -> ElicitResult.builder(ElicitResult.Action.ACCEPT)
                            .content(Map.of("approve", true))
                            .build())
                    .serve()) {
                new ToolTimes(backend, session, proxy).print(near);
            }
        }
    }

    /** Production has transactions, which a standalone server lacks. */
    private static Server replicaSet() {
        Server server = Backend.MONGODB.start("--replSet", "rs");
        Database admin = server.database("admin");
        admin.execute("{replSetInitiate: {_id: 'rs', members: [{_id: 0, host: '" + server.address() + "'}]}}");
        Await.until("a primary", () -> admin.execute("{hello: 1}").contains("\"isWritablePrimary\": true"));
        return server;
    }

    private static String config(Backend backend, Database database) {
        String[] access = backend == Backend.OPENSEARCH
                ? new String[] {"read"}
                : new String[] {"read", "insert", "update", "delete"};
        return "default_connection = \"dev\"\n[limits]\nmax_chars = 1000000\n" + database.config("dev", "dev", access)
                + database.config("live", "prod", access) + "budget = { queries = 1000000, rows = 10000000 }\n";
    }

    private void print(Database database) {
        stock.start().forEach(database::execute);
        int grown = 0;
        for (int size : List.of(1, 10)) {
            database.execute(IntStream.rangeClosed(grown * stock.tables() + 1, size * stock.tables())
                    .mapToObj(stock.table())
                    .toArray(String[]::new));
            database.execute(IntStream.range(grown * USUAL_THOUSANDS, size * USUAL_THOUSANDS)
                    .mapToObj(stock.thousand())
                    .toArray(String[]::new));
            if (backend == Backend.POSTGRESQL) {
                database.execute("ANALYZE");
            }
            grown = size;
            leastMillis.clear();
            for (int round = 1; round <= 4; round++) {
                far = round == 4;
                reads(size);
                structure(size);
                writes(size);
                if (round >= 3) {
                    commands();
                }
            }
        }
        Markdown.header("Work", "Near, ms", "× 10", "Far, ms", "× 10", "Round trips", "× 10");
        table.forEach((work, sizes) -> {
            Figures usual = sizes.getFirst();
            Figures large = sizes.getLast();
            Markdown.row(work, usual.near(), large.near(), usual.far(), large.far(), usual.trips(), large.trips());
        });
    }

    private void reads(int size) {
        int rows = 100 * size;
        Map<String, ?> pages = Map.of("target", "orders", "limit", rows);
        Map<String, ?> half = with(stock.read().apply(2 * rows), "limit", rows);
        time("Read one row", Workload.email(1), "db_query", stock.read().apply(1));
        Answer ofQuery = time("First page of a query", Workload.email(rows / 2), "db_query", half);
        time("Second page of a query", "@example", "db_query", after(half, ofQuery));
        Answer ofTarget = time("First page of a target", "@example", "db_query", pages);
        time("Second page of a target", "@example", "db_query", after(pages, ofTarget));
        if (backend != Backend.REDIS && backend != Backend.OPENSEARCH) {
            time("Explain", "orders", "db_query", with(stock.read().apply(rows), "explain", true));
        }
        time(
                "Export",
                "\"count\":" + size * USUAL_THOUSANDS * 1_000,
                "db_query",
                Map.of("target", "orders", "export", "jsonl"));
    }

    private void structure(int size) {
        time("`db_list`", "live", "db_list", Map.of());
        time("Overview", "version", "db_schema", Map.of());
        time("Describe one", "orders", "db_schema", Map.of("target", "orders"));
        if (backend != Backend.REDIS) {
            String several = Stock.each(1, 5 * size, ",", n -> "t" + n);
            time("Describe several", "ref_5_code", "db_schema", Map.of("target", several));
            time("Search", "ref_3_code", "db_schema", Map.of("search", "ref_3_"));
            time("Compare", "live", "db_schema", Map.of("compare", "live"));
        }
        time("Health", "findings", "db_health", Map.of());
        stock.topics().forEach(topic -> time("Health: " + topic, "findings", "db_health", Map.of("topic", topic)));
    }

    /** Each write is taken back, so that the next round finds the same rows. */
    private void writes(int size) {
        new TreeMap<>(stock.writes()).forEach((name, arguments) -> {
            Map<String, ?> write = arguments.apply(5 * size);
            Map<String, ?> dryRun = with(write, "dry_run", true);
            time("Dry run: " + name, "\"dry_run\":true", "db_write", dryRun);
            time("Production preview: " + name, "\"effects\"", "db_write_prod", dryRun);
            Answer done = time("Approved write: " + name, "\"undo\"", "db_write_prod", write);
            time(
                    "Approved undo: " + name,
                    "\"affected\"",
                    "db_write_prod",
                    Map.of("undo", done.json().get("undo").asString()));
            if (name.equals("update")) {
                time("Write on dev: update", "\"affected\":" + 5 * size, "db_write", write);
            }
        });
    }

    private void commands() {
        for (String command : List.of("doctor", "verify")) {
            String out = time(
                    "`sluice " + command + "`",
                    () -> session.sluice().run(command, "dev").out());
            assertThat(out).contains("dev");
        }
    }

    private Answer time(String work, String expected, String tool, Map<String, ?> arguments) {
        Answer answer = time(work, () -> session.call(tool, arguments));
        assertThat(answer.json().toString()).as(work).contains(expected);
        return answer;
    }

    /** The least of the near rounds is kept, since the first loads classes and learns facts. */
    private <T> T time(String work, Supplier<T> call) {
        FaultProxy distant = far ? proxy : null;
        if (distant != null) {
            LockSupport.parkNanos(SETTLE.toNanos());
            distant.delay(ROUND_TRIP);
        }
        int before = distant == null ? 0 : distant.waits();
        long start = System.nanoTime();
        T result = call.get();
        double millis = Wire.millisSince(start);
        double trips = distant == null ? Double.NaN : distant.waits() - before;
        double least = leastMillis.merge(work, millis, Math::min);
        if (far) {
            table.computeIfAbsent(work, _ -> new ArrayList<>())
                    .add(new Figures(least, distant == null ? Double.NaN : millis, trips));
        }
        if (distant != null) {
            distant.delay(Duration.ZERO);
        }
        return result;
    }

    private static Map<String, ?> after(Map<String, ?> arguments, Answer page) {
        return with(arguments, "cursor", Objects.requireNonNull(page.nextCursor(), page.headline()));
    }

    private static Map<String, ?> with(Map<String, ?> arguments, String name, Object value) {
        Map<String, Object> more = new HashMap<>(arguments);
        more.put(name, value);
        return more;
    }
}
