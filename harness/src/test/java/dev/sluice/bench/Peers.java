package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Measures Sluice and its peers in turn, on one PostgreSQL, and prints the medians of several rounds with their ratios. */
public final class Peers {
    private static final int ROWS = 1_000_000;

    private final Path cache;
    private final int warmUpCalls;
    private final Random keys = new Random(1);
    private final Map<Work, Map<String, List<Double>>> results = new EnumMap<>(Work.class);

    private enum Work {
        LAUNCH("Launch to first query's answer, ms"),
        COLD("Lookup by key, first 100 calls, ms"),
        WARM("Lookup by key, warm, ms"),
        THOUSAND_COLD("1,000 rows, first 10 calls, ms"),
        THOUSAND("1,000 rows, warm, ms"),
        BURST("200 lookups at once, ms"),
        SEARCH("Column search in 2,000 tables, ms"),
        MEMORY("Peak memory after 100 calls, MiB"),
        ROW_TOKENS("Tokens for 100 rows"),
        TOOL_TOKENS("Tokens for the tool list");

        private final String label;

        Work(String label) {
            this.label = label;
        }
    }

    private Peers(Path cache, int warmUpCalls) {
        this.cache = cache;
        this.warmUpCalls = warmUpCalls;
    }

    public static void main(String[] arguments) throws IOException {
        Peers bench = new Peers(Path.of(arguments[0]), arguments.length > 2 ? Integer.parseInt(arguments[2]) : 5_000);
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 7;
        List<Contender> contenders = Contender.all(bench.cache, database());
        // Round 0 is dropped: it warms this client, the page cache and the database.
        for (int round = 0; round <= rounds; round++) {
            System.err.println("Round " + round + " of " + rounds);
            for (Contender contender : contenders) {
                bench.measure(contender, round == rounds);
            }
            if (round == 0) {
                bench.results.clear();
            }
        }
        bench.print(contenders);
        System.out.println(
                "\nTokens for Sluice's tool list with ten mixed connections: " + Math.round(bench.mixedToolTokens()));
        System.exit(0);
    }

    private static Database database() {
        Database database = Backend.POSTGRESQL.start("--shared_buffers=512MB").newDatabase();
        database.execute("""
                CREATE TABLE orders AS SELECT n AS id, n %% 5000 AS customer_id, 'user' || n || '@example.com' AS email,
                  (ARRAY['open', 'paid', 'shipped'])[1 + n %% 3] AS status, (n %% 100000 / 100.0)::numeric(10, 2) AS total,
                  n %% 2 = 0 AS gift, timestamp '2026-01-01' + n * interval '7 seconds' AS placed_at, 'Leave at door ' || n %% 97 AS note
                FROM generate_series(1, %d) n""".formatted(ROWS), "ALTER TABLE orders ADD PRIMARY KEY (id)");
        database.execute(IntStream.range(0, 2_000)
                .mapToObj(n ->
                        "CREATE TABLE t%d (id int, name text, kind text, amount numeric, made date, a int, b int, ref_%<d_code text)"
                                .formatted(n))
                .toArray(String[]::new));
        database.execute("VACUUM ANALYZE");
        return database;
    }

    private void measure(Contender contender, boolean lastRound) throws IOException {
        long start = System.nanoTime();
        try (Wire wire = new Wire(contender.process().get())) {
            lookup(contender, wire);
            record(Work.LAUNCH, contender, Wire.millisSince(start));
            record(Work.COLD, contender, Wire.median(100, () -> lookup(contender, wire)));
            record(Work.MEMORY, contender, wire.mebibytes("VmHWM"));
            record(Work.THOUSAND_COLD, contender, Wire.median(10, () -> thousand(contender, wire)));
            Wire.median(warmUpCalls, () -> lookup(contender, wire));
            record(Work.WARM, contender, Wire.median(2_000, () -> lookup(contender, wire)));
            Wire.median(100, () -> thousand(contender, wire));
            record(Work.THOUSAND, contender, Wire.median(50, () -> thousand(contender, wire)));
            Wire.median(Math.ceilDiv(warmUpCalls, 1_000), () -> burst(contender, wire));
            record(Work.BURST, contender, Wire.median(9, () -> burst(contender, wire)));
            if (lastRound) {
                if (contender.search() != null) {
                    record(
                            Work.SEARCH,
                            contender,
                            wire.time(contender.search().apply("ref_1777").on(wire), "t1777"));
                }
                record(
                        Work.ROW_TOKENS,
                        contender,
                        tokens(
                                cache,
                                Wire.text(wire.exchange(contender
                                        .query()
                                        .apply(range(500_000, 100))
                                        .on(wire)))));
                if (!contender.name().equals(Contender.BARE)) {
                    record(
                            Work.TOOL_TOKENS,
                            contender,
                            tokens(cache, wire.tools().toString()));
                }
            }
        }
    }

    private double lookup(Contender contender, Wire wire) throws IOException {
        int key = 1 + keys.nextInt(ROWS);
        return wire.time(contender.query().apply(byKey(key)).on(wire), "user" + key + "@");
    }

    private double thousand(Contender contender, Wire wire) throws IOException {
        int from = 1 + keys.nextInt(ROWS - 1_000);
        return wire.time(contender.query().apply(range(from, 1_000)).on(wire), "user" + (from + 999) + "@");
    }

    private double burst(Contender contender, Wire wire) throws IOException {
        ByteArrayOutputStream requests = new ByteArrayOutputStream();
        IntStream.range(0, 200)
                .forEach(_ -> requests.writeBytes(
                        contender.query().apply(byKey(1 + keys.nextInt(ROWS))).on(wire)));
        long start = System.nanoTime();
        wire.send(requests.toByteArray());
        for (int i = 0; i < 200; i++) {
            assertThat(wire.receive()).contains("@example.com");
        }
        return Wire.millisSince(start);
    }

    private double mixedToolTokens() throws IOException {
        List<String> schemes = List.of("postgres", "mysql", "mariadb", "redis", "mongodb");
        String config = IntStream.range(0, 10)
                .mapToObj(n -> """
                [connections.%s_%s]
                url = "%s://127.0.0.1:%d"
                env = "%2$s"
                access = ["read"%s]
                require_opt_in = true
                """.formatted(
                                n == 2 ? "search" : schemes.get(n % 5),
                                n < 5 ? "dev" : "prod",
                                n == 2 ? "elasticsearch" : schemes.get(n % 5),
                                Scratch.port(),
                                n == 2 ? "" : ", \"update\""))
                .collect(Collectors.joining());
        try (Wire wire = new Wire(Contender.installed(cache, config).process())) {
            return tokens(cache, wire.tools().toString());
        }
    }

    static double tokens(Path cache, String text) {
        Command count =
                Command.of(cache.resolve("node/bin/node").toString(), "src/test/node/tokens.mjs", cache.toString());
        return Double.parseDouble(count.run(text).orFail().out());
    }

    private void record(Work work, Contender contender, double value) {
        results.computeIfAbsent(work, _ -> new LinkedHashMap<>())
                .computeIfAbsent(contender.name(), _ -> new ArrayList<>())
                .add(value);
    }

    private void print(List<Contender> contenders) {
        System.out.println(
                "| Work | " + contenders.stream().map(Contender::name).collect(Collectors.joining(" | "))
                        + " | Sluice ÷ DBHub | Sluice ÷ best peer |");
        System.out.println("|---".repeat(contenders.size() + 3) + "|");
        results.forEach((work, values) -> {
            List<Double> medians = contenders.stream()
                    .map(each -> values.containsKey(each.name()) ? Wire.median(values.get(each.name())) : Double.NaN)
                    .toList();
            double best = medians.stream()
                    .skip(2)
                    .filter(value -> !value.isNaN())
                    .min(Double::compare)
                    .orElseThrow();
            String cells = medians.stream()
                    .map(value -> value.isNaN()
                            ? "n/a"
                            : String.format(value < 1 ? "%.3f" : value < 100 ? "%.1f" : "%,.0f", value))
                    .collect(Collectors.joining(" | "));
            double own = medians.getFirst();
            System.out.printf("| %s | %s | %.3f | %.3f |%n", work.label, cells, own / medians.get(2), own / best);
        });
    }

    private static String byKey(int key) {
        return "SELECT * FROM orders WHERE id = " + key;
    }

    private static String range(int from, int count) {
        return "SELECT * FROM orders WHERE id BETWEEN %d AND %d ORDER BY id".formatted(from, from + count - 1);
    }
}
