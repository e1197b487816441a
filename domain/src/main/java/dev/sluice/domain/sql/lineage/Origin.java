package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The masked column that a value came from.
 *
 * @param queryText whether it holds SQL, which can be shown once its literals are replaced
 */
record Origin(@Nullable TableName table, String column, boolean queryText) {
    Refusal refusal(String use) {
        return Masking.refusal(
                table,
                column,
                use,
                "You can select it plainly, or use " + column + " IS NULL or count(" + column
                        + "); for anything else, name only other columns.");
    }

    /** The one that hides more. */
    static @Nullable Origin either(@Nullable Origin first, @Nullable Origin second) {
        return first == null || (second != null && first.queryText) ? second : first;
    }
}
