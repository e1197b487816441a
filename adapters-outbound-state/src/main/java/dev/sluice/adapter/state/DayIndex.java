package dev.sluice.adapter.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.LineReader;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.application.port.out.AuditSearch.Facets;
import dev.sluice.domain.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where each line of one day's file starts, with its time and the number of its facets: 20 bytes a line. */
final class DayIndex {
    /** Less than this is read about as quickly as an index would be. */
    private static final int WORTH_SAVING_BYTES = 32 << 10;

    private static final int MARK_BYTES = 4 << 10;

    private final Path file;
    private final Json json;
    private final FacetNumbers numbers;
    private @Nullable Object fileKey;
    private long indexedBytes;
    private long savedBytes;
    private int lines;
    private long[] starts = new long[0];
    private long[] times = new long[0];
    private int[] facets = new int[0];

    /** Pairs of an id's hash and the line that mentions it. */
    private int[] mentions = new int[0];

    private int mentionsEnd;

    DayIndex(Path file, Json json, FacetNumbers numbers) {
        this.numbers = numbers;
        this.file = file;
        this.json = json;
    }

    /** Takes in what any process has appended since. */
    void catchUp() throws IOException {
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
        if (now.size() < indexedBytes || !Objects.equals(now.fileKey(), fileKey)) {
            fileKey = now.fileKey();
            indexedBytes = 0;
            lines = 0;
            mentionsEnd = 0;
            Optional<ByteBuffer> saved = IndexFile.of(file).read();
            if (saved.isPresent()) {
                load(saved.get());
            }
            savedBytes = indexedBytes;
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
                    TrailLine.parse(text, json).ifPresent(line -> add(start, line));
                    indexedBytes = base + reader.position();
                }
            }
        }
        // In proportion, so that a growing day is written a bounded number of times over.
        if (indexedBytes - savedBytes > Math.max(WORTH_SAVING_BYTES, savedBytes / 32)) {
            save();
            savedBytes = indexedBytes;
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

    private void add(long start, TrailLine line) {
        if (lines == starts.length) {
            int room = lines + lines / 4 + 64;
            starts = Arrays.copyOf(starts, room);
            times = Arrays.copyOf(times, room);
            facets = Arrays.copyOf(facets, room);
        }
        starts[lines] = start;
        times[lines] = line.time().toEpochMilli();
        facets[lines] = numbers.numberOf(Facets.of(line.fields()));
        for (String id : AuditSearch.idsIn(line.fields())) {
            if (mentionsEnd == mentions.length) {
                mentions = Arrays.copyOf(mentions, 2 * mentionsEnd + 64);
            }
            mentions[mentionsEnd++] = id.hashCode();
            mentions[mentionsEnd++] = lines;
        }
        lines++;
    }

    /** Facets' numbers are this process's own, so the file says what each that it uses stands for. */
    private void save() throws IOException {
        int[] used = Arrays.stream(facets, 0, lines).distinct().toArray();
        List<byte[]> texts = Arrays.stream(used)
                .mapToObj(numbers::get)
                .map(each -> String.join(
                                "\0",
                                each.user(),
                                each.connection(),
                                each.tool(),
                                each.outcome(),
                                Boolean.toString(each.neededApproval()))
                        .getBytes(UTF_8))
                .toList();
        int tableBytes = texts.stream().mapToInt(text -> 8 + text.length).sum();
        byte[] content = new byte[28 + tableBytes + 20 * lines + 4 * mentionsEnd];
        ByteBuffer out = ByteBuffer.wrap(content);
        out.putLong(indexedBytes).putInt(markBefore(indexedBytes));
        out.putInt(lines).putInt(mentionsEnd).putInt(used.length);
        for (int at = 0; at < used.length; at++) {
            out.putInt(used[at]).putInt(texts.get(at).length).put(texts.get(at));
        }
        take(out, 8 * lines).asLongBuffer().put(starts, 0, lines);
        take(out, 8 * lines).asLongBuffer().put(times, 0, lines);
        take(out, 4 * lines).asIntBuffer().put(facets, 0, lines);
        take(out, 4 * mentionsEnd).asIntBuffer().put(mentions, 0, mentionsEnd);
        IndexFile.of(file).write(content);
    }

    /** Takes nothing unless the day still has the same text where the index ends. */
    private void load(ByteBuffer in) throws IOException {
        long end = in.getLong();
        if (in.getInt() != markBefore(end)) {
            return;
        }
        indexedBytes = end;
        lines = in.getInt();
        mentionsEnd = in.getInt();
        Map<Integer, Integer> renumbered = new HashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            int number = in.getInt();
            byte[] text = new byte[in.getInt()];
            in.get(text);
            String[] parts = new String(text, UTF_8).split("\0", -1);
            renumbered.put(
                    number,
                    numbers.numberOf(
                            new Facets(parts[0], parts[1], parts[2], parts[3], Boolean.parseBoolean(parts[4]))));
        }
        starts = new long[lines];
        times = new long[lines];
        facets = new int[lines];
        mentions = new int[mentionsEnd];
        take(in, 8 * lines).asLongBuffer().get(starts);
        take(in, 8 * lines).asLongBuffer().get(times);
        take(in, 4 * lines).asIntBuffer().get(facets);
        take(in, 4 * mentionsEnd).asIntBuffer().get(mentions);
        Arrays.setAll(facets, at -> Objects.requireNonNull(renumbered.get(facets[at])));
    }

    private int markBefore(long end) throws IOException {
        long from = Math.max(0, end - MARK_BYTES);
        try (InputStream in = openAt(from)) {
            byte[] text = in.readNBytes((int) (end - from));
            return IndexFile.checksum(text, text.length);
        }
    }

    private static ByteBuffer take(ByteBuffer buffer, int bytes) {
        ByteBuffer part = buffer.slice(buffer.position(), bytes);
        buffer.position(buffer.position() + bytes);
        return part;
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
