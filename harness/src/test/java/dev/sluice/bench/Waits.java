package dev.sluice.bench;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Measures where people wait: the parts that are named, each as a Markdown table. */
public final class Waits {
    /** Below 1, the data and the runs are smaller, to try the benchmark out. */
    private static final double SCALE =
            Double.parseDouble(Objects.requireNonNullElse(System.getenv("SLUICE_BENCH_SCALE"), "1"));

    private static final List<String> PARTS = List.of("far", "heavy", "http", "jobs");

    private Waits() {}

    public static void main(String[] arguments) throws Exception {
        Path cache = Path.of(arguments[0]);
        List<String> parts = List.of(arguments).subList(1, arguments.length);
        if (!PARTS.containsAll(parts)) {
            System.err.println("Cannot time " + String.join(" ", parts) + ". Choose from: " + String.join(" ", PARTS));
            System.exit(2);
        }
        Server postgres = Backend.POSTGRESQL.start(Wide.roomForTheData(Backend.POSTGRESQL));
        for (String part : parts) {
            long start = System.nanoTime();
            switch (part) {
                case "far" -> FarTimes.print(cache, postgres);
                case "heavy" -> HeavyTimes.print(cache, postgres);
                case "http" -> HttpRates.print(cache, postgres);
                default -> JobCosts.print(cache, postgres);
            }
            System.err.printf("%s took %.0f s%n", part, Wire.millisSince(start) / 1000);
        }
        System.exit(0);
    }

    static int scaled(int full) {
        return (int) Math.max(1, full * SCALE);
    }
}
