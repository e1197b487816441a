package dev.sluice.adapter.sql.session;

import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.application.port.out.ModesDiffer;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.sql.Setting;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One open connection, which serves one call at a time. It belongs to the read pool or the write pool for life, and
 * every call ends with {@link #finish}.
 */
public abstract class Session {
    /** How long a write waits for a lock. Others queue behind it meanwhile: behind an ALTER, every reader does. */
    public static final int LOCK_SECONDS = 2;

    /** How long a cancellation may take before the wire is cut. It goes on trying after that. */
    private static final Duration CANCEL_PATIENCE = Duration.ofMillis(500);

    protected final Login login;
    private final Remarks remarks = new Remarks();
    private final SignOfLife signOfLife;
    private List<String> openSchemas = List.of();
    private @Nullable String user;
    private CatalogFacts facts = CatalogFacts.NONE;
    private List<CatalogReply> unconfirmed = List.of();
    private volatile boolean spent;
    private volatile boolean stopped;

    protected Session(Login login) {
        this.login = login;
        this.signOfLife = new SignOfLife(login.wire());
    }

    public abstract Connection connection();

    /** Gives up the connection for plain JDBC. The session must not be used after that. */
    public final Connection release() {
        login.wire().liftLimit();
        return connection();
    }

    /** Whether it can serve a call in this schema. If not, it is replaced. */
    public boolean suits(@Nullable String schema) {
        return true;
    }

    /** Of Sluice's own link, or null. Behind a pooler, the server could tell only of the pooler's. */
    public @Nullable String tlsProtocol() {
        return login.wire().tlsProtocol();
    }

    /** The modes under which it reads a caller's text. They stay the same for its life. */
    public SessionModes modes() {
        return SessionModes.NONE;
    }

    /** The same, but a session whose modes the server no longer gives new ones fails as if its connection was lost. */
    public SessionModes currentModes() throws SQLException {
        return modes();
    }

    /** Takes on the person behind a call, until {@link #finish}. */
    public final void actFor(Approved request) {
        user = request.sharedUser();
    }

    /** Takes on a call's policy, and lets no text through that was judged under other modes than this session's. */
    public final void serve(Approved request) throws SQLException {
        actFor(request);
        openSchemas = request.connection().tables().schemas();
        unconfirmed = request.unconfirmed();
        facts = request.facts();
        try {
            if (request.operation(SqlOperation.class).holdsUnder(modes())) {
                return;
            }
        } catch (Refusal unknownMode) {
            // The mode may be gone by now, or by the time of the next session.
            var _ = currentModes();
            retire();
            throw unknownMode;
        }
        throw new ModesDiffer(currentModes());
    }

    /** Runs one statement in the engine's read-only mode, until the rows want no more. */
    public abstract void read(Read read, Rows rows) throws SQLException;

    /** The same for a query of the engine's own catalog, which leaves nothing in the session. */
    public void readCatalog(Read read, Rows rows) throws SQLException {
        read(read, rows);
    }

    /** Runs several of those, each into its own rows, in one round trip if it can. */
    public void readCatalog(List<SqlText> queries, @Nullable String schema, List<Rows> rows) throws SQLException {
        for (int n = 0; n < queries.size(); n++) {
            readCatalog(Read.whole(queries.get(n), schema), rows.get(n));
        }
    }

    /**
     * Opens a transaction, and so shows that the server is still there. On a read session it is read-only, and serves
     * a write's preview.
     */
    public abstract void begin(@Nullable String schema, List<SqlStatement> statements) throws SQLException;

    /**
     * Acts on a setting of the write's batch. Only an engine whose dialect has rules for settings gets one.
     *
     * @return false for a limit that is longer than the one in force
     */
    public boolean apply(Setting setting) throws SQLException {
        return false;
    }

    /** Runs a query of Sluice's own in that transaction. A failure leaves the transaction usable. */
    public void inquire(SqlText query, Rows rows) throws SQLException {
        run(query, rows);
    }

    /**
     * Runs one statement of the transaction to its end, whatever the rows want.
     *
     * @return the rows that it returned, or else its update count
     */
    public abstract long run(SqlText text, Rows rows) throws SQLException;

    /** Why a rollback could not undo the statement, as in "it is a procedure". */
    public Optional<String> irreversible(SqlStatement statement) throws SQLException {
        return Optional.empty();
    }

    /** Whether all DDL commits at once, so that a migration can only run a statement at a time. */
    public boolean commitsDdl() {
        return false;
    }

    /** Runs and commits a statement that a rollback could not undo, in place of the open transaction. */
    public long runAlone(SqlText text, Rows rows) throws SQLException {
        long count = run(text, rows);
        commit();
        return count;
    }

    /** How the engine counts the rows that the open transaction has changed. */
    public RunningTotal total() {
        return OptionalLong::empty;
    }

    public abstract void commit() throws SQLException;

    /** Returns false if the engine says that some change could not be undone. */
    public abstract boolean rollback() throws SQLException;

    /** Rolls back what is open, stops what still runs, and clears what the call left in the session. */
    protected abstract void reset() throws SQLException;

    /** Whether {@link #reset} has left work for {@link #tidy}. */
    public boolean isUntidy() {
        return false;
    }

    /** The part of a read's clean-up that its answer need not wait for. No other call has the session until it is done. */
    protected void tidy() throws SQLException {}

    /** Asks the server to stop the running statement. It is called from another thread, and may block. */
    protected abstract void cancel() throws SQLException;

    /** Sees to it that the next reply starts at once, however slow its statement. Returns false if it cannot. */
    protected boolean hastenReply() {
        return false;
    }

    /** Unblocks the calling thread, whatever the network does. */
    protected void cut() {
        login.wire().cut();
    }

    /** The notes and warnings of the call so far. */
    public final Remarks remarks() {
        return remarks;
    }

    public final void finish() {
        if (stopped) {
            // Waits for the cancellation, which must not find the connection closed under it.
            stop();
        }
        if (!spent && !signOfLife.endWatch(connection())) {
            retire();
        }
        try {
            if (!spent) {
                login.wire().renew();
                reset();
            }
        } catch (SQLException _) {
            // Closing the connection rolls back and clears just as well.
            retire();
        }
        remarks.clear();
        user = null;
        facts = CatalogFacts.NONE;
        unconfirmed = List.of();
    }

    public final void tidyWithin(int millis) {
        Future<?> alarm = login.wire().cutAfter(millis);
        try {
            tidy();
        } catch (SQLException _) {
            retire();
        } finally {
            if (!alarm.cancel(false) || isUntidy()) {
                retire();
            }
        }
    }

    /** Stops the server's work and ends the session, within half a second. Any thread may call it, and waits. */
    public final synchronized void stop() {
        retire();
        if (!stopped) {
            stopped = true;
            try {
                Thread.ofPlatform()
                        .name("sql-cancel")
                        .daemon()
                        .start(this::tryCancel)
                        .join(CANCEL_PATIENCE);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
            cut();
        }
    }

    /** Keeps the session from serving another call. */
    public final void retire() {
        spent = true;
    }

    public final boolean isSpent() {
        return spent;
    }

    /**
     * Makes sure that a link that has vanished holds a call up no longer than this. A read goes ahead where its own
     * reply can be the sign of life: without one it loses its connection, and is repeated. A write is never repeated, so
     * it waits for a ping.
     *
     * @return false if the link is known to be gone
     */
    public final boolean demandSignOfLife(int millis) {
        if (login.writes() || !hastenReply()) {
            return signOfLife.ping(connection(), millis);
        }
        signOfLife.watchFor(millis);
        return true;
    }

    public final boolean isClosed() {
        try {
            return connection().isClosed();
        } catch (SQLException _) {
            return true;
        }
    }

    /** Whether a failure came of the server sending more than one fetch may hold. */
    public boolean overflowed() {
        return login.wire().overflowed();
    }

    /** The schemas that the call in hand may look in; empty for all. */
    protected final List<String> openSchemas() {
        return openSchemas;
    }

    /** Whom a shared server runs the call in hand for, if the engine can be told. */
    protected final @Nullable String user() {
        return user;
    }

    /** What the call in hand was judged on. */
    protected final CatalogFacts facts() {
        return facts;
    }

    /** The replies that a read must confirm before its statement runs. */
    protected final List<CatalogReply> unconfirmed() {
        return unconfirmed;
    }

    protected final boolean isStopped() {
        return stopped;
    }

    /** The first cell of each row of one of Sluice's own queries, less NULLs. */
    protected final List<String> firstColumn(SqlText query) throws SQLException {
        List<String> cells = new ArrayList<>();
        run(query, Rows.asText(row -> Optional.ofNullable(row.getFirst()).ifPresent(cells::add)));
        return cells;
    }

    private void tryCancel() {
        try {
            cancel();
        } catch (SQLException | Refusal _) {
            // The server's own timeout remains.
        }
    }
}
