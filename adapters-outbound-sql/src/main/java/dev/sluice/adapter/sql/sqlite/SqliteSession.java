package dev.sluice.adapter.sql.sqlite;

import dev.sluice.adapter.sql.session.CellType;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.JdbcSession;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.RunningTotal;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.sqlite.BusyHandler;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/** An open SQLite file. A read session opened it read-only. */
final class SqliteSession extends JdbcSession {
    private static final int STEPS_BETWEEN_CHECKS = 20_000;
    private static final int BUSY_PAUSE_MS = 5;
    private static final int TOO_BIG = 18;

    private final SQLiteConnection sqlite;
    private final SqliteFile file;
    private boolean inTransaction;
    private boolean forWrite;
    private boolean defined;
    private boolean foreignKeys;
    private OptionalLong orphansBefore = OptionalLong.empty();

    private SqliteSession(Login login, SqliteFile file) {
        super(login, file.connection());
        this.sqlite = file.connection();
        this.file = file;
    }

    static SqliteSession start(Login login, SqliteFile file) throws SQLException {
        SqliteSession session = new SqliteSession(login, file);
        SQLiteConnection sqlite = file.connection();
        // The driver's query timeout covers only the wait for a lock.
        ProgressHandler.setHandler(sqlite, STEPS_BETWEEN_CHECKS, new ProgressHandler() {
            @Override
            protected int progress() {
                return session.isStopped() ? 1 : 0;
            }
        });
        BusyHandler.setHandler(sqlite, new BusyHandler() {
            @Override
            protected int callback(int tries) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(BUSY_PAUSE_MS));
                boolean waitedEnough = session.forWrite && tries * BUSY_PAUSE_MS >= LOCK_SECONDS * 1000;
                return session.isStopped() || waitedEnough ? 0 : 1;
            }
        });
        session.enforceForeignKeys(true);
        if (!login.writes()) {
            // Temporary tables live outside the read-only file.
            session.execute("PRAGMA query_only = on");
            sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, Wire.MAX_FETCH_BYTES);
        }
        return session;
    }

    /** The driver binds a decimal as text, which SQLite sorts after every number: {@code price * 2 > ?} would never hold. */
    @Override
    protected void retype(PreparedStatement statement, SqlText text) throws SQLException {
        for (int i = 0; i < text.params().size(); i++) {
            if (text.params().get(i) instanceof Value.Num(String digits) && digits.contains(".")) {
                statement.setDouble(i + 1, Double.parseDouble(digits));
            }
        }
    }

    @Override
    public boolean suits(@Nullable String schema) {
        return file.isUnchanged();
    }

    @Override
    public void read(Read read, Rows rows) throws SQLException {
        open(read.schema(), "BEGIN");
        bounded(read.text(), rows, () -> {
            stream(read.text(), read.offset(), rows);
            return 0;
        });
    }

    @Override
    public void begin(@Nullable String schema, List<SqlStatement> statements) throws SQLException {
        forWrite = true;
        // A table is altered here by copying and dropping it, and with foreign keys on the drop would cascade.
        boolean drops = statements.stream().anyMatch(statement -> statement.is(SqlStatement.Trait.EMPTIES_TABLES));
        enforceForeignKeys(!drops);
        if (!login.writes()) {
            open(schema, "BEGIN");
            return;
        }
        defined = statements.stream().anyMatch(statement -> statement.kind() == SqlStatement.Kind.DDL);
        boolean returnsRows = statements.stream()
                .anyMatch(statement ->
                        statement.is(SqlStatement.Trait.RETURNING) || statement.kind() == SqlStatement.Kind.QUERY);
        sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, returnsRows ? Wire.MAX_FETCH_BYTES : Integer.MAX_VALUE);
        open(schema, "BEGIN IMMEDIATE");
        boolean changes = statements.stream().anyMatch(statement -> statement.kind() == SqlStatement.Kind.CHANGE);
        orphansBefore = drops && changes && !login.options().isOff("foreign_keys") ? orphans() : OptionalLong.empty();
    }

    @Override
    public RunningTotal total() {
        return new RunningTotal() {
            @Override
            public OptionalLong changes() throws SQLException {
                return OptionalLong.of(sqlite.getDatabase().total_changes());
            }

            @Override
            public OptionalLong settle() throws SQLException {
                refuseNewOrphans();
                return changes();
            }
        };
    }

    /** Foreign keys that were off for a drop were off for the rest of its batch too. */
    private void refuseNewOrphans() throws SQLException {
        if (orphansBefore.isPresent() && orphans().orElse(0) > orphansBefore.getAsLong()) {
            throw Code.DATABASE_ERROR.refusal(
                    "The write would leave rows whose foreign key has no parent, so nothing was"
                            + " changed. Deletes do not cascade in a batch that drops a table: send them apart.");
        }
    }

    /** Empty if a foreign key is so malformed that SQLite cannot check it. */
    private OptionalLong orphans() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery("SELECT count(*) FROM pragma_foreign_key_check")) {
            return count.next() ? OptionalLong.of(count.getLong(1)) : OptionalLong.empty();
        } catch (SQLException e) {
            if (Diagnosis.messageOf(e).contains("foreign key mismatch")) {
                return OptionalLong.empty();
            }
            throw e;
        }
    }

    /** After a statement that changes no row, the driver repeats the count of the one before. */
    @Override
    public long run(SqlText text, Rows rows) throws SQLException {
        long before = sqlite.getDatabase().total_changes();
        long reported = login.writes() ? super.run(text, rows) : bounded(text, rows, () -> super.run(text, rows));
        return Math.min(reported, sqlite.getDatabase().total_changes() - before);
    }

    /** VACUUM cannot run in a transaction, and attaches the copy that it builds. No later call gets that right. */
    @Override
    public long runAlone(SqlText text, Rows rows) throws SQLException {
        rollback();
        retire();
        sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 1);
        return run(text, rows);
    }

    @Override
    public void commit() throws SQLException {
        execute("COMMIT");
        inTransaction = false;
    }

    @Override
    public boolean rollback() throws SQLException {
        inTransaction = false;
        execute("ROLLBACK");
        return true;
    }

    @Override
    protected void reset() throws SQLException {
        closeStatement();
        forWrite = false;
        if (inTransaction) {
            rollback();
        }
        enforceForeignKeys(true);
        // Only closing the file is sure to clear temporary tables, views and triggers.
        if (defined) {
            retire();
        }
    }

    /** The progress handler does not run within a single long step, such as counting a table's rows. */
    @Override
    protected void cancel() throws SQLException {
        if (running() != null) {
            sqlite.getDatabase().interrupt();
        }
    }

    /** The driver takes {@code backup to} and {@code restore from} as its own commands, unless they are prepared. */
    @Override
    protected boolean preparesAll() {
        return true;
    }

    /** SQLite reads up to the end of the first statement, so it overlooks an added mistake only if that end came early. */
    @Override
    protected PreparedStatement prepare(String sql) throws SQLException {
        if (sql.indexOf(';') >= 0 && compiles(sql + "\n)(")) {
            throw new SQLException("SQLite finds more than one statement in the text");
        }
        return super.prepare(sql);
    }

    @Override
    protected boolean hasFurtherResults() {
        return false;
    }

    @Override
    protected int streamingFetchSize() {
        return 0;
    }

    @Override
    protected CellType cellType(Statement statement, ResultSetMetaData columns, int column) throws SQLException {
        return SqliteTypes.of(statement, column);
    }

    private interface Reading {
        long run() throws SQLException;
    }

    /** Runs a read within its memory and its temporary files. */
    private long bounded(SqlText text, Rows rows, Reading reading) throws SQLException {
        int longest = rows.wantsText() && !forWrite ? Wire.MAX_FETCH_BYTES : ValueLimit.of(connection, text.sql());
        sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, longest);
        ResourceWatch watch = new ResourceWatch(this::interrupt);
        try (watch) {
            long count = reading.run();
            requireUnchanged();
            return count;
        } catch (SQLException e) {
            requireUnchanged();
            if (watch.excess().isPresent()) {
                throw Code.TOO_LARGE.refusal("The read needs more than "
                        + watch.excess().get() + ". Sort, group or join fewer rows or columns.");
            }
            if (e.getErrorCode() == TOO_BIG && longest < Wire.MAX_FETCH_BYTES) {
                throw Code.TOO_LARGE.refusal("The read builds so many values at once that each may have "
                        + (longest >> 10) + " KiB of memory, and one needs more. Compute fewer columns.");
            }
            throw e;
        } finally {
            sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, Wire.MAX_FETCH_BYTES);
        }
    }

    /** Without locks, what was read of a file while it changed may be torn. The call is then tried again. */
    private void requireUnchanged() {
        if (file.isImmutable() && !file.isUnchanged()) {
            retire();
            throw new ConnectionLost();
        }
    }

    /** A read session has them too, so that {@code PRAGMA foreign_keys} tells what a write would do. */
    private void enforceForeignKeys(boolean wanted) throws SQLException {
        boolean on = wanted && !login.options().isOff("foreign_keys");
        if (on != foreignKeys) {
            execute("PRAGMA foreign_keys = " + on);
            foreignKeys = on;
        }
    }

    private void interrupt() {
        retire();
        try {
            cancel();
        } catch (SQLException _) {
            // The call's deadline remains.
        }
    }

    private void open(@Nullable String schema, String begin) throws SQLException {
        if (schema != null && !schema.equalsIgnoreCase("main")) {
            throw Code.BAD_ARGUMENT.refusal("A SQLite file has one schema, main. Leave schema out.");
        }
        execute(begin);
        inTransaction = true;
    }

    private boolean compiles(String sql) {
        try (var _ = connection.prepareStatement(sql)) {
            return true;
        } catch (SQLException _) {
            return false;
        }
    }
}
