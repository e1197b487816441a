package dev.sluice.adapter.sql.session;

import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;

/** An engine's own count of the rows that a session has changed, by cascades and triggers too. */
public interface RunningTotal {
    /** The total so far; empty if the engine keeps none. */
    OptionalLong changes() throws SQLException;

    /** Runs now what the commit would run: deferred constraints and triggers. Returns {@link #changes} after that. */
    default OptionalLong settle() throws SQLException {
        return changes();
    }

    /** Whether {@link #changes} leaves nothing out. If it does, cascades are counted by reading. */
    default boolean isExact() throws SQLException {
        return changes().isPresent();
    }

    /** Whether the rows that foreign keys change are in {@link #changes}, when it counts a statement at all. */
    default boolean holdsCascades() throws SQLException {
        return true;
    }

    /** What happened between the last two calls of {@link #changes}, where that is not exact and the server tells. */
    default Optional<Activity> recent() {
        return Optional.empty();
    }
}
