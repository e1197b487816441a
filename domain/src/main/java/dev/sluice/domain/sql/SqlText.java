package dev.sluice.domain.sql;

import dev.sluice.domain.value.Value;
import java.util.List;

/**
 * One statement's text, exactly as it was judged, with the values to bind.
 *
 * @param sql the caller's text from its first token to its last, with spaces for the digits of SQLite's {@code ?1}
 * @param marks each placeholder, and each {@code ?} that belongs to an operator, in order
 * @param params one for each placeholder, in the order of the placeholders
 */
public record SqlText(String sql, List<Mark> marks, List<Value> params) {
    /**
     * A range of {@code sql} that a JDBC driver would take for a parameter, or that it has to.
     *
     * @param inKeys whether it may be among the keys of an ORDER BY, GROUP BY or PARTITION BY
     */
    public record Mark(int start, int end, boolean placeholder, boolean inKeys) {}
}
