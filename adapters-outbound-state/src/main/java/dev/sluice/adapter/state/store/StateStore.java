package dev.sluice.adapter.state.store;

import dev.sluice.adapter.state.backend.StateBackend;
import dev.sluice.adapter.state.backend.StateFault;
import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.domain.failure.Refusal;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Runs transactions on the state store, which it opens at the first one. Every failure is a {@link Refusal} that names its
 * cause, and the next transaction starts afresh.
 */
public final class StateStore implements AutoCloseable {
    private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(1);

    private final StateBackend backend;
    private final InstantSource clock;
    private final Semaphore turns;
    private final Deque<StateLink> idle = new ConcurrentLinkedDeque<>();
    private volatile Instant swept = Instant.EPOCH;

    interface Work<T> {
        T in(StateLink link) throws SQLException;
    }

    public StateStore(StateBackend backend, InstantSource clock) {
        this.backend = backend;
        this.clock = clock;
        this.turns = new Semaphore(backend.mostLinks(), true);
    }

    /** Opens the store and writes to it, or refuses with the reason. */
    public void check() {
        write(StateLink.Mode.DURABLE, "schema", link -> link.update("UPDATE schema_version SET version = version"));
    }

    public boolean mayExist() {
        return backend.mayExist();
    }

    @Override
    public void close() {
        for (StateLink link = idle.poll(); link != null; link = idle.poll()) {
            link.close();
        }
    }

    Instant now() {
        return clock.instant();
    }

    <T> T read(Work<T> work) {
        return write(StateLink.Mode.READ, "", work);
    }

    /** No other transaction that writes under this subject runs meanwhile, in any process. */
    <T> T write(StateLink.Mode mode, String subject, Work<T> work) {
        T result = transaction(mode, subject, work);
        Instant now = now();
        if (Duration.between(swept, now).abs().compareTo(BETWEEN_SWEEPS) >= 0) {
            swept = now;
            sweep(now);
        }
        return result;
    }

    private void sweep(Instant now) {
        try {
            transaction(StateLink.Mode.QUICK, "sweep", link -> {
                for (String table : Migrations.EXPIRING) {
                    link.update("DELETE FROM " + table + " WHERE expires <= ?", now.toEpochMilli());
                }
                return true;
            });
        } catch (Refusal _) {
            // The work before it is committed, and nothing depends on a sweep: what has expired is passed over anyway.
        }
    }

    private <T> T transaction(StateLink.Mode mode, String subject, Work<T> work) {
        awaitTurn();
        try {
            StateLink link = begun(mode, subject);
            boolean sound = false;
            try {
                // A newer Sluice may migrate the store while this one runs.
                var _ = Migrations.CURRENT.version(link);
                T result = work.in(link);
                link.commit();
                sound = true;
                return result;
            } finally {
                if (sound) {
                    idle.push(link);
                } else {
                    link.close();
                }
            }
        } catch (SQLException e) {
            throw backend.faultIn(e).refusal("code " + Objects.requireNonNullElse(e.getSQLState(), e.getErrorCode()));
        } catch (IOException e) {
            boolean full = String.valueOf(e.getMessage()).contains("No space left");
            throw (full ? StateFault.FULL : StateFault.FORBIDDEN)
                    .refusal(e.getClass().getSimpleName());
        } catch (LinkageError driverCannotLoad) {
            throw StateFault.OTHER.refusal("its driver could not be loaded");
        } finally {
            turns.release();
        }
    }

    private StateLink begun(StateLink.Mode mode, String subject) throws SQLException, IOException {
        StateLink kept = idle.poll();
        if (kept != null) {
            try {
                if (kept.isCurrent()) {
                    kept.begin(mode, subject);
                    return kept;
                }
                kept.close();
            } catch (SQLException e) {
                kept.close();
                // A server may have closed a link while it was idle.
                if (backend.faultIn(e) != StateFault.UNREACHABLE) {
                    throw e;
                }
            }
        }
        StateLink link = backend.open();
        try {
            Migrations.CURRENT.apply(link);
            link.begin(mode, subject);
            return link;
        } catch (SQLException | RuntimeException e) {
            link.close();
            throw e;
        }
    }

    private void awaitTurn() {
        try {
            if (!turns.tryAcquire(2L * StateLink.PATIENCE_MS, TimeUnit.MILLISECONDS)) {
                throw StateFault.BUSY.refusal("calls are queued for it");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw StateFault.BUSY.refusal("the wait was interrupted");
        }
    }
}
