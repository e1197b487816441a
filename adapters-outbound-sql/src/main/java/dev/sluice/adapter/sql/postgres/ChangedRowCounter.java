package dev.sluice.adapter.sql.postgres;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.adapter.sql.session.RunningTotal;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;

/**
 * A running total of the rows that a transaction has changed, from the backend's counters for each table. Those also hold
 * earlier transactions that it has yet to report. If it can be made to report them, only the tables that this
 * transaction has locked need reading. Otherwise every table's are read, and only a difference means anything.
 */
final class ChangedRowCounter implements RunningTotal {
    private static final String COUNTING = "current_setting('track_counts')::boolean";

    private static final String TOTAL = """
            SELECT coalesce(sum(pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid)
                + pg_stat_get_xact_tuples_deleted(oid)), 0)
            FROM pg_catalog.pg_class WHERE relkind = 'r' AND %s HAVING\s""" + COUNTING;

    private static final String EVERY_TABLE = TOTAL.formatted("oid >= 16384");

    private static final String LOCKED_TABLES = TOTAL.formatted("""
            oid = ANY (ARRAY (
                SELECT relation FROM pg_catalog.pg_lock_status() WHERE pid = pg_backend_pid() AND relation >= 16384))""");

    /** It came with PostgreSQL 15, and takes effect when the backend is next idle. */
    private static final String REPORT = "pg_catalog.pg_stat_force_next_flush()";

    private final PostgresLink link;
    private final boolean startsAtZero;
    private OptionalLong opening = OptionalLong.empty();

    /** @param ownsBackend whether every transaction on this backend is one of this session's writes */
    ChangedRowCounter(PostgresLink link, boolean ownsBackend) throws SQLException {
        this.link = link;
        this.startsAtZero = ownsBackend && link.mayCall(REPORT);
        if (startsAtZero) {
            // A login trigger may have written already.
            link.queue("SELECT " + REPORT);
            link.flush();
        }
    }

    /** Sends what is queued to open a transaction, and learns the total in the same round trip. */
    void begin() throws SQLException {
        opening = number(startsAtZero ? "SELECT 0 WHERE " + COUNTING : EVERY_TABLE);
    }

    /** A statement is about to run. */
    void expire() {
        opening = OptionalLong.empty();
    }

    /** Empty if the server keeps no counts. */
    @Override
    public OptionalLong changes() throws SQLException {
        return opening.isPresent() ? opening : number(startsAtZero ? LOCKED_TABLES : EVERY_TABLE);
    }

    @Override
    public OptionalLong settle() throws SQLException {
        link.queue("SET CONSTRAINTS ALL IMMEDIATE");
        return changes();
    }

    /** The statement that cleans up after a transaction, with what the next total needs. */
    List<String> afterwards(String cleanUp) {
        return startsAtZero ? List.of(cleanUp, "SELECT " + REPORT) : List.of(cleanUp);
    }

    private OptionalLong number(String query) throws SQLException {
        return link.send(SqlText.of(query), 0, List.of()).tuples().stream()
                .mapToLong(row -> Long.parseLong(new String(Objects.requireNonNull(row.get(0)), US_ASCII)))
                .findFirst();
    }
}
