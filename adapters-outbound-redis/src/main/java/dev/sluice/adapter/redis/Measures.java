package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Shape;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Refuses a command that cannot be narrowed, if its reply or its work on the server would be too large. */
final class Measures {
    /** The most elements that the server is asked to sort or combine: a few milliseconds of its one thread. */
    static final int MOST_COMBINED = 10_000;

    /** The most elements that it is asked merely to pass over. */
    static final int MOST_WALKED = 100_000;

    private static final int MOST_BITMAP_BYTES = 8 << 20;
    private static final long MOST_LCS_CELLS = 1_000_000;
    private static final String PAGE = "Give the key as target with no query, to page through it.";

    private final RedisCall call;
    private final RedisSession session;
    private final Command command;

    Measures(RedisCall call, Command command) {
        this.call = call;
        this.session = call.session();
        this.command = command;
    }

    /** The size of each source, whose elements must be small enough to fetch. */
    List<KeySize> elements() {
        List<KeySize> sizes = sizes();
        sizes.forEach(size -> atMost(size.elementBytes(), Reply.LARGEST_STRING, "bytes in one element", PAGE));
        return sizes;
    }

    void strings() {
        if (!command.name().equals("SET") || command.has("GET")) {
            fetchable(stringLengths(), PAGE);
        }
    }

    void fields() {
        List<List<Bytes>> probes = command.data().stream()
                .map(field -> CommandWords.of("HSTRLEN", command.key(), field))
                .toList();
        fetchable(
                session.sendAll(call.masterFor(command), probes).stream()
                        .map(Reply::number)
                        .toList(),
                "Ask for other fields. Redis cannot read a part of one.");
    }

    /** An array answers for every index in a range, the empty ones too. */
    void indices() {
        atMost(
                Math.abs(Math.max(0, command.number(3)) - Math.max(0, command.number(2))),
                call.connection().limits().maxRows() - 1L,
                "further indices",
                "Ask for a shorter range, or use ARSCAN.");
    }

    void bits() {
        List<Long> lengths = stringLengths();
        long bytes = sum(lengths);
        int start = command.name().equals("BITPOS") ? 3 : 2;
        int given = command.words().size() - start;
        if (!command.name().equals("BITOP") && given > 0) {
            int unit = command.words().getLast().keyword().equals("BIT") ? Byte.SIZE : 1;
            long stop = given > 1 ? command.number(start + 1) : -1;
            bytes = Span.of(command.number(start), stop, bytes * unit).count() / unit;
        }
        atMost(bytes, MOST_BITMAP_BYTES, "bytes of bitmap", "Use BITCOUNT or BITPOS on one range at a time.");
    }

    void lcs() {
        List<Long> lengths = stringLengths();
        atMost(
                (lengths.getFirst() + 1) * (lengths.getLast() + 1),
                MOST_LCS_CELLS,
                "pairs of bytes",
                "Read both keys instead. " + PAGE);
    }

    void whole() {
        KeySize size = KeySize.of(session, command.key());
        int maxRows = call.connection().limits().maxRows();
        // An object cannot be continued by a cursor, so it must fit this call's limit.
        int most = command.spec().shape() == Shape.MAP ? call.limit() : maxRows;
        atMost(size.elements(), most, "elements", size.elements() <= maxRows ? PAGE + " Or raise limit." : PAGE);
        if (!command.name().equals("HKEYS")) {
            atMost(size.elementBytes() * size.elements(), KeySize.PLANNED_BYTES, "bytes", PAGE);
        }
    }

    void dump() {
        KeySize size = KeySize.of(session, command.key());
        atMost(size.bytes(), Reply.LARGEST_STRING, "bytes", PAGE);
        atMost(size.elements(), MOST_COMBINED, "elements", PAGE);
    }

    /** What is popped and not shown is lost, so a pop is refused where a read would be narrowed. */
    void pop() {
        String instead = "Pop fewer at a time, or remove elements unseen with LTRIM or ZREMRANGEBYRANK.";
        for (KeySize size : elements()) {
            long popped = Math.min(popCount(command), size.elements());
            atMost(popped, call.connection().limits().maxRows(), "elements", instead);
            atMost(popped * size.elementBytes(), KeySize.PLANNED_BYTES, "bytes", instead);
        }
    }

    static long popCount(Command command) {
        if (command.spec().options() != null) {
            return command.number("COUNT", 1);
        }
        return command.data().isEmpty() ? 1 : command.number(2);
    }

    void algebra() {
        List<KeySize> sizes = sizes();
        List<KeySize> drawnFrom = drawnFrom(command, sizes);
        long elements = drawnFrom.stream().mapToLong(KeySize::elements).sum();
        long lookups = drawnFrom.size() == 1 ? elements * (sizes.size() - 1) : 0;
        String instead = "Page through a key with target, and test its members with SMISMEMBER or ZMSCORE.";
        atMost(elements, MOST_COMBINED, "elements", instead);
        atMost(lookups, MOST_WALKED, "lookups", instead);
        if (!command.name().endsWith("CARD")) {
            atMost(drawnFrom.stream().mapToLong(KeySize::bytes).sum(), KeySize.PLANNED_BYTES, "bytes", instead);
        }
    }

    /** The sources that bound a result: all for a union, the smallest for an intersection, and else the first. */
    static List<KeySize> drawnFrom(Command command, List<KeySize> sizes) {
        if (command.name().contains("UNION")) {
            return sizes;
        }
        return List.of(
                command.name().contains("INTER")
                        ? Collections.min(sizes, Comparator.comparingLong(KeySize::elements))
                        : sizes.getFirst());
    }

    void sort() {
        KeySize size = elements().getFirst();
        atMost(size.elements(), MOST_COMBINED, "elements", PAGE);
        long shown = command.has("STORE") ? 0 : limited(command, size.elements());
        atMost(shown * size.elementBytes(), KeySize.PLANNED_BYTES, "bytes", "Add a smaller LIMIT.");
    }

    /** What remains of so many elements after the command's LIMIT, if it has one. */
    static long limited(Command command, long elements) {
        if (!command.has("LIMIT")) {
            return elements;
        }
        long count = command.number(command.at("LIMIT") + 1);
        long rest = Math.max(0, elements - Math.max(0, command.number(command.at("LIMIT"))));
        return count < 0 ? rest : Math.min(count, rest);
    }

    List<KeySize> sizes() {
        return command.sources().stream().map(key -> KeySize.of(session, key)).toList();
    }

    void atMost(long measured, long most, String unit, String instead) {
        if (measured > most) {
            boolean secret = command.sources().stream().anyMatch(call::masks);
            throw Code.TOO_LARGE.refusal(command.name() + " would handle " + (secret ? "too many" : measured) + " "
                    + unit + ", and the limit is " + most + ". " + instead);
        }
    }

    /** A key of another type counts as empty: MGET gives nil for it, and other commands their own error. */
    private List<Long> stringLengths() {
        return session.askEach(command.sources(), key -> CommandWords.of("STRLEN", key)).stream()
                .map(length -> length.failedWith("WRONGTYPE") ? 0 : length.number())
                .toList();
    }

    private void fetchable(List<Long> lengths, String instead) {
        atMost(Collections.max(lengths), Reply.LARGEST_STRING, "bytes in one value", instead);
        atMost(sum(lengths), KeySize.PLANNED_BYTES, "bytes", "Ask for fewer at a time.");
    }

    private static long sum(List<Long> numbers) {
        return numbers.stream().mapToLong(Long::longValue).sum();
    }
}
