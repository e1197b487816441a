package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.name.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One row, as a statement found it and as it left it.
 *
 * @param before null for a row that it added
 * @param after null for a row that it deleted
 * @param cascade whether a foreign key changed it, and not the statement itself
 */
record RowImage(
        TableName table, @Nullable Row before, @Nullable Row after, boolean cascade) {
    Effect.Change change() {
        if (before == null) {
            return Effect.Change.INSERT;
        }
        return after == null ? Effect.Change.DELETE : Effect.Change.UPDATE;
    }

    RowImage reversed() {
        return new RowImage(table, after, before, cascade);
    }
}
