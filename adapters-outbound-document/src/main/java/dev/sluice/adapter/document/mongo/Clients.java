package dev.sluice.adapter.document.mongo;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lends one connection's client. It is made on first use and closed when idle, since an open client keeps a monitoring
 * connection to every server for ever.
 */
final class Clients {
    /** A client and its borrowers. */
    final class Loan {
        final Dialer.Dialed dialed;
        private int borrowers;
        private long returnedNanos;

        private Loan(Dialer.Dialed dialed) {
            this.dialed = dialed;
        }

        void giveBack() {
            synchronized (Clients.this) {
                borrowers--;
                returnedNanos = System.nanoTime();
            }
        }

        /** Later calls get a new client, and this one closes once nobody uses it. */
        void retire() {
            synchronized (Clients.this) {
                if (equals(current)) {
                    current = null;
                }
            }
        }

        /** Retires the client if it has been idle for long enough, and else says how long to wait. */
        private long millisToLive() {
            synchronized (Clients.this) {
                long idle = borrowers > 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - returnedNanos);
                if (idle >= dialer.idleMillis()) {
                    retire();
                }
                return dialer.idleMillis() - idle;
            }
        }

        private void closeWhenIdle() {
            try {
                for (long wait = millisToLive(); wait > 0; wait = millisToLive()) {
                    Thread.sleep(wait);
                }
            } catch (InterruptedException storeClosed) {
                retire();
            }
            dialed.client().close();
            keepers.remove(Thread.currentThread());
        }
    }

    private final Dialer dialer;
    private final ReentrantLock dialing = new ReentrantLock();
    private final Set<Thread> keepers = ConcurrentHashMap.newKeySet();
    private @Nullable Loan current;

    Clients(Dialer dialer) {
        this.dialer = dialer;
    }

    Loan borrow() throws InterruptedException {
        dialing.lockInterruptibly();
        try {
            synchronized (this) {
                if (current != null) {
                    current.borrowers++;
                    return current;
                }
            }
            Loan loan = new Loan(dialer.dial());
            synchronized (this) {
                loan.borrowers++;
                current = loan;
            }
            Thread keeper = Thread.ofVirtual().unstarted(loan::closeWhenIdle);
            keepers.add(keeper);
            keeper.start();
            return loan;
        } finally {
            dialing.unlock();
        }
    }

    /** Closing a client ends its sessions on the server, which a stalled link could hold up. */
    void close(Duration patience) throws InterruptedException {
        List<Thread> closing = List.copyOf(keepers);
        closing.forEach(Thread::interrupt);
        for (Thread keeper : closing) {
            var _ = keeper.join(patience);
        }
    }
}
