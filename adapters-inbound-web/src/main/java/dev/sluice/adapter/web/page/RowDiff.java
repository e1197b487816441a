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

    public boolean hasBefore() {
        return cells.stream().anyMatch(cell -> cell.before() != null);
    }

    public boolean hasAfter() {
        return cells.stream().anyMatch(cell -> cell.after() != null);
    }

    static RowDiff of(ProposedWrite.Row row, ProposedWrite write) {
        Map<String, String> before = columns(row.before());
        Map<String, String> after = columns(row.after());
        boolean goes = row.after() == null && onlyRemoves(write);
        boolean known = row.after() != null || goes;
        boolean listsWhatIsSet = !row.whole() && write.kind() != ProposedWrite.Kind.UNDO;
        List<Cell> cells = Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(column -> {
                    String name = Visible.line(column);
                    String old = before.get(column);
                    String fresh = after.get(column);
                    if (fresh == null) {
                        boolean removed = goes || (known && row.whole());
                        return new Cell(name, old, known && !removed ? old : null, removed);
                    }
                    // Two values that are masked or cut look alike, but a column that the statement sets must stand
                    // out.
                    boolean hidden = fresh.contains(Value.MASK) || fresh.contains(Value.CUT);
                    return new Cell(name, old, fresh, !fresh.equals(old) || (hidden && listsWhatIsSet));
                })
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

    private static Map<String, String> columns(@Nullable Value side) {
        Map<String, String> columns = new LinkedHashMap<>();
        if (side instanceof Value.Obj(List<Value.Field> fields)) {
            fields.forEach(field -> columns.put(field.name(), Phrases.literal(field.value())));
        } else if (side != null) {
            columns.put("value", Phrases.literal(side));
        }
        return columns;
    }
}
