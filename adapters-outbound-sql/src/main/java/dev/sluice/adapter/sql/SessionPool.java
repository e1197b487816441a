package dev.sluice.adapter.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.adapter.common.link.ConnectFailure;
import dev.sluice.adapter.common.link.IdleTimer;
import dev.sluice.adapter.common.link.ServerSlots;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lends sessions under a deadline. It starts on first use, and keeps no connection that has been idle for long. */
final class SessionPool implements ServerSlots.Pool {
    /** The least that HikariCP takes. A call goes on waiting after it, unless the timeout came with a cause. */
    private static final int CONNECTION_TIMEOUT_MS = 250;

    private static final int TIDYING_MS = 2_000;
    private static final Duration IDLE_READER = Duration.ofSeconds(60);
    private static final Duration IDLE_WRITER = Duration.ofSeconds(10);

    static {
        // HikariCP would ping each rested connection in turn, outside the call's deadline, and by a clock that stands
        // still while the machine sleeps. It has no other switch for this.
        System.setProperty("com.zaxxer.hikari.aliveBypassWindowMs", Long.toString(Long.MAX_VALUE));
        // Else each thread that has given a connection back holds on to its pool for good, and every reload leaks
        // pools.
        System.setProperty("com.zaxxer.hikari.useWeakReferences", "true");
    }

    private final ConnectionSpec connection;
    private final Vendor vendor;
    private final boolean writes;
    private final SessionSource source;
    private final ServerSlots.Turns turns;
    private final Set<Session> lent = ConcurrentHashMap.newKeySet();
    private volatile @Nullable HikariDataSource pool;
    private final AtomicReference<@Nullable Throwable> lastSetUpFailure = new AtomicReference<>();
    private volatile boolean closed;

    interface Work<T> {
        T with(Session session) throws SQLException;
    }

    private record Loan(Connection pooled, Session session, IdleTimer idleTimer) {}

    SessionPool(ConnectionSpec connection, Vendor vendor, Supplier<Session> opener, boolean writes) {
        this.connection = connection;
        this.vendor = vendor;
        this.writes = writes;
        this.source = new SessionSource(opener);
        this.turns = ServerSlots.of(connection.endpoint(), connection.endpoint().hosts(), vendor.standardPort())
                .join(this, connection.limits().maxConnections());
    }

    /** Whatever the work does, the session is left with nothing open or running, or else closed. */
    <T> T lend(@Nullable String schema, Deadline deadline, Work<T> work) {
        if (schema != null && (schema.isEmpty() || schema.indexOf('\0') >= 0)) {
            throw Code.BAD_ARGUMENT.refusal("A schema's name cannot be empty or hold a NUL character.");
        }
        long ticket = source.ticket();
        turns.take(deadline);
        Loan loan;
        try {
            loan = borrow(schema, ticket, deadline);
        } catch (RuntimeException | Error failure) {
            turns.giveBack();
            throw failure;
        }
        try {
            return use(loan.session(), deadline, work);
        } finally {
            if (loan.session().isSpent() || !loan.session().isUntidy()) {
                endTurn(loan);
            } else {
                Thread.startVirtualThread(() -> tidyAndEndTurn(loan));
            }
        }
    }

    boolean writes() {
        return writes;
    }

    @Override
    public int idleLinks() {
        HikariDataSource started = pool;
        return started == null ? 0 : started.getHikariPoolMXBean().getIdleConnections();
    }

    @Override
    public void closeIdleLinks() {
        pool().getHikariPoolMXBean().softEvictConnections();
    }

    private <T> T use(Session session, Deadline deadline, Work<T> work) {
        lent.add(session);
        try (var _ = deadline.onOver(session::stop)) {
            try {
                return work.with(session);
            } catch (SQLException e) {
                Diagnosis diagnosis = diagnose(session, e);
                throw deadline.isOver() ? deadline.refusal() : diagnosis.refusal();
            } catch (Refusal refusal) {
                throw refusal;
            } catch (RuntimeException | Error fault) {
                // The driver may have stopped in the middle of a message.
                session.stop();
                throw fault;
            } finally {
                session.finish();
            }
        } finally {
            lent.remove(session);
            if (deadline.isOver()) {
                session.retire();
            }
        }
    }

    private void tidyAndEndTurn(Loan loan) {
        try {
            loan.session().tidyWithin(TIDYING_MS);
        } finally {
            endTurn(loan);
        }
    }

    private void endTurn(Loan loan) {
        try {
            giveBack(loan);
        } finally {
            turns.giveBack();
        }
    }

    /** Classifies a failure, and retires whatever it shows to be unusable. */
    Diagnosis diagnose(Session session, SQLException failure) {
        if (session.overflowed()) {
            session.stop();
            return new Diagnosis(Fault.TOO_LARGE, Diagnosis.TOO_LARGE);
        }
        Diagnosis diagnosis = vendor.diagnose(failure);
        if (diagnosis.fault() == Fault.LOST && !session.isSpent()) {
            session.retire();
            // After a restart the idle ones are dead too, and the call gets only one more try.
            closeIdleLinks();
        }
        return diagnosis;
    }

    void close() {
        closed = true;
        turns.leave();
        lent.stream()
                .map(session -> Thread.startVirtualThread(session::stop))
                .toList()
                .forEach(SessionPool::await);
        HikariDataSource started = pool;
        if (started != null) {
            await(Thread.ofPlatform().daemon().start(() -> {
                started.close();
                source.close();
            }));
        }
    }

    private Loan borrow(@Nullable String schema, long ticket, Deadline deadline) {
        while (true) {
            deadline.check();
            if (closed) {
                throw Code.UNAVAILABLE.refusal("Sluice is shutting down.");
            }
            Refusal failure = source.failureSince(ticket);
            // A server that will take no more connections still serves those that it has.
            if (failure != null && pool().getHikariPoolMXBean().getTotalConnections() == 0) {
                throw failure;
            }
            try {
                Connection pooled = source.await(pool(), deadline);
                SessionSource.Pooled behind = source.behind(pooled);
                Loan loan = new Loan(pooled, behind.session(), behind.idleTimer());
                if (loan.session().suits(schema) && isStillThere(loan, deadline)) {
                    return loan;
                }
                loan.session().retire();
                giveBack(loan);
            } catch (SQLTransientConnectionException timeout) {
                reportSetUpFailure(timeout.getCause());
            } catch (SQLException woken) {
                if (Thread.currentThread().isInterrupted()) {
                    throw deadline.refusal();
                }
            }
        }
    }

    /**
     * HikariCP sets up each connection that it is given, as with {@code setReadOnly}. If that fails, it tells only as the
     * cause of a timeout, and of every later one until a connection succeeds.
     */
    private void reportSetUpFailure(@Nullable Throwable cause) {
        if (cause != null
                && !(cause instanceof SessionSource.AlreadyReported)
                && !cause.equals(lastSetUpFailure.getAndSet(cause))) {
            SQLException failure = ConnectFailure.causeOf(cause, SQLException.class);
            source.fail(
                    failure != null
                            ? ConnectFailure.because("Its session could not be set up: "
                                    + vendor.diagnose(failure).message())
                            : ConnectFailure.driverFailed(cause));
        }
    }

    private boolean isStillThere(Loan loan, Deadline deadline) {
        if (loan.idleTimer().isStillThere(deadline, loan.session()::demandSignOfLife)) {
            return true;
        }
        // Whatever took this one took the other idle ones too.
        closeIdleLinks();
        return false;
    }

    private void giveBack(Loan loan) {
        try {
            if (!loan.session().isSpent()) {
                loan.idleTimer().restart();
                loan.pooled().close();
                return;
            }
        } catch (SQLException _) {
            // Then it is not fit to keep.
        }
        pool().evictConnection(loan.pooled());
    }

    private synchronized HikariDataSource pool() {
        HikariDataSource started = pool;
        if (started == null) {
            HikariConfig config = new HikariConfig();
            config.setPoolName(connection.name() + (writes ? "-write" : "-read"));
            config.setDataSource(source);
            config.setReadOnly(!writes && vendor.opensReadOnly());
            config.setMaximumPoolSize(connection.limits().maxConnections());
            config.setMinimumIdle(0);
            config.setIdleTimeout((writes ? IDLE_WRITER : IDLE_READER).toMillis());
            config.setKeepaliveTime(0);
            config.setInitializationFailTimeout(-1);
            config.setConnectionTimeout(CONNECTION_TIMEOUT_MS);
            started = new HikariDataSource(config);
            pool = started;
        }
        return started;
    }

    /** A stalled network must not hold up the end of the process. */
    private static void await(Thread thread) {
        try {
            thread.join(Duration.ofMillis(600));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
