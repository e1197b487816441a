package dev.sluice.application.port;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** The client's side of one call. */
public final class Caller {
    private final long arrivedNanos;
    private final Function<Proposal, Decision> person;
    private final Set<Runnable> listeners = new HashSet<>();
    private volatile boolean cancelled;

    /** What came of putting a write to the person. */
    public enum Decision {
        APPROVED,
        /** They declined, or the client has no way to ask. */
        NOT_APPROVED,
        /** The client will ask, and then repeat the call. */
        PENDING
    }

    /** A caller with nobody to ask. */
    public Caller(long arrivedNanos) {
        this(arrivedNanos, _ -> Decision.NOT_APPROVED);
    }

    /**
     * Starts a call.
     *
     * @param arrivedNanos when the call came in, by {@link Timekeeper#nanos}; its time runs from then
     * @param person puts a write to the person
     */
    public Caller(long arrivedNanos, Function<Proposal, Decision> person) {
        this.arrivedNanos = arrivedNanos;
        this.person = person;
    }

    public long arrivedNanos() {
        return arrivedNanos;
    }

    public Decision ask(Proposal proposal) {
        return person.apply(proposal);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public synchronized void cancel() {
        cancelled = true;
        listeners.forEach(Runnable::run);
        listeners.clear();
    }

    /** Runs the listener, which must not block, when the call is cancelled, or now if it has been. */
    public synchronized Deadline.Watch onCancel(Runnable listener) {
        if (cancelled) {
            listener.run();
        } else {
            listeners.add(listener);
        }
        return () -> forget(listener);
    }

    private synchronized void forget(Runnable listener) {
        listeners.remove(listener);
    }
}
