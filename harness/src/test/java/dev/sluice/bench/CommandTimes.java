package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The installed commands from start to exit, on a small SQLite database. */
final class CommandTimes {
    private static final int QUICK_RUNS = 3;
    private static final int REFUSED_EVERY = 1_000;

    private CommandTimes() {}

    static void print(Path cache) throws IOException {
        Database database = Backend.SQLITE.newDatabase();
        database.execute(
                "CREATE TABLE orders (id integer PRIMARY KEY, note text)", "INSERT INTO orders VALUES (7, 'lamp')");
        Sluice sluice = Contender.installed(cache, database.config("shop", "dev", "read"));

        Markdown.header("Command", "Median, ms", "Processor time, ms", "Peak memory, MiB");
        quick(sluice, "luice", "--version");
        quick(sluice, "doctor", "--help");
        quick(sluice, "lamp", "call", "db_query", "query=SELECT * FROM orders WHERE id = 7");
        String accepted = sluice.auditText().lines().findFirst().orElseThrow();
        sluice.run("call", "db_query", "query=SELECT 1; SELECT 2");
        String refused = sluice.auditText().lines().toList().getLast();
        quick(sluice, "SQLite", "doctor");
        quick(sluice, "refuse", "verify");
        quick(sluice, "shop", "list");
        quick(sluice, "journal", "undo");
        quick(sluice, "waiting", "approve");
        quick(sluice, "db_query", "register", "claude-code");
        quick(sluice, "***", "demo");

        for (int lines : List.of(100_000, 1_000_000)) {
            Sluice reader = withTrail(cache, database, lines, accepted, refused);
            time(
                    "`audit --outcome refused --json`, %,d lines".formatted(lines),
                    1,
                    out -> assertThat(out.lines()).hasSize(lines / REFUSED_EVERY),
                    () -> reader.process("audit", "--outcome", "refused", "--json"));
            time(
                    "`audit --last 20`, %,d lines".formatted(lines),
                    1,
                    out -> assertThat(out.lines().filter(line -> line.contains("db_query")))
                            .hasSize(20),
                    () -> reader.process("audit", "--last", "20"));
        }
    }

    /** The trail repeats two lines that Sluice itself wrote. */
    private static Sluice withTrail(Path cache, Database database, int lines, String accepted, String refused)
            throws IOException {
        Sluice sluice = Contender.installed(cache, database.config("shop", "dev", "read"));
        Path file = Files.createDirectories(sluice.auditFolder()).resolve(LocalDate.now(ZoneOffset.UTC) + ".jsonl");
        try (Writer trail = Files.newBufferedWriter(file)) {
            for (int n = 0; n < lines; n++) {
                trail.append(n % REFUSED_EVERY == 0 ? refused : accepted).append('\n');
            }
        }
        return sluice;
    }

    private static void quick(Sluice sluice, String expected, String... arguments) {
        time(
                "`" + arguments[0] + "`",
                QUICK_RUNS,
                out -> assertThat(out).contains(expected),
                () -> sluice.process(arguments));
    }

    private static void time(String label, int runs, Consumer<String> check, Supplier<ProcessBuilder> command) {
        List<Double> millis = new ArrayList<>();
        List<Double> processor = new ArrayList<>();
        double peak = 0;
        while (millis.size() < runs) {
            ProcessBuilder process = command.get();
            process.command().addAll(0, List.of("/usr/bin/time", "--format", "\\n%U %S %M"));
            long start = System.nanoTime();
            Command.Result result = new Command(process).run();
            millis.add(Wire.millisSince(start));
            check.accept(result.orFail().out());
            Scanner usage = new Scanner(result.err().lines().toList().getLast()).useLocale(Locale.ROOT);
            processor.add((usage.nextDouble() + usage.nextDouble()) * 1000);
            peak = Math.max(peak, usage.nextLong() / 1024.0);
        }
        Markdown.row(label, Wire.median(millis), Wire.median(processor), peak);
    }
}
