package dev.sluice.bootstrap.trail;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bootstrap.storage.AuditFolder;
import dev.sluice.domain.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams the matching lines of a trail, oldest day first, in memory that does not grow with the trail. */
public final class TrailReader {
    /** More than the longest statement takes with every character escaped. */
    private static final int LONGEST_LINE_BYTES = 8 << 20;

    private final Json json;
    private final Predicate<TrailLine> filter;
    private long damaged;

    public TrailReader(Json json, Predicate<TrailLine> filter) {
        this.json = json;
        this.filter = filter;
    }

    /** The days' files that could hold a line of this period. A file is named for its writer's date, in any zone. */
    public static List<Path> days(Path folder, @Nullable Instant since, @Nullable Instant until) throws IOException {
        if (Files.notExists(folder)) {
            return List.of();
        }
        String first =
                since == null ? "" : LocalDate.ofInstant(since, ZoneOffset.MIN).toString();
        String last = (until == null ? "9999" : LocalDate.ofInstant(until, ZoneOffset.MAX)) + "~";
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name ->
                            AuditFolder.isDayFile(name) && name.compareTo(first) >= 0 && name.compareTo(last) < 0)
                    .sorted()
                    .map(folder::resolve)
                    .toList();
        }
    }

    public void readAll(List<Path> days, Consumer<TrailLine> use) throws IOException {
        for (Path day : days) {
            read(day, use);
        }
    }

    /** Counts back from the newest day and then reads forward, so that no line has to be kept. */
    public void readLast(long wanted, List<Path> days, Consumer<TrailLine> use) throws IOException {
        AtomicLong found = new AtomicLong();
        int first = days.size();
        while (first > 0 && found.get() < wanted) {
            read(days.get(--first), _ -> found.incrementAndGet());
        }
        damaged = 0;
        readAll(days.subList(first, days.size()), line -> {
            if (found.getAndDecrement() <= wanted) {
                use.accept(line);
            }
        });
    }

    /** How many lines could not be read. */
    public long damaged() {
        return damaged;
    }

    private void read(Path day, Consumer<TrailLine> use) throws IOException {
        try (InputStream in = Files.newInputStream(day)) {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            byte[] block = new byte[1 << 16];
            for (int length = in.read(block); length >= 0; length = in.read(block)) {
                int start = 0;
                for (int end = 0; end <= length; end++) {
                    if (end == length || block[end] == '\n') {
                        line.write(block, start, Math.min(end - start, LONGEST_LINE_BYTES - line.size()));
                        start = end + 1;
                        if (end < length) {
                            offer(line, use);
                        }
                    }
                }
            }
            offer(line, use);
        }
    }

    private void offer(ByteArrayOutputStream bytes, Consumer<TrailLine> use) {
        String text = bytes.toString(UTF_8);
        bytes.reset();
        if (!text.isBlank()) {
            TrailLine.parse(text, json)
                    .ifPresentOrElse(
                            line -> {
                                if (filter.test(line)) {
                                    use.accept(line);
                                }
                            },
                            () -> damaged++);
        }
    }
}
