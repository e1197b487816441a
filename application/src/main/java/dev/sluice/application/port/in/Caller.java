package dev.sluice.application.port.in;

import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.rule.Requester;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The client's side of one call. */
public final class Caller {
    private static final int LONGEST_CLIENT_NAME = 100;

    private final Identity identity;
    private final long arrivedNanos;
    private final Supplier<Person> person;
    private final Set<Runnable> listeners = new HashSet<>();
    private volatile boolean cancelled;

    /** A caller with nobody to ask. */
    public Caller(String user, long arrivedNanos) {
        this(user, arrivedNanos, () -> Person.NOBODY);
    }

    /** A call of the operating system's user. */
    public Caller(String user, long arrivedNanos, Supplier<Person> person) {
        this(Identity.local(user), arrivedNanos, person);
    }

    /**
     * Starts a call.
     *
     * @param identity who makes it. Unless they are local, their client is never asked for an approval.
     * @param arrivedNanos when the call came in, by {@code Timekeeper.nanos}; its time runs from then
     * @param person who can be asked, which is known only once the call runs
     */
    public Caller(Identity identity, long arrivedNanos, Supplier<Person> person) {
        this.identity = identity;
        this.arrivedNanos = arrivedNanos;
        this.person = person;
    }

    /** Does the work as this caller, from another start and with another person. Cancelling this call cancels it. */
    public <T> T asIf(long startNanos, Person other, Function<Caller, T> work) {
        Caller same = new Caller(identity, startNanos, () -> other);
        try (Deadline.Watch _ = onCancel(same::cancel)) {
            return work.apply(same);
        }
    }

    public Identity identity() {
        return identity;
    }

    public Requester requester() {
        String client = person().client();
        return new Requester(
                identity.id(),
                client == null || client.codePointCount(0, client.length()) <= LONGEST_CLIENT_NAME
                        ? client
                        : client.substring(0, client.offsetByCodePoints(0, LONGEST_CLIENT_NAME)));
    }

    /** Whose budget and tickets the call uses. */
    public String owner() {
        return identity.owner();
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
