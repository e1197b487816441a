package dev.sluice.domain.guard;

import org.jspecify.annotations.Nullable;

/**
 * What an expression does with the JSON that a column may hold.
 *
 * @param under the last key of the constant path that it follows; null for the whole value
 * @param readAsJson whether the expression itself says that the column is JSON, whatever its type
 */
public record JsonUse(Outcome outcome, @Nullable String under, boolean readAsJson) {
    public static final JsonUse WHOLE = new JsonUse(Outcome.CARRIED, null, false);

    public enum Outcome {
        /** The expression gives it, or a part of it, with its keys. */
        CARRIED,
        /** Only its shape matters, or whether it equals or contains a constant. */
        TESTED,
        /** It is turned into rows of key and value. */
        UNPACKED,
        TAKEN_APART
    }

    /** This use, and then another of its result. */
    public JsonUse then(JsonUse next) {
        return outcome == Outcome.CARRIED
                ? new JsonUse(next.outcome, next.under == null ? under : next.under, readAsJson || next.readAsJson)
                : this;
    }
}
