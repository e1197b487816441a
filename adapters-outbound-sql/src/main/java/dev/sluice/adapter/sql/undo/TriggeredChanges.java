package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What triggers do to a write's own rows afterwards is no later work, and must not stand in its undo's way. */
final class TriggeredChanges {
    private TriggeredChanges() {}

    /**
     * Gives the last image of each row the state that the row has now. In a batch, a later statement's trigger may change
     * a row that an earlier one wrote, as adding an order's lines updates its total.
     */
    static void mergeInto(List<List<RowImage>> steps, ImageReader images) throws NotKept {

        Map<TableName, Map<Row, Row>> now = new HashMap<>();
        for (Map.Entry<TableName, Map<Row, Optional<Row>>> left :
                LaterWork.leftBy(steps, images).entrySet()) {
            ImagedTable table = images.table(left.getKey());
            List<Row> rows =
                    left.getValue().values().stream().flatMap(Optional::stream).toList();
            now.put(
                    table.name(),
                    images.read(table, table.keyValues(rows), TableReader.Lock.NONE, new ImageReader.Room()));
        }
        for (int index = steps.size() - 1; index >= 0; index--) {
            List<RowImage> step = new ArrayList<>(steps.get(index));
            steps.set(index, step);
            step.replaceAll(row -> {
                Row after = row.after();
                Row latest = after == null
                        ? null
                        : Objects.requireNonNull(now.get(row.table()))
                                .remove(images.table(row.table()).keyOf(after));
                return latest == null ? row : new RowImage(row.table(), row.before(), latest, row.cascade());
            });
        }
    }

    /**
     * The images, with the present value of each column that a trigger set in the write and has set again, as it does a
     * time of change when a later write is undone. The undo then leaves that column alone. A row that the write added or
     * deleted keeps its images.
     */
    static Images withPresentStamps(Images kept, ImageReader images) {
        List<List<RowImage>> steps =
                kept.steps().stream().<List<RowImage>>map(ArrayList::new).toList();
        LaterWork.leftBy(steps, images).forEach((name, left) -> {
            ImagedTable table = images.table(name);
            Set<String> stamps = Objects.requireNonNull(kept.tables().get(name)).maintained();
            if (stamps.isEmpty() || !table.mayHaveTriggers()) {
                return;
            }
            Map<Row, Row> now = LaterWork.readNow(table, left.keySet(), images);
            for (List<RowImage> step : steps) {
                step.stream()
                        .filter(row -> row.table().equals(name) && !staysAtItsKey(table, row))
                        .flatMap(row -> Stream.concat(Stream.ofNullable(row.before()), Stream.ofNullable(row.after())))
                        .forEach(row -> now.remove(table.keyOf(row)));
            }
            steps.forEach(step -> step.replaceAll(row -> {
                Row before = row.before();
                Row after = row.after();
                Row present = before != null && row.table().equals(name) ? now.get(table.keyOf(before)) : null;
                if (before == null || after == null || present == null) {
                    return row;
                }
                Row last =
                        left.getOrDefault(table.keyOf(after), Optional.empty()).orElse(after);
                List<String> since = table.differences(last, present).stream()
                        .filter(stamps::contains)
                        .toList();
                Row values = table.cells(present, since);
                return new RowImage(
                        name, table.with(before, since, values), table.with(after, since, values), row.cascade());
            }));
        });
        return new Images(kept.tables(), steps);
    }

    private static boolean staysAtItsKey(ImagedTable table, RowImage row) {
        Row before = row.before();
        Row after = row.after();
        return before != null && after != null && table.keyOf(before).equals(table.keyOf(after));
    }
}
