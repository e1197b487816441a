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

/**
 * In a batch, a later statement's trigger may change a row that an earlier one wrote, as adding an order's lines updates
 * its total. That is the write's own work, and must not stand in its undo's way as someone else's would.
 */
final class TriggeredChanges {
    private TriggeredChanges() {}

    /** Gives the last image of each row the state that the row has now. */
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
}
