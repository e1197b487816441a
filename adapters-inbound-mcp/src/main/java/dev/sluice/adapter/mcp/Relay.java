package dev.sluice.adapter.mcp;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Lets the reading thread run a call itself, since waking another thread costs a tenth of a quick call. If the call is
 * not quick, a lookout has another thread take over the reading, so calls still overlap and can be cancelled.
 */
final class Relay {

    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Executor threads;
    private final Consumer<Relay> reader;
    private final Thread lookout = Thread.currentThread();

    /** Odd while the reader is away. Whoever makes it even again decides who reads on. */
    private final AtomicLong turn = new AtomicLong();

    private volatile boolean dozing;
    private volatile boolean closed;

    Relay(Executor threads, Consumer<Relay> reader) {
        this.threads = threads;
        this.reader = reader;
    }

    /** Makes the thread that built this the lookout, until {@link #close}. It throws if no reader can be started. */
    void run() {
        sendReader();
        while (!closed) {
            long seen = turn.get();
            LockSupport.parkNanos(PATIENCE_NANOS);
            if (seen % 2 == 0) {
                dozeWhileAt(seen);
            } else if (turn.compareAndSet(seen, seen + 1)) {
                sendReader();
            }
        }
    }

    /** Runs the work on the reading thread, and returns whether that thread is still the reader. */
    boolean runAway(Runnable work) {
        long away = turn.incrementAndGet();
        if (dozing) {
            LockSupport.unpark(lookout);
        }
        work.run();
        return turn.compareAndSet(away, away + 1);
    }

    void close() {
        closed = true;
        LockSupport.unpark(lookout);
    }

    private void sendReader() {
        threads.execute(() -> reader.accept(this));
    }

    private void dozeWhileAt(long seen) {
        dozing = true;
        while (turn.get() == seen && !closed) {
            LockSupport.park();
        }
        dozing = false;
    }
}
