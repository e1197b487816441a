package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Remarks;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Oid;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.TransactionState;
import org.postgresql.core.Tuple;

/**
 * Sends statements through pgjdbc's protocol layer, beneath the JDBC that splits on semicolons and rewrites escapes. Each
 * goes in a Parse message of its own, which the server refuses if it holds two, and several share one round trip.
 */
final class PostgresLink {
    private static final int PLAIN = QueryExecutor.QUERY_SUPPRESS_BEGIN | QueryExecutor.QUERY_NO_BINARY_TRANSFER;
    private static final int ONCE = PLAIN | QueryExecutor.QUERY_ONESHOT;
    private static final int MOST_PREPARED = 32;

    /** Close, for the unnamed portal, and Flush. */
    private static final byte[] CLOSE_AND_FLUSH = {'C', 0, 0, 0, 6, 'P', 0, 'H', 0, 0, 0, 4};

    private final QueryExecutor executor;
    private final Wire wire;
    private final Json json;
    private final List<String> queued = new ArrayList<>();
    private final Map<List<String>, Query> prepared = new HashMap<>();
    private final Map<Integer, Consumer<Tuple>> listeners = new HashMap<>();
    private final Map<Integer, Boolean> arrayTypes = new HashMap<>(Map.of(
            Oid.JSON, false, Oid.JSONB, false, Oid.INT4_ARRAY, true, Oid.INT8_ARRAY, true, Oid.TEXT_ARRAY, true));
    private final Remarks remarks;
    private volatile boolean overflowed;

    PostgresLink(QueryExecutor executor, Login login, Remarks remarks) {
        this.remarks = remarks;
        this.executor = executor;
        this.wire = login.wire();
        this.json = login.json();
    }

    /** Holds a statement of Sluice's own back, to go with the next round trip. */
    void queue(String sql) {
        queued.add(sql);
    }

    /** The same for a query, whose first row is passed on as text when it arrives. */
    void queue(String sql, Consumer<List<@Nullable String>> firstRow) {
        listeners.put(queued.size(), tuple -> firstRow.accept(ReplyReader.texts(tuple)));
        queued.add(sql);
    }

    void clearQueue() {
        listeners.clear();
        queued.clear();
    }

    void flush() throws SQLException {
        if (!queued.isEmpty()) {
            execute(wrap(take(), List.of(), List.of()), null, reply(0), 0, 0, ONCE);
        }
    }

    /** Sends what is queued, the statement and those that follow it. Zero rows means all. */
    PostgresReply send(SqlText text, int maxRows, List<String> following) throws SQLException {
        NumberedStatement statement = typed(text);
        PostgresReply reply = reply(queued.size());
        Query query = wrap(take(), List.of(statement), following);
        execute(query, statement.bind(query, Oid.UNSPECIFIED, json), reply, maxRows, 0, ONCE);
        return reply;
    }

    /**
     * The same for catalog queries, with a reply for each.
     *
     * @param keep whether the server is to keep their plans, since making one costs more than running it
     */
    List<PostgresReply> sendTogether(List<SqlText> texts, List<String> following, boolean keep) throws SQLException {
        List<NumberedStatement> statements =
                texts.stream().map(NumberedStatement::of).toList();
        PostgresReply reply = reply(queued.size());
        List<PostgresReply> replies = reply.andNext(statements.size() - 1);
        List<String> before = take();
        if (prepared.size() == MOST_PREPARED) {
            prepared.values().forEach(Query::close);
            prepared.clear();
        }
        List<String> key = new ArrayList<>(before);
        statements.forEach(statement -> key.add(statement.sql()));
        Query query = keep
                ? prepared.computeIfAbsent(key, _ -> wrap(before, statements, following))
                : wrap(before, statements, following);
        // The driver numbers the parameters of all the statements in one run.
        List<Value> params = statements.stream()
                .flatMap(statement -> statement.params().stream())
                .toList();
        execute(
                query,
                new NumberedStatement("", params).bind(query, Oid.VARCHAR, json),
                reply,
                0,
                0,
                keep ? PLAIN : ONCE);
        return replies;
    }

    /** Starts the statement in a portal that later fetches continue. */
    PostgresReply open(SqlText text, int rows) throws SQLException {
        NumberedStatement statement = typed(text);
        flush();
        Query query = wrap(List.of(), List.of(statement), List.of());
        PostgresReply reply = reply(0);
        execute(
                query,
                statement.bind(query, Oid.UNSPECIFIED, json),
                reply,
                0,
                rows,
                ONCE | QueryExecutor.QUERY_FORWARD_CURSOR);
        return reply;
    }

    PostgresReply fetch(ResultCursor cursor, int rows) throws SQLException {
        PostgresReply reply = reply(0);
        wire.renew();
        executor.fetch(cursor, reply, rows, false);
        return reply;
    }

    /** Commits, and sends more behind it. Once the server has confirmed the commit, a failure of the rest is returned. */
    boolean commit(List<String> following) throws SQLException {
        PostgresReply reply = reply(0);
        try {
            execute(wrap(List.of("COMMIT"), List.of(), following), null, reply, 0, 0, ONCE);
            return true;
        } catch (SQLException e) {
            if (reply.completedAs("COMMIT")) {
                return false;
            }
            throw e;
        }
    }

    /** Whether the server has this function of no arguments, and the account may call it. */
    boolean mayCall(String function) throws SQLException {
        return hasRows(SqlText.of("SELECT 1 WHERE has_function_privilege(to_regprocedure(?), 'EXECUTE')", function));
    }

    /** A domain over an array is one too. The catalog is asked about a type once in a session. */
    boolean isArray(int type) throws SQLException {
        if (!arrayTypes.containsKey(type)) {
            String query = "SELECT FROM pg_catalog.pg_type WHERE oid = ? AND typcategory = 'A'";
            arrayTypes.put(type, hasRows(SqlText.of(query, Integer.toUnsignedString(type))));
        }
        return arrayTypes.getOrDefault(type, false);
    }

    boolean hasRows(SqlText query) throws SQLException {
        return !send(query, 0, List.of()).tuples().isEmpty();
    }

    /**
     * Has the server say something at once, which it otherwise does only when a statement ends. Closing a portal that is
     * not open changes nothing, and the driver passes over the reply on its way to the next one.
     *
     * @return false if the link has failed
     */
    boolean askForEarlyReply() {
        try {
            wire.send(CLOSE_AND_FLUSH);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    boolean inTransaction() {
        return executor.getTransactionState() != TransactionState.IDLE;
    }

    boolean overflowed() {
        return overflowed;
    }

    /** A list can be meant as JSON or as an array, and only the server knows which its placeholder takes. */
    private NumberedStatement typed(SqlText text) throws SQLException {
        NumberedStatement statement = NumberedStatement.of(text);
        if (!statement.hasLists()) {
            return statement;
        }
        flush();
        Query query = wrap(List.of(), List.of(statement), List.of());
        ParameterList types = statement.bind(query, Oid.UNSPECIFIED, json);
        execute(query, types, reply(0), 0, 0, ONCE | QueryExecutor.QUERY_DESCRIBE_ONLY);
        return statement.withArraysFor(types.getTypeOIDs(), this, json);
    }

    private Query wrap(List<String> before, List<NumberedStatement> statements, List<String> after) {
        List<NativeQuery> queries = new ArrayList<>();
        before.forEach(sql -> queries.add(new NumberedStatement(sql, List.of()).toNative()));
        statements.forEach(statement -> queries.add(statement.toNative()));
        after.forEach(sql -> queries.add(new NumberedStatement(sql, List.of()).toNative()));
        return executor.wrap(queries);
    }

    private void execute(
            Query query, @Nullable ParameterList params, PostgresReply reply, int maxRows, int fetchSize, int flags)
            throws SQLException {
        wire.renew();
        executor.execute(
                query, params == null ? query.createParameterList() : params, reply, maxRows, fetchSize, flags);
    }

    private List<String> take() {
        List<String> taken = List.copyOf(queued);
        queued.clear();
        return taken;
    }

    private PostgresReply reply(int position) {
        Map<Integer, Consumer<Tuple>> others = Map.copyOf(listeners);
        listeners.clear();
        return new PostgresReply(
                position, others, notice -> Notices.read(notice).ifPresent(remarks::warn), () -> {
                    overflowed = true;
                    wire.cut();
                });
    }
}
