package dev.sluice.application.port.in;

import dev.sluice.domain.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A production write or export, in the parts that a page shows. Its stored values are masked. Characters that would hide or
 * reorder text are spelled out in every string but those of {@code rows}, which need {@code Visible}.
 *
 * @param reason the model's own words, which nothing has checked
 * @param statement it may have several lines
 * @param params as a JSON array
 * @param effects phrases such as "delete 12 rows from orders by cascade"
 * @param rows a sample of those that it touches
 * @param undoing a sentence on whether and for how long it can be undone; empty for an export
 * @param cautions sentences on what cannot be taken back, or is not known
 * @param needs the permissions that it takes
 */
public record ProposedWrite(
        Kind kind,
        String connection,
        String engine,
        @Nullable String schema,
        @Nullable String target,
        @Nullable String reason,
        String statement,
        @Nullable String params,
        List<String> effects,
        List<Row> rows,
        boolean undoable,
        String undoing,
        List<String> cautions,
        List<String> notes,
        List<String> needs) {

    public enum Kind {
        WRITE,
        UNDO,
        EXPORT,
        END_SESSION
    }

    /**
     * One row, document or key. Both sides are mostly objects by column, but a key's may be any value.
     *
     * @param before null for a new row
     * @param after null for a row that goes, and where reading cannot tell
     * @param whole whether what {@code after} lacks is gone. Otherwise it has only the columns that the write sets.
     */
    public record Row(
            String table, @Nullable Value before, @Nullable Value after, boolean whole) {}
}
