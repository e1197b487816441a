package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.Found;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.sql.SqlStatement.Kind;
import java.sql.SQLException;
import java.util.OptionalLong;

/**
 * Counts the rows that a write touches. It has three sources: reading beforehand, the count that a statement reports,
 * and the session's running total.
 */
final class AffectedRowCounter {
    private final Session session;
    private final boolean totalIsExact;
    private long rows;
    private long indirect;

    /** The rows of the transactions before this one, where a batch has several. */
    private long committed;

    private boolean complete = true;

    /** The running total before the statement; empty where it says nothing of that statement. */
    private OptionalLong baseline = OptionalLong.empty();

    AffectedRowCounter(Session session, boolean totalIsExact) {
        this.session = session;
        this.totalIsExact = totalIsExact;
    }

    long rows() {
        return rows;
    }

    void before(PreparedWrite write) throws SQLException {
        if (write.statement().kind() == Kind.DDL) {
            // A running total forgets a table that is dropped or emptied.
            baseline = OptionalLong.empty();
        } else if (baseline.isEmpty() || !totalIsExact) {
            // A total that is not exact also takes in the temporary tables of the reading.
            baseline = session.total().changes();
        }
    }

    void after(PreparedWrite write, long reported, boolean last) throws SQLException {
        OptionalLong before = baseline;
        OptionalLong after = last
                ? session.total().settle()
                : before.isPresent() ? session.total().changes() : before;
        baseline = before.isPresent() ? after : before;
        long measured = baseline.isPresent() ? baseline.getAsLong() - before.orElseThrow() : 0;
        Found found = write.found();
        if (measured > 0
                && found != null
                && found.cascaded() > 0
                && !session.total().holdsCascades()) {
            measured += found.cascaded();
        }
        add(write, reported, measured);
    }

    /** Counts a statement that has run and been committed. */
    void addAlone(PreparedWrite write, long reported) {
        complete &= write.statement().kind() != Kind.CALL && write.statement().kind() != Kind.SCRIPT;
        add(write, reported, 0);
        committed = rows;
    }

    /** Takes the engine's count for the whole transaction, where that knows of more. */
    void raiseTo(long rowsOfTransaction) {
        indirect += Math.max(0, committed + rowsOfTransaction - rows);
        rows = Math.max(rows, committed + rowsOfTransaction);
    }

    /** Runs the triggers that earlier statements deferred, and counts their rows. It is for a batch that ends in DDL. */
    void settle() throws SQLException {
        OptionalLong before = session.total().changes();
        long deferred = session.total().settle().orElse(0) - before.orElse(0);
        indirect += deferred;
        rows += deferred;
    }

    OptionalLong report(Sink sink) {
        if (indirect > 0) {
            sink.note("affected includes " + indirect + " changed by cascades, triggers or functions.");
        }
        if (!complete) {
            sink.note("How many rows it changed cannot be known.");
            return OptionalLong.empty();
        }
        return OptionalLong.of(rows);
    }

    private void add(PreparedWrite write, long reported, long measured) {
        Found found = write.found();
        Kind kind = write.statement().kind();
        if (kind == Kind.DDL && found != null) {
            complete &= found.isCounted() || reported > 0;
            rows += Math.max(found.direct(), reported);
            return;
        }
        long own = kind == Kind.CHANGE ? reported : 0;
        long cascaded = 0;
        if (found != null && readingKnowsBetter(write, found)) {
            own = found.direct();
            cascaded = found.cascaded();
        } else if (found != null && !totalIsExact) {
            cascaded = found.cascaded();
        }
        long total = Math.max(own + cascaded, measured);
        indirect += write.isPlainChange() ? total - own : 0;
        rows += total;
    }

    /** Whether the rows that were found beforehand are a truer count than the one that the statement reports. */
    private boolean readingKnowsBetter(PreparedWrite write, Found found) {
        if (!found.isCounted()) {
            return false;
        }
        if (found.upserts() || found.isOvertaken()) {
            return found.isCertain() || !totalIsExact;
        }
        return !write.reportsOwnRows() && !totalIsExact;
    }
}
