package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.Diagnosis;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** What the server said of the one statement that matters among those sent together. */
final class PostgresReply extends ResultHandlerBase {
    private final int position;
    private final Map<Integer, Consumer<Tuple>> others;
    private final Consumer<SQLWarning> onNotice;
    private final Runnable onOverflow;
    private final List<PostgresReply> next = new ArrayList<>();
    private int seen;
    private Field @Nullable [] fields;
    private List<Tuple> tuples = List.of();
    private @Nullable ResultCursor cursor;
    private @Nullable String status;
    private long count;

    /** @param others what takes the rows of the statements at other positions */
    PostgresReply(
            int position, Map<Integer, Consumer<Tuple>> others, Consumer<SQLWarning> onNotice, Runnable onOverflow) {
        this.others = others;
        this.onNotice = onNotice;
        this.position = position;
        this.onOverflow = onOverflow;
    }

    /** This reply, and one that takes the rows of each of so many queries behind its own. */
    List<PostgresReply> andNext(int count) {
        IntStream.range(0, count).forEach(_ -> next.add(new PostgresReply(0, Map.of(), onNotice, onOverflow)));
        return Stream.concat(Stream.of(this), next.stream()).toList();
    }

    @Override
    public void handleResultRows(Query query, Field[] described, List<Tuple> rows, @Nullable ResultCursor rest) {
        if (seen > position && seen - position <= next.size()) {
            next.get(seen - position - 1).handleResultRows(query, described, rows, rest);
        }
        Consumer<Tuple> other = others.get(seen);
        if (other != null && !rows.isEmpty()) {
            other.accept(rows.getFirst());
        }
        if (seen++ == position) {
            fields = described;
            tuples = rows;
            cursor = rest;
        }
    }

    @Override
    public void handleCommandStatus(String tag, long updateCount, long insertedOid) {
        if (seen++ == position) {
            status = tag;
            count = Math.max(0, updateCount);
        }
    }

    @Override
    public void handleError(SQLException error) {
        // Past maxResultBuffer the driver goes on reading, from the middle of the row that it refused.
        if ("08S01".equals(error.getSQLState()) && Diagnosis.messageOf(error).contains("maxResultBuffer")) {
            onOverflow.run();
        }
        super.handleError(error);
    }

    @Override
    public void handleWarning(SQLWarning notice) {
        onNotice.accept(notice);
    }

    /** Null if the statement has no result. */
    Field @Nullable [] fields() {
        return fields;
    }

    List<Tuple> tuples() {
        return tuples;
    }

    /** Null once the result is at its end. */
    @Nullable
    ResultCursor cursor() {
        return cursor;
    }

    boolean completedAs(String tag) {
        return tag.equals(status);
    }

    long count() {
        return count;
    }
}
