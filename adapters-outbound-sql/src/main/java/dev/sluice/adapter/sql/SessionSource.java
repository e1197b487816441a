package dev.sluice.adapter.sql;

import dev.sluice.adapter.common.link.ConnectFailure;
import dev.sluice.adapter.common.link.IdleTimer;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.failure.Refusal;
import java.io.PrintWriter;
import java.io.Serial;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where HikariCP gets its connections. HikariCP hides a failure to connect until its own timeout, and keeps retrying,
 * which could lock an account. So this wakes the waiting calls at once, and dials again only for a call that came later.
 */
final class SessionSource implements DataSource {
    private final Supplier<Session> opener;
    private final Map<Connection, Pooled> sessions = new ConcurrentHashMap<>();
    private final Set<Thread> waiting = new HashSet<>();
    private final AtomicLong tickets = new AtomicLong();
    private volatile @Nullable Failure failure;
    private volatile boolean closed;

    record Pooled(Session session, IdleTimer idleTimer) {}

    /** All that HikariCP is told of a failure to connect. */
    static final class AlreadyReported extends SQLException {
        @Serial
        private static final long serialVersionUID = 1;
    }

    /** It answers every call up to this ticket. */
    private record Failure(long lastTicket, Refusal refusal) {}

    SessionSource(Supplier<Session> opener) {
        this.opener = opener;
    }

    /** Marks a call's place in time. */
    long ticket() {
        return tickets.incrementAndGet();
    }

    /** The failure to connect that came after the ticket was taken, if any. */
    @Nullable
    Refusal failureSince(long ticket) {
        Failure last = failure;
        return last != null && last.lastTicket() >= ticket ? last.refusal() : null;
    }

    Pooled behind(Connection lent) throws SQLException {
        return Objects.requireNonNull(sessions.get(lent.unwrap(Connection.class)));
    }

    /** Waits for one of the pool's connections. A failure to connect, or the end of the call, cuts the wait short. */
    Connection await(DataSource pool, Deadline deadline) throws SQLException {
        Thread caller = Thread.currentThread();
        synchronized (waiting) {
            waiting.add(caller);
        }
        try (var _ = deadline.onOver(this::wake)) {
            return pool.getConnection();
        } finally {
            synchronized (waiting) {
                if (!waiting.remove(caller)) {
                    // The interrupt was ours, and must not reach the statement or the audit trail.
                    var _ = Thread.interrupted();
                }
            }
        }
    }

    void fail(Refusal refusal) {
        failure = new Failure(tickets.get(), refusal);
        wake();
    }

    /** HikariCP would leave open a connection that was still being made when it closed. */
    void close() {
        closed = true;
        for (Connection connection : sessions.keySet()) {
            try {
                connection.close();
            } catch (SQLException _) {
                // It is gone either way.
            }
        }
    }

    private void wake() {
        synchronized (waiting) {
            waiting.forEach(Thread::interrupt);
            waiting.clear();
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (failureSince(tickets.get()) == null) {
            try {
                sessions.values().removeIf(pooled -> pooled.session().isClosed());
                Session session = opener.get();
                sessions.put(session.connection(), new Pooled(session, new IdleTimer()));
                if (closed) {
                    close();
                }
                return session.connection();
            } catch (Refusal refusal) {
                fail(refusal);
            } catch (RuntimeException | LinkageError fault) {
                fail(ConnectFailure.driverFailed(fault));
            }
        }
        throw new AlreadyReported();
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
