package dev.sluice.adapter.state.backend;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An open connection to the state store, which serves one transaction at a time. */
public abstract class StateLink {
    /** How long a transaction waits for another. */
    public static final int PATIENCE_MS = 5_000;

    final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    public enum Mode {
        READ,
        /** Its commit outlives the process, and may be lost in a power cut. That spares a wait for the disk. */
        QUICK,
        DURABLE
    }

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    StateLink(Connection connection) {
        this.connection = connection;
    }

    /** Transactions that write under the same subject run one after another, in whatever process. */
    public abstract void begin(Mode mode, String subject) throws SQLException;

    public void commit() throws SQLException {
        run("COMMIT");
    }

    /** Whether the store's tables have been made. */
    public abstract boolean hasTables() throws SQLException;

    /** Readies an empty database for the store's tables, and refuses one that is in use for something else. */
    public abstract void claim() throws SQLException;

    /** False once it leads to a store that has been removed or replaced. */
    public boolean isCurrent() {
        return true;
    }

    /** Placeholders for {@code IN}. A server takes no empty list, and nothing is in {@code (NULL)}. */
    public static String listOf(Collection<?> values) {
        return "(" + "?, ".repeat(values.size()) + "NULL)";
    }

    /** Returns the rows changed. */
    public final int update(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = bound(sql, parameters);
        int changed = statement.executeUpdate();
        statement.clearParameters();
        return changed;
    }

    /** Runs the statement once for each row, without waiting in between. */
    public final void updateEach(String sql, List<List<?>> rows) throws SQLException {
        for (List<?> row : rows) {
            bound(sql, row.toArray()).addBatch();
        }
        if (!rows.isEmpty()) {
            bound(sql).executeBatch();
        }
    }

    public final <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
        List<T> found = new ArrayList<>();
        try (ResultSet rows = bound(sql, parameters).executeQuery()) {
            while (rows.next()) {
                found.add(reader.read(rows));
            }
        }
        return found;
    }

    /** Rolls back what is open. */
    public void close() {
        try {
            connection.close();
        } catch (SQLException _) {
            // It is unusable either way.
        }
    }

    /** Runs a statement for its effect, whether or not it gives rows. */
    final void run(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = bound(sql, parameters);
        if (statement.execute()) {
            statement.getResultSet().close();
        }
    }

    private PreparedStatement bound(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
