package dev.sluice.application.pipeline;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;
import java.util.List;

/** An undo would overwrite later work. The pipeline adds the keys to the message, as far as the caller may see them. */
public final class ChangedSince extends Refusal {
    /** The most keys that are worth giving. */
    public static final int MOST_KEYS = 5;

    @Serial
    private static final long serialVersionUID = 1;

    private final transient List<Preview.Sample> keys;

    /**
     * Refuses the undo.
     *
     * @param what a sentence that names no table and holds no value, as in "2 rows have changed since the write."
     * @param keys each with its key as {@code before}, not yet masked
     */
    public ChangedSince(String what, List<Preview.Sample> keys) {
        super(Code.ROWS_CHANGED, "Nothing was restored. " + what);
        this.keys = List.copyOf(keys);
    }

    List<Preview.Sample> keys() {
        return keys;
    }
}
