package dev.sluice.adapter.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.LineReader;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.application.port.out.AuditSearch.Facets;
import dev.sluice.domain.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where each line of one day's file starts, with its time and the number of its facets: 20 bytes a line. */
final class DayIndex {
    private final Path file;
    private final Json json;
    private @Nullable Object fileKey;
    private long indexedBytes;
    private int lines;
    private long[] starts = new long[0];
    private long[] times = new long[0];
    private int[] facets = new int[0];

    /** Pairs of an id's hash and the line that mentions it. */
    private int[] mentions = new int[0];

    private int mentionsEnd;

    DayIndex(Path file, Json json) {
        this.file = file;
        this.json = json;
    }

    /** Takes in what any process has appended since. */
    void catchUp(ToIntFunction<Facets> numbering) throws IOException {
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
        if (now.size() < indexedBytes || !Objects.equals(now.fileKey(), fileKey)) {
            fileKey = now.fileKey();
            indexedBytes = 0;
            lines = 0;
            mentionsEnd = 0;
        }
        if (now.size() == indexedBytes) {
            return;
        }
        long base = indexedBytes;
        try (InputStream in = openAt(base)) {
            LineReader reader = new LineReader(in);
            while (reader.nextLine()) {
                long start = base + reader.position();
                String text = next(reader);
                // A last line without its end may still be being written. One that is too long is passed over.
                if (text.endsWith("\n")) {
                    TrailLine.parse(text, json).ifPresent(line -> add(start, line, numbering));
                    indexedBytes = base + reader.position();
                }
            }
        }
    }

    int lines() {
        return lines;
    }

    long time(int line) {
        return times[line];
    }

    int facets(int line) {
        return facets[line];
    }

    /** The lines that may mention one of the ids with these hashes, newest first. */
    int[] mayMention(Set<Integer> hashes) {
        return IntStream.iterate(mentionsEnd - 2, at -> at >= 0, at -> at - 2)
                .filter(at -> hashes.contains(mentions[at]))
                .map(at -> mentions[at + 1])
                .distinct()
                .toArray();
    }

    /** Empty if the file has been rewritten since. */
    Optional<TrailLine> read(int line) throws IOException {
        try (InputStream in = openAt(starts[line])) {
            LineReader reader = new LineReader(in);
            return reader.nextLine() ? TrailLine.parse(next(reader), json) : Optional.empty();
        }
    }

    private void add(long start, TrailLine line, ToIntFunction<Facets> numbering) {
        if (lines == starts.length) {
            int room = lines + lines / 4 + 64;
            starts = Arrays.copyOf(starts, room);
            times = Arrays.copyOf(times, room);
            facets = Arrays.copyOf(facets, room);
        }
        starts[lines] = start;
        times[lines] = line.time().toEpochMilli();
        facets[lines] = numbering.applyAsInt(Facets.of(line.fields()));
        for (String id : AuditSearch.idsIn(line.fields())) {
            if (mentionsEnd == mentions.length) {
                mentions = Arrays.copyOf(mentions, 2 * mentionsEnd + 64);
            }
            mentions[mentionsEnd++] = id.hashCode();
            mentions[mentionsEnd++] = lines;
        }
        lines++;
    }

    private InputStream openAt(long position) throws IOException {
        InputStream in = Files.newInputStream(file);
        var _ = in.skip(position);
        return in;
    }

    private static String next(LineReader reader) throws IOException {
        return new String(reader.readNBytes(TrailReader.LONGEST_LINE_BYTES), UTF_8);
    }
}
