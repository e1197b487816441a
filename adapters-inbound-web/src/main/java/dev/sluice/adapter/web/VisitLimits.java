package dev.sluice.adapter.web;

import dev.sluice.adapter.common.rate.Paces;
import dev.sluice.domain.identity.Identity;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/**
 * Limits requests before the state store or the provider is asked about them. A session that has proved itself here counts
 * against its person, and all else against its address. So strangers can crowd out neither agents nor those signed in.
 */
final class VisitLimits {
    private static final int MOST_REMEMBERED = 10_000;

    /** A form that arrives slowly holds one of the threads that agents' calls need too. */
    private static final int MOST_OPEN_OF_STRANGERS = 32;

    private final Paces paces;
    private final Semaphore strangers = new Semaphore(MOST_OPEN_OF_STRANGERS);
    private final SequencedMap<String, String> peopleBySession = new LinkedHashMap<>();

    VisitLimits(int requestsPerMinute, LongSupplier clock) {
        this.paces = new Paces(requestsPerMinute, clock);
    }

    /** Serves a request and returns 0, or returns how many seconds its sender should wait. */
    long serve(String address, String session, Runnable work) {
        Optional<String> person = personOf(session);
        long wait = paces.take(person.map(id -> "person " + id).orElse("address " + address));
        if (wait > 0) {
            return wait;
        }
        if (person.isPresent()) {
            work.run();
            return 0;
        }
        if (!strangers.tryAcquire()) {
            return 1;
        }
        try {
            work.run();
            return 0;
        } finally {
            strangers.release();
        }
    }

    /** It lets nobody in: each request is still checked. */
    synchronized void recognize(String session, Identity person) {
        peopleBySession.putLast(session, person.id());
        if (peopleBySession.size() > MOST_REMEMBERED) {
            peopleBySession.pollFirstEntry();
        }
    }

    private synchronized Optional<String> personOf(String session) {
        return Optional.ofNullable(peopleBySession.get(session));
    }
}
