package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Set;

/** Finds out which rows an INSERT has added. A row that it overwrote must never pass for one, or the undo would delete it. */
interface AddedRows {
    static AddedRows of(KeptStatement kept, ImageReader images) throws NotKept {
        ImagedTable table = images.table(
                images.tables.shape(kept.changes().getFirst().table()).name());
        images.requireReadable(table);
        return images.forms.returnsKeys()
                ? new ReturnedKeys(kept, table, images)
                : new SearchedKeys(kept, table, images);
    }

    ImagedTable table();

    /** Reads what must be known before the statement runs. */
    void prepare() throws NotKept;

    /** The statement to run. */
    default SqlText text(SqlText statement) {
        return statement;
    }

    /** What takes its result. */
    default Rows rows(Rows shown) {
        return shown;
    }

    /**
     * The keys of the new rows, once it has run.
     *
     * @param collided the rows of the table that it was found to collide with, as they were and as they are
     */
    Set<List<Value>> keys(long reported, List<RowImage> collided) throws NotKept;

    default NotKept unaccounted() {
        return NotKept.about(table().shape, "Not all the rows that it wrote to %s could be accounted for.");
    }
}
