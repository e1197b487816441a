package dev.sluice.adapter.common.link;

import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.connection.Endpoint;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * This process's share of one server's connection slots, which all the pools that lead there draw on. A call waits if
 * every slot is at work. Otherwise the pools that were used longest ago close their idle links to make room.
 */
public final class ServerSlots {
    /** A fifth of what PostgreSQL has by default. */
    private static final int STANDARD_SHARE = 20;

    private static final Map<String, ServerSlots> BY_ADDRESS = new ConcurrentHashMap<>();

    private final Semaphore slots = new Semaphore(STANDARD_SHARE, true);
    private final SequencedSet<Pool> leastRecentFirst = new LinkedHashSet<>();
    private int share = STANDARD_SHARE;
    private int atWork;

    /** Neither method may block, or call back here. */
    public interface Pool {
        int idleLinks();

        void closeIdleLinks();
    }

    ServerSlots() {}

    public static ServerSlots of(Endpoint endpoint, List<Endpoint.Host> hosts, int standardPort) {
        String address = hosts.stream()
                .map(host -> nameOf(endpoint, host) + ":" + host.portOr(standardPort))
                .sorted()
                .collect(Collectors.joining(",", "", endpoint.via()));
        // A file has no slots to run out of.
        return hosts.isEmpty() ? new ServerSlots() : BY_ADDRESS.computeIfAbsent(address, _ -> new ServerSlots());
    }

    /** Leaves room for a connection's reads and writes at the full size that a person gave its pools. */
    public synchronized Turns join(Pool pool, int maxConnections) {
        int wanted = Math.clamp(2L * maxConnections, share, Integer.MAX_VALUE);
        slots.release(wanted - share);
        share = wanted;
        return new Turns(pool, maxConnections);
    }

    /** The turns of one pool's calls. Each take needs a {@link #giveBack}. */
    public final class Turns {
        private final Pool pool;
        private final int size;
        private final Semaphore room;

        private Turns(Pool pool, int size) {
            this.pool = pool;
            this.size = size;
            this.room = new Semaphore(size, true);
        }

        /** Waits for room in the pool, and then for a slot, so that calls queueing for one pool hold no slots. */
        public void take(Deadline deadline) {
            Waiting.until(room::tryAcquire, deadline);
            try {
                Waiting.until(slots::tryAcquire, deadline);
            } catch (RuntimeException over) {
                room.release();
                throw over;
            }
            makeRoomFor(pool);
        }

        public void giveBack() {
            synchronized (ServerSlots.this) {
                atWork--;
                slots.release();
                room.release();
            }
        }

        public int free() {
            return room.availablePermits();
        }

        /** For a pool that closes: waits until its calls have ended, and lets no other begin. */
        public void drain(Duration patience) throws InterruptedException {
            var _ = room.tryAcquire(size, patience.toMillis(), TimeUnit.MILLISECONDS);
        }

        public void leave() {
            synchronized (ServerSlots.this) {
                leastRecentFirst.remove(pool);
            }
        }
    }

    private synchronized void makeRoomFor(Pool taker) {
        atWork++;
        leastRecentFirst.addLast(taker);
        // The call takes one of its own pool's idle links, if there is one.
        int held = atWork - Math.min(1, taker.idleLinks());
        for (Pool pool : leastRecentFirst.reversed()) {
            int idle = pool.idleLinks();
            if (idle > 0 && held + idle > share && !pool.equals(taker)) {
                pool.closeIdleLinks();
            } else {
                held += idle;
            }
        }
    }

    private static String nameOf(Endpoint endpoint, Endpoint.Host host) {
        String hostaddr = endpoint.hostaddr();
        return endpoint.isLocal(host)
                ? "localhost"
                : (hostaddr == null ? host.name() : hostaddr).toLowerCase(Locale.ROOT);
    }
}
