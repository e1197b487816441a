package dev.sluice.soak;

import dev.sluice.testing.Bastion;
import dev.sluice.testing.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What went wrong, and the figures of what did not. */
final class Findings {
    private static final int SHOWN = 40;

    private final List<String> planted = new ArrayList<>(
            List.of(Server.PASSWORD, Server.USER, Subject.HOST, Bastion.USER, Bastion.INNER_NAME, "127.0.0.1"));
    private final Map<String, Long> counts = new TreeMap<>();
    private final Map<String, Long> worst = new TreeMap<>();
    private int faults;
    private int late;

    synchronized void require(boolean holds, Supplier<String> otherwise) {
        if (!holds && ++faults <= SHOWN) {
            IO.println("FAULT " + otherwise.get());
        }
    }

    /** A starved machine gives these by the hundred, so they are shown apart and cannot crowd out a wrong answer. */
    synchronized void late(String what) {
        if (++late <= SHOWN) {
            IO.println("LATE  " + what);
        }
    }

    synchronized void plant(String secret) {
        planted.add(secret);
    }

    synchronized void requireNothingPlanted(String where, String text) {
        text.lines()
                .forEach(line ->
                        require(planted.stream().noneMatch(line::contains), () -> "A leak in " + where + ": " + line));
    }

    synchronized void count(String what, long more) {
        counts.merge(what, more, Long::sum);
    }

    synchronized void timed(String what, Duration duration) {
        worst.merge(what, duration.toMillis(), Math::max);
    }

    /** Prints the figures, and returns whether the run passed. */
    synchronized boolean report() {
        counts.forEach((what, count) -> IO.println("%7d  %s".formatted(count, what)));
        worst.forEach((what, millis) -> IO.println("%7d  ms at worst: %s".formatted(millis, what)));
        boolean passed = faults + late == 0;
        IO.println(passed ? "Passed." : "Failed, with %d faults and %d late answers.".formatted(faults, late));
        return passed;
    }
}
