package dev.sluice.adapter.common.rate;

import dev.sluice.application.port.out.Log;
import dev.sluice.domain.failure.Refusal;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Logs requests that failed. During an outage every one does, and anyone can send one, so not each gets a line. */
public final class SparseWarnings {
    private static final Duration BETWEEN = Duration.ofSeconds(5);

    private final Log log;
    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

    public SparseWarnings(Log log) {
        this.log = log;
    }

    /** Only a refusal's words are known to hold no value or credential. */
    public void failed(RuntimeException cause) {
        long now = System.nanoTime();
        long until = quietUntil.get();
        if (now - until >= 0 && quietUntil.compareAndSet(until, now + BETWEEN.toNanos())) {
            log.warn(
                    cause instanceof Refusal
                            ? "A request could not be served. " + cause.getMessage()
                            : "A request failed with " + cause.getClass().getName() + ".");
        }
    }
}
