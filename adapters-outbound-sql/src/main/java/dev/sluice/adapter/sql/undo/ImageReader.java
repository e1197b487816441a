package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/** Reads rows as images, within the sizes that are kept. It never asks for a larger row, which could end the session. */
public final class ImageReader {
    /** For the rows as they were, and again for the rows as they are left. In hexadecimal it still fits one fetch. */
    private static final long MOST_BYTES = 4 << 20;

    /** In hexadecimal it fits the smallest max_allowed_packet that a MySQL has by default. */
    private static final long MOST_ROW_BYTES = 1 << 20;

    final TableReader tables;
    final ImageForms forms;

    private final Masking masking;

    private final Map<TableName, ImagedTable> imaged = new HashMap<>();
    private final Set<TableName> readable = new HashSet<>();

    /** What is left of the size for one side of a write. */
    static final class Room {
        private long bytes = MOST_BYTES;
    }

    public ImageReader(TableReader tables, ImageForms forms, Masking masking) {
        this.masking = masking;
        this.tables = tables;
        this.forms = forms;
    }

    ImagedTable table(TableName name) {
        return imaged.computeIfAbsent(name, _ -> new ImagedTable(tables.shape(name), tables, forms));
    }

    /** Also of columns that the table's shape does not show. */
    void requireReadable(ImagedTable table) throws NotKept {
        if (readable.add(table.name())) {
            ask(table, new SqlBuilder().text("SELECT * FROM " + table.quotedName() + " WHERE 1 = 0"), Rows.NONE);
        }
    }

    /** The rows that have these keys, by the cells of their keys. */
    Map<Row, Row> read(ImagedTable table, List<List<SqlText>> keys, TableReader.Lock lock, Room room) throws NotKept {
        if (keys.isEmpty()) {
            return new LinkedHashMap<>();
        }
        if (forms.hidesColumns()) {
            requireReadable(table);
        }
        String size = table.columns.stream()
                .map(column -> size(table, column))
                .gather(Gatherers.windowFixed(50))
                // SQLite nests an expression 1,000 deep at most.
                .map(some -> "(" + String.join(" + ", some) + ")")
                .collect(Collectors.joining(" + "));
        String cells = table.columns.stream()
                .map(column -> forms.cell(table.shape, column, tables.quoted(column)))
                .collect(Collectors.joining(", "));
        String locking = lock == TableReader.Lock.NONE || !tables.inquiry.inWrite()
                ? ""
                : tables.catalog.lockClause(lock == TableReader.Lock.ROWS_AND_KEYS);
        Map<Row, Row> found = new LinkedHashMap<>();
        for (int from = 0; from < keys.size(); from += TableReader.MOST_NAMED) {
            List<List<SqlText>> some = keys.subList(from, Math.min(keys.size(), from + TableReader.MOST_NAMED));
            SqlText source = new SqlBuilder()
                    .text(" FROM " + table.quotedName() + " WHERE ")
                    .part(table.withKeys(some))
                    .text(" AND " + size)
                    .build();
            // Rows within an even share of the room need no measuring beforehand, and mostly all are.
            long share = Math.min(MOST_ROW_BYTES, room.bytes / some.size());
            List<Row> rows = rows(table, size + ", " + cells, source, " <= " + share + locking);
            List<Row> larger =
                    rows.size() < some.size() ? rows(table, size, source, " > " + share + locking) : List.of();
            spend(table, room, rows);
            spend(table, room, larger);
            if (!larger.isEmpty()) {
                rows.addAll(rows(table, size + ", " + cells, source, " > " + share + locking));
            }
            for (Row measured : rows) {
                Row row = new Row(measured.cells().subList(1, measured.cells().size()));
                requireExact(table, row);
                found.put(table.keyOf(row), row);
            }
        }
        return found;
    }

    /** The one number that a query of a table gives; empty for NULL. */
    Optional<String> number(ImagedTable table, String expression) throws NotKept {
        List<String> number = new ArrayList<>();
        ask(
                table,
                new SqlBuilder().text("SELECT " + expression + " FROM " + table.quotedName()),
                Rows.asText(cells -> Optional.ofNullable(cells.getFirst()).ifPresent(number::add)));
        return number.stream().findFirst();
    }

    void ask(ImagedTable table, SqlBuilder query, Rows rows) throws NotKept {
        if (tables.inquiry.attempt(query.statement(), rows).isPresent()) {
            throw NotKept.about(table.shape, "The account may not read and lock all of %s.");
        }
    }

    /** Whether an undo is offered must not depend on such a column's value. */
    boolean mayMask(TableName table, String column) {
        return masking.mayMaskIn(table, new Column(column, Column.Kind.OTHER));
    }

    /** A masked value's size is rounded up. Else padding its row to the limit would tell its length. */
    private String size(ImagedTable table, String column) {
        String bytes = "COALESCE(" + forms.size(tables.quoted(column)) + ", 0)";
        return mayMask(table.name(), column) ? "(" + bytes + " | 255)" : bytes;
    }

    private List<Row> rows(ImagedTable table, String list, SqlText source, String end) throws NotKept {
        List<Row> rows = new ArrayList<>();
        ask(table, new SqlBuilder().text("SELECT " + list).part(source).text(end), new Rows() {
            @Override
            public boolean add(List<Value> values) {
                List<@Nullable String> cells = new ArrayList<>(values.size());
                for (Value value : values) {
                    cells.add(
                            switch (value) {
                                case Value.Text(String text) -> text;
                                case Value.Num(String digits) -> digits;
                                case Value.Null _ -> null;
                                default -> throw new IllegalStateException("A cell is text or a number");
                            });
                }
                return rows.add(new Row(cells));
            }

            @Override
            public boolean wantsText() {
                return forms.cellsAreText();
            }
        });
        return rows;
    }

    private static void spend(ImagedTable table, Room room, List<Row> measured) throws NotKept {
        for (Row row : measured) {
            long bytes = Long.parseLong(row.text(0));
            room.bytes -= bytes;
            if (bytes > MOST_ROW_BYTES) {
                throw NotKept.about(table.shape, "A row of %s is larger than " + (MOST_ROW_BYTES >> 20) + " MiB.");
            }
            if (room.bytes < 0) {
                throw new NotKept("Its rows hold more than " + (MOST_BYTES >> 20) + " MiB.");
            }
        }
    }

    private void requireExact(ImagedTable table, Row row) throws NotKept {
        for (String cell : row.cells()) {
            Optional<String> flaw = cell == null ? Optional.empty() : forms.flawIn(cell, tables.inquiry);
            if (flaw.isPresent()) {
                throw NotKept.about(table.shape, "A row of %s holds " + flaw.get() + ".");
            }
        }
    }
}
