package dev.sluice.domain.sql;

import dev.sluice.domain.value.Value;
import java.util.List;

/**
 * One statement's text, exactly as it was judged, with the values to bind.
 *
 * @param sql the caller's text from its first token to its last
 * @param marks each placeholder, and each {@code ?} that belongs to an operator, in order
 * @param params one for each placeholder, in the order of the placeholders
 */
public record SqlText(String sql, List<Mark> marks, List<Value> params) {
    /** A range of {@code sql} that a JDBC driver would take for a parameter, or that it has to. */
    public record Mark(int start, int end, boolean placeholder) {}

    /** The text for a prepared statement: each placeholder is {@code ?}, and an operator's {@code ?} is doubled. */
    public String forJdbc() {
        if (marks.isEmpty()) {
            return sql;
        }
        StringBuilder text = new StringBuilder(sql.length() + marks.size());
        int from = 0;
        for (Mark mark : marks) {
            text.append(sql, from, mark.start());
            // A driver puts $1 or a literal in a placeholder's place, which must not fuse with its neighbours.
            boolean fusesLeft = mark.start() > 0 && fuses(sql.charAt(mark.start() - 1));
            boolean fusesRight = mark.end() < sql.length() && fuses(sql.charAt(mark.end()));
            text.append(mark.placeholder() ? (fusesLeft ? " ?" : "?") + (fusesRight ? " " : "") : "??");
            from = mark.end();
        }
        return text.append(sql, from, sql.length()).toString();
    }

    private static boolean fuses(char neighbour) {
        return " \n(),=".indexOf(neighbour) < 0;
    }
}
