package dev.sluice.adapter.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.LineReader;
import dev.sluice.domain.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Streams the matching lines of a trail, oldest day first, in memory that does not grow with the trail. */
public final class TrailReader {
    /** More than the longest statement takes with every character escaped. */
    static final int LONGEST_LINE_BYTES = 8 << 20;

    private static final int STRETCH_BYTES = 1 << 20;

    private final Json json;
    private final Predicate<TrailLine> filter;
    private long damaged;

    /** The lines that start within these bytes of a day's file. */
    private record Stretch(Path day, long from, long to) {}

    public TrailReader(Json json, Predicate<TrailLine> filter) {
        this.json = json;
        this.filter = filter;
    }

    /** The days' files that could hold a line of this period. A file is named for its writer's date, in any zone. */
    public static List<Path> days(Path folder, @Nullable Instant since, @Nullable Instant until) throws IOException {
        if (Files.notExists(folder)) {
            return List.of();
        }
        return AuditFolder.days(folder).stream()
                .filter(day -> since == null || !day.isBefore(LocalDate.ofInstant(since, ZoneOffset.MIN)))
                .filter(day -> until == null || !day.isAfter(LocalDate.ofInstant(until, ZoneOffset.MAX)))
                .map(day -> AuditFolder.fileOf(folder, day))
                .toList();
    }

    public void readAll(List<Path> days, Consumer<TrailLine> use) throws IOException {
        for (Path day : days) {
            read(new Stretch(day, 0, Long.MAX_VALUE), use);
        }
    }

    /** Counts back from the end, and then reads the stretches that had matches again, so that no line has to be kept. */
    public void readLast(long wanted, List<Path> days, Consumer<TrailLine> use) throws IOException {
        AtomicLong found = new AtomicLong();
        Deque<Stretch> withMatches = new ArrayDeque<>();
        for (Path day : days.reversed()) {
            for (long to = Files.size(day); to > 0 && found.get() < wanted; to -= STRETCH_BYTES) {
                Stretch stretch = new Stretch(day, Math.max(0, to - STRETCH_BYTES), to);
                long before = found.get();
                read(stretch, _ -> found.incrementAndGet());
                if (found.get() > before) {
                    withMatches.addFirst(stretch);
                }
            }
        }
        long seenDamaged = damaged;
        for (Stretch stretch : withMatches) {
            read(stretch, line -> {
                if (found.getAndDecrement() <= wanted) {
                    use.accept(line);
                }
            });
        }
        damaged = seenDamaged;
    }

    /** How many lines could not be read. */
    public long damaged() {
        return damaged;
    }

    private void read(Stretch stretch, Consumer<TrailLine> use) throws IOException {
        try (InputStream in = Files.newInputStream(stretch.day())) {
            // From the byte before, whose line belongs to the previous stretch.
            long skipped = in.skip(Math.max(0, stretch.from() - 1));
            LineReader lines = new LineReader(in);
            if (stretch.from() > 0) {
                lines.nextLine();
            }
            while (lines.nextLine() && skipped + lines.position() < stretch.to()) {
                String text = new String(lines.readNBytes(LONGEST_LINE_BYTES), UTF_8);
                Optional<TrailLine> line = TrailLine.parse(text, json);
                line.filter(filter).ifPresent(use);
                if (line.isEmpty() && !text.isBlank()) {
                    damaged++;
                }
            }
        }
    }
}
