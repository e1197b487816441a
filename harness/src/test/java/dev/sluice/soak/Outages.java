package dev.sluice.soak;

import java.time.Duration;

/** When one server was away, which is the only excuse for a failure. */
final class Outages {
    /** How long after a server is back a call may still fail for its absence. */
    private static final Duration AFTERMATH = Duration.ofSeconds(1);

    final String name;
    private final Runnable kill;
    private final Runnable restart;
    private volatile boolean down;
    private volatile long upSince = System.nanoTime() - AFTERMATH.toNanos();

    Outages(String name, Runnable kill, Runnable restart) {
        this.name = name;
        this.kill = kill;
        this.restart = restart;
    }

    /** Kills the server, and starts it again after the pause. */
    void crash(Duration pause) throws InterruptedException {
        down = true;
        kill.run();
        Thread.sleep(pause);
        restart.run();
        upSince = System.nanoTime();
        down = false;
    }

    /** Whether the server has been away at any time since then. */
    boolean anySince(long nanos) {
        return down || nanos - upSince < AFTERMATH.toNanos();
    }
}
