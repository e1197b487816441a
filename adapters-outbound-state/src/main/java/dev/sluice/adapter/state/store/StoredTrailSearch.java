package dev.sluice.adapter.state.store;

import dev.sluice.adapter.state.TrailLine;
import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link StoredTrail} wrote. The table of counts by hour says which hours have a match, so only those hours' lines
 * are looked at, however rare the match is.
 */
public final class StoredTrailSearch implements AuditSearch {
    private static final int LINES_A_READ = 500;

    private final StateStore store;
    private final Json json;

    private record Row(long time, long seq, String text) {}

    /** A selection's facets, as SQL that fits both the lines and their counts. */
    private static final class Condition {
        private final StringBuilder sql = new StringBuilder();
        private final List<Object> values = new ArrayList<>();

        Condition(Selection selection) {
            sql.append(selection.outcome() == null ? " AND outcome <> 'intent'" : "");
            require("person", selection.user());
            require("connection_name", selection.connection());
            require("tool", selection.tool());
            require("outcome", selection.outcome());
            Viewer viewer = selection.viewer();
            if (viewer != null) {
                sql.append(" AND (person = ? OR (needed_approval AND connection_name IN "
                        + StateLink.listOf(viewer.approves()) + "))");
                values.add(viewer.user());
                values.addAll(viewer.approves());
            }
        }

        Object[] after(Object... first) {
            return Stream.concat(Stream.of(first), values.stream()).toArray();
        }

        private void require(String column, @Nullable String value) {
            if (value != null) {
                sql.append(" AND " + column + " = ?");
                values.add(value);
            }
        }
    }

    public StoredTrailSearch(StateStore store, Json json) {
        this.store = store;
        this.json = json;
    }

    @Override
    public List<Found> before(Position position, Selection selection, int most) {
        Condition condition = new Condition(selection);
        long last = Math.min(selection.toMs() - 1, position.major());
        return store.read(link -> {
            // The first and the last hour may have their matches outside the period.
            List<Long> hours = link.query(
                    "SELECT DISTINCT ts FROM audit_hours WHERE ts > ? AND ts <= ?" + condition.sql
                            + " ORDER BY ts DESC LIMIT " + (most + 2),
                    row -> row.getLong(1),
                    condition.after(selection.fromMs() - HOUR_MS, last));
            List<Found> found = new ArrayList<>();
            for (int at = 0; at < hours.size() && found.size() < most; at++) {
                long hour = hours.get(at);
                for (Row row : link.query(
                        "SELECT ts, seq, line FROM audit WHERE ts >= ? AND ts <= ? AND (ts <> ? OR seq < ?)"
                                + condition.sql + " ORDER BY ts DESC, seq DESC LIMIT " + most,
                        StoredTrailSearch::row,
                        condition.after(
                                Math.max(hour, selection.fromMs()),
                                Math.min(hour + HOUR_MS - 1, last),
                                position.major(),
                                position.minor()))) {
                    parse(row)
                            .ifPresent(
                                    line -> found.add(new Found(new Position(row.time(), row.seq()), line.fields())));
                }
            }
            return found.stream().limit(most).toList();
        });
    }

    @Override
    public List<Value.Obj> mentioning(Set<String> ids, long fromMs) {
        String query =
                "SELECT ts, seq, line FROM audit JOIN (SELECT DISTINCT ts, seq FROM audit_mentions WHERE ts >= ? AND id IN "
                        + StateLink.listOf(ids) + ") AS found USING (ts, seq) ORDER BY ts DESC, seq DESC LIMIT "
                        + MOST_MENTIONS;
        Object[] values = Stream.<Object>concat(Stream.of(fromMs), ids.stream()).toArray();
        return store.read(link -> link.query(query, StoredTrailSearch::row, values)).stream()
                .flatMap(row -> parse(row).stream())
                .map(TrailLine::fields)
                .toList();
    }

    @Override
    public List<Count> hours(Selection selection) {
        Condition condition = new Condition(selection);
        String query = """
                SELECT ts, SUM(line_count), SUM(line_count) FILTER (WHERE outcome = 'refused'),
                    SUM(line_count) FILTER (WHERE outcome = 'error')
                FROM audit_hours WHERE ts >= ? AND ts < ? AND outcome IN ('ok', 'refused', 'error')%s
                GROUP BY ts ORDER BY ts""".formatted(condition.sql);
        return store.read(link -> link.query(
                query,
                row -> new Count(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)),
                condition.after(selection.fromMs(), selection.toMs())));
    }

    /** Streams the last so many matching lines of a period, oldest first, in memory that does not grow with the trail. */
    public void readLast(long wanted, long fromMs, long toMs, Predicate<TrailLine> filter, Consumer<TrailLine> use) {
        Row[] before = {new Row(fromMs, -1, "")};
        long[] found = {0};
        if (wanted < Long.MAX_VALUE) {
            walk(
                    "(ts, seq) < (?, ?) AND ts >= ? ORDER BY ts DESC, seq DESC",
                    new Row(toMs, Long.MAX_VALUE, ""),
                    fromMs,
                    row -> {
                        if (parse(row).filter(filter).isPresent() && ++found[0] == wanted) {
                            before[0] = new Row(row.time(), row.seq() - 1, "");
                        }
                        return found[0] < wanted;
                    });
        }
        long[] left = {wanted};
        walk("(ts, seq) > (?, ?) AND ts <= ? ORDER BY ts, seq", before[0], toMs, row -> {
            parse(row).filter(filter).ifPresent(line -> {
                left[0]--;
                use.accept(line);
            });
            return left[0] > 0;
        });
    }

    /** No transaction is open while {@code goOn} runs, which may wait for a pager. */
    private void walk(String clause, Row start, long endMs, Predicate<Row> goOn) {
        List<Row> rows = List.of(start);
        do {
            Row from = rows.getLast();
            rows = store.read(link -> link.query(
                    "SELECT ts, seq, line FROM audit WHERE " + clause + " LIMIT " + LINES_A_READ,
                    StoredTrailSearch::row,
                    from.time(),
                    from.seq(),
                    endMs));
        } while (rows.stream().allMatch(goOn) && rows.size() == LINES_A_READ);
    }

    private Optional<TrailLine> parse(Row row) {
        return TrailLine.parse(row.text(), json);
    }

    private static Row row(ResultSet row) throws SQLException {
        return new Row(row.getLong(1), row.getLong(2), row.getString(3));
    }
}
