package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.ProposedWrite;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row of a write's sample, column by column, with what changes. */
record RowDiff(String table, Tag fate, List<Cell> cells) {
    /** A side is null where the column is absent, or not known. */
    record Cell(
            String column,
            @Nullable String before,
            @Nullable String after,
            boolean changed) {}

    static RowDiff of(ProposedWrite.Row row, ProposedWrite write) {
        Map<String, Value> before = columns(row.before());
        Map<String, Value> after = columns(row.after());
        boolean goes = row.after() == null && onlyRemoves(write);
        boolean known = row.after() != null || goes;
        List<Cell> cells = Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(column -> cell(column, before.get(column), after.get(column), known, goes || row.whole()))
                .toList();
        Tag fate;
        if (row.before() == null) {
            fate = new Tag("new", "good");
        } else if (goes) {
            fate = new Tag("deleted", "bad");
        } else {
            fate = new Tag(known ? "changed" : "its new values are not known", "warn");
        }
        return new RowDiff(Visible.line(row.table()), fate, cells);
    }

    /** A sample has nothing after it both for a row that goes and for one whose new values could not be read. */
    private static boolean onlyRemoves(ProposedWrite write) {
        List<String> needs = write.needs();
        return write.kind() == ProposedWrite.Kind.UNDO
                || (needs.contains("delete") && !needs.contains("update") && !needs.contains("insert"));
    }

    private static Cell cell(
            String column, @Nullable Value before, @Nullable Value after, boolean known, boolean whole) {
        String name = Visible.line(column);
        String old = before == null ? null : Phrases.literal(before);
        if (after == null) {
            return new Cell(name, old, known && !whole ? old : null, known && whole);
        }
        String fresh = Phrases.literal(after);
        // Two values that are masked or cut look alike, but a column that the statement sets must stand out.
        boolean hidden = !whole && (fresh.contains(Value.MASK) || fresh.contains(Value.CUT));
        return new Cell(name, old, fresh, hidden || !fresh.equals(old));
    }

    private static Map<String, Value> columns(@Nullable Value side) {
        Map<String, Value> columns = new LinkedHashMap<>();
        if (side instanceof Value.Obj(List<Value.Field> fields)) {
            fields.forEach(field -> columns.put(field.name(), field.value()));
        } else if (side != null) {
            columns.put("value", side);
        }
        return columns;
    }
}
