package dev.sluice.adapter.common.rate;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.LongSupplier;

/** A {@link Pace} for each sender. Anyone can be a new sender, so only the latest are remembered. */
public final class Paces {
    private static final int MOST_REMEMBERED = 10_000;

    private final int requestsPerMinute;
    private final LongSupplier clock;
    private final SequencedMap<String, Pace> latest = new LinkedHashMap<>();

    /** The clock is a monotonic reading in nanoseconds. */
    public Paces(int requestsPerMinute, LongSupplier clock) {
        this.requestsPerMinute = requestsPerMinute;
        this.clock = clock;
    }

    /** Counts a request and returns 0, or returns how many seconds too early it is. */
    public synchronized long take(String sender) {
        long now = clock.getAsLong();
        Pace pace = latest.computeIfAbsent(sender, _ -> new Pace(requestsPerMinute, now));
        latest.putLast(sender, pace);
        if (latest.size() > MOST_REMEMBERED) {
            latest.pollFirstEntry();
        }
        return pace.take(now);
    }
}
