package dev.sluice.adapter.sql;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.Iterator;
import java.util.regex.Pattern;

/** A list is bound as one value, so {@code IN (?)} would quietly match no row, and {@code NOT IN (?)} every row. */
final class ListParameters {
    private static final Pattern OPENS_IN = Pattern.compile("(?i)\\bIN\\s*\\(\\s*$");
    private static final int NEARBY_CHARS = 80;

    private ListParameters() {}

    static void refuseInsideIn(SqlText text) {
        Iterator<Value> params = text.params().iterator();
        for (SqlText.Mark mark : text.marks()) {
            if (mark.placeholder()
                    && params.hasNext()
                    && params.next() instanceof Value.Arr
                    && fillsIn(text.sql(), mark)) {
                throw Code.BAD_ARGUMENT.refusal("A list in params is one value, and does not fill IN (?). Write a"
                        + " placeholder for each item, or on PostgreSQL = ANY(?).");
            }
        }
    }

    private static boolean fillsIn(String sql, SqlText.Mark mark) {
        String before = sql.substring(Math.max(0, mark.start() - NEARBY_CHARS), mark.start());
        String after = sql.substring(mark.end(), Math.min(sql.length(), mark.end() + NEARBY_CHARS));
        return OPENS_IN.matcher(before).find() && after.stripLeading().startsWith(")");
    }
}
