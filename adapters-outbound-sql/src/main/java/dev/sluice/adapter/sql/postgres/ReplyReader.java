package dev.sluice.adapter.sql.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Remarks;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.application.port.out.ServerWarning;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.Tuple;

/** Turns replies into rows. It asks the catalog about a type once in a session, and about common ones never. */
final class ReplyReader {
    private static final String TYPE = """
            SELECT t.typtype, t.typbasetype, e.oid, e.typdelim
            FROM pg_catalog.pg_type t LEFT JOIN pg_catalog.pg_type e ON e.oid = t.typelem AND e.typarray = t.oid
            WHERE t.oid = ?""";

    private static final String FIELDS = """
            SELECT a.attname, a.atttypid FROM pg_catalog.pg_type t JOIN pg_catalog.pg_attribute a ON a.attrelid = t.typrelid
            WHERE t.oid = ? AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

    /** What a fetch aims for, leaving room for rows far larger than those before. */
    private static final int BATCH_BYTES = Wire.MAX_FETCH_BYTES / 16;

    private static final int MOST_BATCH_ROWS = 2_000;

    private static final int CURSOR_ROWS = 50;

    /** The server raises this code for such bytes, unless it is told not to check them. */
    private static final ServerWarning NOT_UTF8 = new ServerWarning(
            "22021", "bytes that are not UTF-8 show as U+FFFD, and convert_to(column, 'SQL_ASCII') gives them", "");

    private final PostgresLink link;
    private final Remarks remarks;
    private final Map<Integer, PostgresType> known = new HashMap<>();

    ReplyReader(PostgresLink link, Remarks remarks) {
        this.remarks = remarks;
        this.link = link;
    }

    /** Announces the columns of a reply that has them, and returns what passes on each row. */
    Predicate<Tuple> begin(PostgresReply reply, Rows rows) throws SQLException {
        Field[] fields = reply.fields();
        if (fields == null) {
            return _ -> false;
        }
        PostgresType[] types = new PostgresType[fields.length];
        List<Column> columns = new ArrayList<>(fields.length);
        for (int i = 0; i < fields.length; i++) {
            types[i] = rows.wantsText() ? PostgresType.TEXT : type(fields[i].getOID());
            columns.add(new Column(fields[i].getColumnLabel(), types[i].kind()));
        }
        rows.begin(columns);
        return tuple -> rows.add(cells(tuple, types));
    }

    /** Returns whether more are wanted. */
    static boolean offer(PostgresReply reply, Predicate<Tuple> taker) {
        return reply.tuples().stream().allMatch(taker);
    }

    /** Fetches a portal to its end, in batches that grow while rows stay small, and returns how many rows it had. */
    long drain(PostgresReply first, Predicate<Tuple> taker) throws SQLException {
        PostgresReply reply = first;
        boolean wanted = offer(reply, taker);
        long count = reply.tuples().size();
        for (ResultCursor cursor = reply.cursor(); cursor != null; cursor = reply.cursor()) {
            reply = link.fetch(cursor, batchAfter(reply));
            wanted = wanted && offer(reply, taker);
            count += reply.tuples().size();
        }
        return count;
    }

    /** As {@link #drain}, but only for as long as rows are wanted. */
    void stream(Read read, Rows rows) throws SQLException {
        PostgresReply reply = link.open(read.text(), 1);
        Predicate<Tuple> taker = begin(reply, rows);
        for (ResultCursor cursor = reply.cursor(); offer(reply, taker) && cursor != null; cursor = reply.cursor()) {
            reply = link.fetch(cursor, read.rowByRow() ? 1 : batchAfter(reply));
        }
    }

    private static int batchAfter(PostgresReply reply) {
        int widest = reply.tuples().stream().mapToInt(Tuple::length).max().orElse(0);
        int most = Math.min(MOST_BATCH_ROWS, Math.max(1, 8 * reply.tuples().size()));
        return Math.clamp(BATCH_BYTES / (widest + 1), 1, most);
    }

    /** The server skips to the offset itself, so earlier pages never cross the network again. */
    void readFromPortal(Read read, Rows rows) throws SQLException {
        PostgresReply head = link.open(read.text(), 1);
        if (read.wanted() == Read.ALL) {
            drain(head, begin(head, rows));
            return;
        }
        ResultCursor cursor = head.cursor();
        String portal = cursor == null ? null : PostgresDialect.POSTGRESQL.quote(cursor.toString());
        if (read.offset() > 1 && portal != null) {
            link.queue("MOVE FORWARD " + (read.offset() - 1) + " IN " + portal);
        }
        if (!read.rowByRow()) {
            // Unlike the protocol's own fetch, the statement can share a round trip with the move.
            PostgresReply page = portal == null
                    ? null
                    : link.send(SqlText.of("FETCH FORWARD " + read.wanted() + " FROM " + portal), 0, List.of());
            Predicate<Tuple> taker = begin(head, rows);
            if (page != null) {
                offer(page, taker);
            }
            return;
        }
        link.flush();
        Predicate<Tuple> taker = begin(head, rows);
        boolean wanted = read.offset() > 0 || offer(head, taker);
        while (wanted && cursor != null) {
            PostgresReply next = link.fetch(cursor, 1);
            wanted = offer(next, taker);
            cursor = next.cursor();
        }
    }

    /** Passes on the rows of each cursor that a procedure gave back, as further results. Its name alone is of no use. */
    void followCursors(PostgresReply call, Rows rows) throws SQLException {
        Field[] fields = call.fields();
        for (int i = 0; fields != null && !call.tuples().isEmpty() && i < fields.length; i++) {
            String name = fields[i].getOID() == Oid.REF_CURSOR
                    ? texts(call.tuples().getFirst()).get(i)
                    : null;
            if (name != null && link.hasRows(SqlText.of("SELECT FROM pg_catalog.pg_cursors WHERE name = ?", name))) {
                SqlText fetch =
                        SqlText.of("FETCH FORWARD " + CURSOR_ROWS + " FROM " + PostgresDialect.POSTGRESQL.quote(name));
                PostgresReply batch = link.send(fetch, 0, List.of());
                Predicate<Tuple> taker = begin(batch, rows);
                while (offer(batch, taker) && batch.tuples().size() == CURSOR_ROWS) {
                    batch = link.send(fetch, 0, List.of());
                }
            }
        }
    }

    static List<@Nullable String> texts(Tuple tuple) {
        List<@Nullable String> texts = new ArrayList<>();
        for (int i = 0; i < tuple.fieldCount(); i++) {
            texts.add(tuple.get(i) == null ? null : text(tuple, i));
        }
        return texts;
    }

    private PostgresType type(int oid) throws SQLException {
        PostgresType type = PostgresType.builtIn(oid);
        type = type != null ? type : known.get(oid);
        if (type == null) {
            type = lookUp(oid);
            // The fields of a composite type can change under the same oid.
            if (type.kind() != Column.Kind.JSON) {
                known.put(oid, type);
            }
        }
        return type;
    }

    private PostgresType lookUp(int oid) throws SQLException {
        List<Tuple> found = link.send(SqlText.of(TYPE, Integer.toUnsignedString(oid)), 0, List.of())
                .tuples();
        if (found.isEmpty()) {
            throw Code.DATABASE_ERROR.refusal("A column's type was dropped while the statement ran. Try again.");
        }
        Tuple row = found.getFirst();
        if (row.get(2) != null) {
            return type(Integer.parseUnsignedInt(text(row, 2)))
                    .array(text(row, 3).charAt(0));
        }
        return switch (text(row, 0)) {
            case "d" -> type(Integer.parseUnsignedInt(text(row, 1)));
            case "c" -> composite(oid);
            default -> PostgresType.OTHER;
        };
    }

    private PostgresType composite(int oid) throws SQLException {
        SequencedMap<String, PostgresType> fields = new LinkedHashMap<>();
        for (Tuple field : link.send(SqlText.of(FIELDS, Integer.toUnsignedString(oid)), 0, List.of())
                .tuples()) {
            fields.put(text(field, 0), type(Integer.parseUnsignedInt(text(field, 1))));
        }
        return PostgresType.row(fields);
    }

    private List<Value> cells(Tuple tuple, PostgresType[] types) {
        List<Value> cells = new ArrayList<>(types.length);
        for (int i = 0; i < types.length; i++) {
            byte[] cell = tuple.get(i);
            cells.add(cell == null ? Value.NULL : types[i].reader().apply(decoded(cell)));
        }
        return cells;
    }

    /** A SQL_ASCII database holds any bytes. */
    private String decoded(byte[] cell) {
        String text = new String(cell, UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(cell, text.getBytes(UTF_8))) {
            remarks.warn(NOT_UTF8);
        }
        return text;
    }

    private static String text(Tuple tuple, int cell) {
        return new String(Objects.requireNonNull(tuple.get(cell)), UTF_8);
    }
}
