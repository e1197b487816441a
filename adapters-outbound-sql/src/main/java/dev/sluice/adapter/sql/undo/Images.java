package dev.sluice.adapter.sql.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the journal keeps of a SQL write. Each statement has a step of its own, since the database accepted the state after
 * each, and so will accept them again in reverse.
 */
record Images(Map<TableName, Images.Table> tables, List<List<RowImage>> steps) {
    private static final int FORMAT = 2;

    /** In place of a length, for a cell that the write left alone. Most are, and encrypting is a journal's largest cost. */
    private static final int AS_BEFORE = -2;

    /**
     * What must be known of a table besides its rows.
     *
     * @param definition its columns and key, which must be the same at the undo
     * @param maintained the columns that its triggers were seen to set, as they do a version number
     */
    record Table(String definition, Set<String> maintained) {}

    /** The steps of the undo. */
    List<List<RowImage>> reversed() {
        return steps.reversed().stream()
                .map(step -> step.stream().map(RowImage::reversed).toList())
                .toList();
    }

    /** What some steps do, with the rows that are alike counted together. */
    static List<Effect> effectsOf(List<List<RowImage>> steps) {
        record Kind(TableName table, Effect.Change change, boolean cascade) {}
        List<Effect> effects = new ArrayList<>();
        for (int index = 0; index < steps.size(); index++) {
            Map<Kind, Long> counts = new LinkedHashMap<>();
            steps.get(index)
                    .forEach(row -> counts.merge(new Kind(row.table(), row.change(), row.cascade()), 1L, Long::sum));
            int statement = index + 1;
            counts.forEach((kind, rows) -> effects.add(new Effect(
                    statement, kind.table(), kind.change(), Effect.Count.exactly(rows), "row", kind.cascade())));
        }
        return effects;
    }

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<TableName> names = List.copyOf(tables.keySet());
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(FORMAT);
            out.writeInt(names.size());
            for (Map.Entry<TableName, Table> table : tables.entrySet()) {
                TableName name = table.getKey();
                write(
                        out,
                        new Row(Arrays.asList(
                                name.schema(), name.name(), table.getValue().definition())));
                write(out, new Row(new ArrayList<>(table.getValue().maintained())));
            }
            out.writeInt(steps.size());
            for (List<RowImage> step : steps) {
                out.writeInt(step.size());
                for (RowImage row : step) {
                    out.writeInt(names.indexOf(row.table()));
                    write(out, row.before());
                    write(out, row.after(), row.before());
                    out.writeBoolean(row.cascade());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Images decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.getInt() > FORMAT) {
            throw Code.BAD_ARGUMENT.refusal("A newer Sluice made that write, so undo it with that one.");
        }
        Map<TableName, Table> tables = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            Row head = Objects.requireNonNull(read(in));
            Set<String> maintained = new HashSet<>();
            Objects.requireNonNull(read(in)).cells().forEach(column -> maintained.add(Objects.requireNonNull(column)));
            tables.put(head.table(0), new Table(head.text(2), maintained));
        }
        List<TableName> names = List.copyOf(tables.keySet());
        List<List<RowImage>> steps = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            List<RowImage> step = new ArrayList<>();
            for (int rows = in.getInt(); rows > 0; rows--) {
                TableName table = names.get(in.getInt());
                Row before = read(in);
                step.add(new RowImage(table, before, read(in, before), in.get() != 0));
            }
            steps.add(step);
        }
        return new Images(tables, steps);
    }

    private static void write(DataOutputStream out, @Nullable Row row) throws IOException {
        write(out, row, null);
    }

    /** A length of -1 stands for null, of a row as of a cell. */
    private static void write(DataOutputStream out, @Nullable Row row, @Nullable Row before) throws IOException {
        if (row == null) {
            out.writeInt(-1);
            return;
        }
        out.writeInt(row.cells().size());
        for (int place = 0; place < row.cells().size(); place++) {
            String cell = row.cells().get(place);
            if (cell == null) {
                out.writeInt(-1);
            } else if (before != null && cell.equals(before.cells().get(place))) {
                out.writeInt(AS_BEFORE);
            } else {
                byte[] text = cell.getBytes(UTF_8);
                out.writeInt(text.length);
                out.write(text);
            }
        }
    }

    private static @Nullable Row read(ByteBuffer in) {
        return read(in, null);
    }

    private static @Nullable Row read(ByteBuffer in, @Nullable Row before) {
        int width = in.getInt();
        List<@Nullable String> cells = new ArrayList<>();
        while (cells.size() < width) {
            int length = in.getInt();
            byte[] text = new byte[Math.max(0, length)];
            in.get(text);
            if (length == AS_BEFORE) {
                cells.add(Objects.requireNonNull(before).cells().get(cells.size()));
            } else {
                cells.add(length < 0 ? null : new String(text, UTF_8));
            }
        }
        return width < 0 ? null : new Row(cells);
    }
}
