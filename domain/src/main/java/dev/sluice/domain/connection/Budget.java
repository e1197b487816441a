package dev.sluice.domain.connection;

import org.jspecify.annotations.Nullable;

/** What a connection may spend within any one window. */
public record Budget(long queries, long rows, long dbSeconds, long windowMinutes) {
    public static final Budget PRODUCTION = new Budget(200, 20_000, 300, 60);

    /** The lower of each amount, over the longer window. */
    Budget and(@Nullable Budget other) {
        return other == null
                ? this
                : new Budget(
                        Math.min(queries, other.queries),
                        Math.min(rows, other.rows),
                        Math.min(dbSeconds, other.dbSeconds),
                        Math.max(windowMinutes, other.windowMinutes));
    }
}
