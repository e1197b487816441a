package dev.sluice.bootstrap.wiring;

import dev.sluice.application.port.out.Timekeeper;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The real clock, and one timer thread. */
public final class SystemTime implements Timekeeper {
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("timer").daemon().factory());

    public SystemTime() {
        timer.setRemoveOnCancelPolicy(true);
        // Every call sets an alarm and cancels it. The thread is woken for one that is due first, and behind this none
        // is.
        var _ = timer.scheduleWithFixedDelay(() -> {}, 2, 2, TimeUnit.SECONDS);
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public Future<?> after(long delayNanos, Runnable action) {
        return timer.schedule(
                () -> Thread.ofPlatform().name("alarm").daemon().start(action), delayNanos, TimeUnit.NANOSECONDS);
    }
}
