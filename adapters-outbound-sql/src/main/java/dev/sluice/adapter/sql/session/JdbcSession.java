package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A session whose statements go through JDBC's own interfaces. */
public abstract class JdbcSession extends Session {
    protected final Connection connection;
    private volatile @Nullable Statement running;
    private boolean exhausted;

    protected JdbcSession(Login login, Connection connection) {
        super(login);
        this.connection = connection;
    }

    protected abstract CellType cellType(Statement statement, ResultSetMetaData columns, int column)
            throws SQLException;

    /** The fetch size that makes this driver stream. */
    protected abstract int streamingFetchSize();

    /** Whether even text without parameters must be prepared. */
    protected boolean preparesAll() {
        return false;
    }

    protected PreparedStatement prepare(String sql) throws SQLException {
        return connection.prepareStatement(sql);
    }

    /** Whether a statement can be followed by further results, as a procedure can. */
    protected boolean hasFurtherResults() {
        return true;
    }

    /** Binds again any parameter whose place needs another type on this engine. */
    protected void retype(PreparedStatement statement, SqlText text) throws SQLException {}

    /** Passes on a procedure's OUT values, where the server does not send them as one more result. */
    protected void deliverOutValues(Statement statement, Rows rows) throws SQLException {}

    /** Adds to the remarks what the server warned of in the statement that has just ended. */
    protected void noteWarnings() throws SQLException {}

    @Override
    public final Connection connection() {
        return connection;
    }

    @Override
    public long run(SqlText text, Rows rows) throws SQLException {
        Statement statement = create(text);
        long count = 0;
        boolean first = true;
        boolean hasResult = start(statement, text);
        do {
            if (hasResult) {
                ResultSet result = statement.getResultSet();
                long returned = deliver(statement, result, 0, rows);
                while (next(result)) {
                    returned++;
                }
                count = first ? returned : count;
                first = false;
            } else if (first) {
                count = Math.max(count, statement.getLargeUpdateCount());
            }
            hasResult = hasFurtherResults() && statement.getMoreResults();
        } while (hasResult || (hasFurtherResults() && statement.getUpdateCount() != -1));
        deliverOutValues(statement, rows);
        if (!rows.wantsText()) {
            noteWarnings();
        }
        closeStatement();
        return count;
    }

    @Override
    public void commit() throws SQLException {
        connection.commit();
    }

    @Override
    public boolean rollback() throws SQLException {
        connection.rollback();
        return true;
    }

    @Override
    protected void cancel() throws SQLException {
        Statement statement = running();
        if (statement != null) {
            statement.cancel();
        }
    }

    /** Runs a read's statement. What the rows did not want is left for {@link #closeStatement}. */
    protected final void stream(SqlText text, long offset, Rows rows) throws SQLException {
        Statement statement = create(text);
        if (start(statement, text)) {
            deliver(statement, statement.getResultSet(), offset, rows);
        }
    }

    /** Runs a statement of Sluice's own that returns nothing. */
    protected final void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** The statement that is running or has rows left. */
    protected final @Nullable Statement running() {
        return running;
    }

    /** Whether the last result was read to its end. */
    protected final boolean isExhausted() {
        return exhausted;
    }

    protected final void closeStatement() throws SQLException {
        Statement statement = running;
        running = null;
        if (statement != null) {
            statement.close();
        }
    }

    private Statement create(SqlText text) throws SQLException {
        closeStatement();
        login.wire().renew();
        Statement statement = isPrepared(text) ? prepare(text.sql()) : connection.createStatement();
        running = statement;
        exhausted = false;
        statement.setFetchSize(streamingFetchSize());
        return statement;
    }

    private boolean isPrepared(SqlText text) {
        return !text.params().isEmpty() || preparesAll();
    }

    private boolean start(Statement statement, SqlText text) throws SQLException {
        if (isStopped()) {
            throw new SQLException("The call is over.", "57014");
        }
        // Some drivers have one class for both kinds of statement.
        if (isPrepared(text) && statement instanceof PreparedStatement prepared) {
            Parameters.bind(prepared, text.params(), login.json());
            retype(prepared, text);
            return prepared.execute();
        }
        // Else the driver would rewrite {fn ...} and its like after the guard has read the text.
        statement.setEscapeProcessing(false);
        return statement.execute(text.sql());
    }

    /** Returns how many rows it read. */
    private long deliver(Statement statement, ResultSet result, long offset, Rows rows) throws SQLException {
        ResultSetMetaData metadata = result.getMetaData();
        List<Column> columns = new ArrayList<>();
        List<CellType> types = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            CellType type = rows.wantsText() ? CellType.TEXT : cellType(statement, metadata, column);
            types.add(type);
            columns.add(new Column(Objects.requireNonNullElse(metadata.getColumnLabel(column), ""), type.kind()));
        }
        rows.begin(columns);
        long count = 0;
        while (next(result)) {
            if (++count > offset && !rows.add(cells(result, types))) {
                break;
            }
        }
        return count;
    }

    private boolean next(ResultSet result) throws SQLException {
        login.wire().renew();
        exhausted = result.isClosed() || !result.next();
        return !exhausted;
    }

    private static List<Value> cells(ResultSet row, List<CellType> types) throws SQLException {
        List<Value> cells = new ArrayList<>(types.size());
        long size = 0;
        for (CellType type : types) {
            Value cell = type.reader().read(row, cells.size() + 1);
            cells.add(cell);
            size += size(cell);
            if (size > Wire.MAX_FETCH_BYTES) {
                throw Code.TOO_LARGE.refusal(Diagnosis.TOO_LARGE);
            }
        }
        return cells;
    }

    private static long size(Value cell) {
        return switch (cell) {
            case Value.Text(String text) -> text.length();
            case Value.JsonText(String text) -> text.length();
            // Base64 spends four characters on three bytes.
            case Value.Obj binary -> size(binary.fields().getFirst().value()) * 3 / 4;
            case Value.Num _, Value.Bool _, Value.Null _, Value.Arr _ -> 0;
        };
    }
}
