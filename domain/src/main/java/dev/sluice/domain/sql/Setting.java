package dev.sluice.domain.sql;

/** A setting of a batch that the store must act on. It holds for the statements after it, and ends with the call. */
public sealed interface Setting {
    /** A time limit, to be set unless the one in force is shorter. The name is one of the dialect's. */
    record Limit(String name, long millis) implements Setting {}

    /** The name is one of the dialect's. */
    record Switch(String name, boolean on) implements Setting {}

    /** The batch expects bare names to mean this schema, and must not go on if they do not. */
    record Home(String schema) implements Setting {}
}
