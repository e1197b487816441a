package dev.sluice.adapter.document.mongo;

import dev.sluice.adapter.common.link.Alarms;
import dev.sluice.adapter.common.link.IdleTimer;
import dev.sluice.adapter.common.link.ServerSlots;
import dev.sluice.application.port.out.Deadline;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lends one connection's client. It is made on first use and closed when idle, since an open client keeps a monitoring
 * connection to every server for ever.
 */
final class Clients implements ServerSlots.Pool {
    /** A client and its borrowers. */
    final class Loan {
        final ClientOpener.Dialed dialed;
        private final IdleTimer idleTimer = new IdleTimer();
        private int borrowers = 1;
        private int mostBorrowers = 1;
        private Future<?> idleAlarm = CompletableFuture.completedFuture(true);

        private Loan(ClientOpener.Dialed dialed) {
            this.dialed = dialed;
        }

        void giveBack() {
            synchronized (Clients.this) {
                if (--borrowers > 0) {
                    return;
                }
                if (equals(current)) {
                    idleAlarm = Alarms.after(opener.idleMillis(), this::retire);
                } else {
                    retire();
                }
            }
        }

        /** Only an answer shows that the links work: a call that timed out may have met one that had vanished. */
        void answered() {
            idleTimer.restart();
        }

        /** Later calls get a new client, and this one closes once nobody uses it. */
        void retire() {
            synchronized (Clients.this) {
                if (equals(current)) {
                    current = null;
                }
                if (borrowers == 0) {
                    close();
                }
            }
        }

        /** Closing a client ends its sessions on the server, which a stalled link could hold up. */
        private void close() {
            idleAlarm.cancel(false);
            if (open.remove(this)) {
                closing.removeIf(thread -> !thread.isAlive());
                closing.add(Thread.startVirtualThread(dialed.client()::close));
            }
        }
    }

    private final ClientOpener opener;
    private final ReentrantLock dialing = new ReentrantLock();
    private final Set<Loan> open = new HashSet<>();
    private final Set<Thread> closing = ConcurrentHashMap.newKeySet();
    private @Nullable Loan current;

    Clients(ClientOpener opener) {
        this.opener = opener;
    }

    /** The driver would send a call into a link that has vanished, and wait, so a rested client is asked first. */
    Loan borrow(Deadline deadline) throws InterruptedException {
        Loan loan = currentOrNew();
        boolean usable = false;
        try {
            usable = !loan.dialed.route().isCutOff()
                    && loan.idleTimer.isStillThere(deadline, loan.dialed::answersWithin);
        } finally {
            if (!usable) {
                loan.retire();
                loan.giveBack();
            }
        }
        return usable ? loan : currentOrNew();
    }

    /** The driver keeps a link for each call that it has served at once, and one to monitor the server. */
    @Override
    public synchronized int idleLinks() {
        return current == null || current.borrowers > 0 ? 0 : current.mostBorrowers + 1;
    }

    @Override
    public synchronized void closeIdleLinks() {
        if (current != null) {
            current.retire();
        }
    }

    private Loan currentOrNew() throws InterruptedException {
        dialing.lockInterruptibly();
        try {
            synchronized (this) {
                if (current != null) {
                    current.idleAlarm.cancel(false);
                    current.borrowers++;
                    current.mostBorrowers = Math.max(current.mostBorrowers, current.borrowers);
                    return current;
                }
            }
            Loan loan = new Loan(opener.open());
            synchronized (this) {
                open.add(loan);
                current = loan;
            }
            return loan;
        } finally {
            dialing.unlock();
        }
    }

    void close(Duration patience) throws InterruptedException {
        synchronized (this) {
            current = null;
            List.copyOf(open).forEach(Loan::close);
        }
        for (Thread closer : closing) {
            var _ = closer.join(patience);
        }
        opener.close();
    }
}
