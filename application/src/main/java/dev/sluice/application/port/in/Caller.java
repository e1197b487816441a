package dev.sluice.application.port.in;

import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.rule.Requester;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** The client's side of one call. */
public final class Caller {
    private static final int LONGEST_CLIENT_NAME = 100;

    private final String user;
    private final long arrivedNanos;
    private final Supplier<Person> person;
    private final Set<Runnable> listeners = new HashSet<>();
    private volatile boolean cancelled;

    /** A caller with nobody to ask. */
    public Caller(String user, long arrivedNanos) {
        this(user, arrivedNanos, () -> Person.NOBODY);
    }

    /**
     * Starts a call.
     *
     * @param user who makes it, as the inbound adapter knows them
     * @param arrivedNanos when the call came in, by {@code Timekeeper.nanos}; its time runs from then
     * @param person who can be asked, which is known only once the call runs
     */
    public Caller(String user, long arrivedNanos, Supplier<Person> person) {
        this.user = user;
        this.arrivedNanos = arrivedNanos;
        this.person = person;
    }

    public Requester requester() {
        String client = person().client();
        return new Requester(
                user,
                client == null || client.codePointCount(0, client.length()) <= LONGEST_CLIENT_NAME
                        ? client
                        : client.substring(0, client.offsetByCodePoints(0, LONGEST_CLIENT_NAME)));
    }

    /** Whose budget and tickets the call uses. Over stdio nobody is told apart, so every caller has the same. */
    public String owner() {
        return "";
    }

    public long arrivedNanos() {
        return arrivedNanos;
    }

    public Person person() {
        return person.get();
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
