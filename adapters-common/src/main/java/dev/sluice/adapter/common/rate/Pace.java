package dev.sluice.adapter.common.rate;

import java.util.concurrent.TimeUnit;

/** One sender's requests a minute. A minute's worth may come at once. Times are monotonic readings in nanoseconds. */
public final class Pace {
    private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);

    private final long nanosPerRequest;

    /** When their requests so far would have been sent at an even pace. They may be up to a minute ahead of it. */
    private long paidUntil;

    public Pace(int requestsPerMinute, long now) {
        this.nanosPerRequest = MINUTE / requestsPerMinute;
        this.paidUntil = now;
    }

    /** Counts a request and returns 0, or returns how many seconds too early it is. */
    public synchronized long take(long now) {
        long ahead = Math.max(paidUntil - now, 0) + nanosPerRequest;
        if (ahead > MINUTE) {
            return Math.ceilDiv(ahead - MINUTE, TimeUnit.SECONDS.toNanos(1));
        }
        paidUntil = now + ahead;
        return 0;
    }
}
