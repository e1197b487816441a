package dev.sluice.domain.sql;

import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The query for one page of a {@code target} in the order of its key. The guard judges it as it would a caller's. */
public record KeyedTarget(String query, List<Value> params) {
    private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,18}");

    /**
     * Writes the query.
     *
     * @param after the key of the row to start after; empty to start at the first
     * @param rows the most that will be read, without which a planner would sort the whole table
     */
    public static KeyedTarget of(Dialect dialect, String target, List<String> key, List<Value> after, long rows) {

        List<String> columns = key.stream().map(dialect::quote).toList();
        String list = String.join(", ", columns);
        List<Value> params = new ArrayList<>();
        List<String> conditions = new ArrayList<>();
        // These say the same. PostgreSQL and SQLite seek by the first, and MySQL by the second.
        if (after.size() > 1) {
            List<String> values = new ArrayList<>();
            after.forEach(value -> values.add(written(value, params)));
            conditions.add("(" + list + ") > (" + String.join(", ", values) + ")");
        }
        if (!after.isEmpty()) {
            conditions.add(beyond(columns, after, params));
        }
        String where = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
        return new KeyedTarget(
                TargetQuery.query(target, dialect) + where + " ORDER BY " + list + " LIMIT " + rows, params);
    }

    private static String beyond(List<String> columns, List<Value> after, List<Value> params) {
        String first = columns.getFirst();
        String greater = first + " > " + written(after.getFirst(), params);
        if (columns.size() == 1) {
            return greater;
        }
        return "(" + greater + " OR " + first + " = " + written(after.getFirst(), params) + " AND "
                + beyond(columns.subList(1, columns.size()), after.subList(1, after.size()), params) + ")";
    }

    /** A parameter costs MySQL a round trip to prepare the statement, and an integer reads alike in every dialect. */
    private static String written(Value value, List<Value> params) {
        if (value instanceof Value.Num(String digits) && INTEGER.matcher(digits).matches()) {
            return digits;
        }
        params.add(value);
        return "?";
    }
}
