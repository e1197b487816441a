package dev.sluice.application.port.out;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an approval holds a write to.
 *
 * @param counted the rows that the preview counted
 * @param keys a digest of those rows' keys; null where they have none, so that only the count binds
 * @param undoable whether the person was told that the write can be undone
 */
public record ApprovedRows(long counted, @Nullable String keys, boolean undoable) {
    /** Whether a person who approved {@code shown} has approved this too. Finding no row at all is not what they saw. */
    public boolean isCoveredBy(ApprovedRows shown) {
        return counted <= shown.counted && (counted > 0 || shown.counted == 0) && Objects.equals(keys, shown.keys);
    }
}
