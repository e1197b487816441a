package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;

/** Repeats a SCAN-like command, master after master, until the page is full or time is nearly up. */
final class ScanWalk {
    /** Redis looks at about this many elements for each command, in well under a millisecond. */
    static final int LARGEST_COUNT = 1_000;

    private static final int SMALLEST_COUNT = 10;

    private final RedisCall call;
    private final RedisSession session;
    private final List<Address> masters;
    private final Source source;
    private int taken;
    private long hidden;

    /** What is scanned. */
    interface Source {
        List<Bytes> command(String cursor, int count);

        Batch batch(List<Reply> elements);
    }

    /** The items that may be shown, and a count of the masked keys that may not. */
    record Batch(List<Item> items, int hidden) {}

    /** The name identifies the item in a cursor's checksum, so it holds nothing that is masked. */
    record Item(Bytes name, Value value) {}

    private record Fetched(int count, long next, Batch batch) {}

    ScanWalk(RedisCall call, List<Address> masters, Source source) {
        this.call = call;
        this.session = call.session();
        this.masters = masters;
        this.source = source;
    }

    /** Fills the page, and returns how many masked keys it passed. */
    long walk(long startCursor, int largestCount) {
        IntUnaryOperator allowed = count -> Math.min(count, Math.min(largestCount, LARGEST_COUNT));
        ScanPosition at = start(startCursor, allowed.applyAsInt(Math.max(SMALLEST_COUNT, call.limit() + 1)));
        while (true) {
            Fetched fetched = fetch(at, allowed.applyAsInt(at.count()));
            // Redis reorders a batch as it rehashes.
            List<Item> items = fetched.batch().items().stream()
                    .sorted(Comparator.comparing(Item::name))
                    .toList();
            boolean unchanged = at.shown() <= items.size() && checksum(items, at.shown()) == at.shownSum();
            for (int i = unchanged ? at.shown() : 0; i < items.size(); i++) {
                if (!call.sink().add(items.get(i).value())) {
                    return pause(new ScanPosition(at.master(), at.cursor(), fetched.count(), i, checksum(items, i), 0));
                }
                taken++;
            }
            hidden += fetched.batch().hidden();

            int master = fetched.next() == 0 ? at.master() + 1 : at.master();
            if (master == masters.size()) {
                return hidden;
            }
            boolean sparse = items.size() < (call.limit() - taken);
            at = new ScanPosition(
                    master, fetched.next(), allowed.applyAsInt(fetched.count() * (sparse ? 4 : 1)), 0, 0, 0);
            if (taken >= call.limit()) {
                return pause(at);
            }
            if (!call.request().exports()
                    && session.deadline().remainingMillis()
                            < call.connection().limits().timeoutMs() / 3) {
                call.sink().note("Time ran out before the scan ended. next_cursor continues it.");
                return pause(at);
            }
        }
    }

    private ScanPosition start(long cursor, int count) {
        Matcher given = call.position(ScanPosition.FORM);
        if (given == null) {
            return new ScanPosition(0, cursor, count, 0, 0, 0);
        }
        ScanPosition at = ScanPosition.parse(given);
        if (at.master() < masters.size() && at.serverSum() == serverSum(at.master())) {
            return at;
        }
        call.sink().note("The server has restarted or changed, so the scan started again and repeats earlier items.");
        return new ScanPosition(0, 0, count, 0, 0, 0);
    }

    private Fetched fetch(ScanPosition at, int largestCount) {
        return Pages.shrinking(largestCount, count -> {
            List<Reply> reply = session.send(
                            masters.get(at.master()), source.command(Long.toUnsignedString(at.cursor()), count))
                    .items();
            return new Fetched(
                    count,
                    Long.parseUnsignedLong(reply.getFirst().text()),
                    source.batch(reply.getLast().items()));
        });
    }

    private long pause(ScanPosition at) {
        long server = serverSum(at.master());
        call.sink()
                .resumeAt(new ScanPosition(at.master(), at.cursor(), at.count(), at.shown(), at.shownSum(), server)
                        .text());
        return hidden;
    }

    private long serverSum(int master) {
        return ScanPosition.checksum(CommandWords.of(masters.size(), session.serverId(masters.get(master))));
    }

    private static long checksum(List<Item> items, int count) {
        return ScanPosition.checksum(
                items.subList(0, count).stream().map(Item::name).toList());
    }
}
