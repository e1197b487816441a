package dev.sluice.adapter.sql.catalog;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.sql.dialect.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * How an engine is asked for the keys that a column stores. In each text, {@code c} is the column.
 *
 * @param asText an expression for its value as text
 * @param innerNames a query for each distinct key {@code k} in its JSON, in which {@code %s} gives the rows; null on an
 *     engine that has no function to unpack them
 */
public record KeyQueries(String asText, @Nullable String innerNames) {
    public static final KeyQueries STANDARD = new KeyQueries("c", null);

    String sql(KeyLook look, Dialect dialect) {
        String column = dialect.quote(look.column());
        String rows = "(SELECT " + column + " AS c FROM " + dialect.quote(look.table()) + " WHERE " + column
                + " IS NOT NULL) s";

        return switch (look.kind()) {
            case SAMPLE ->
                start(asText, KeyLook.LONGEST_DOCUMENT, rows) + " LIMIT "
                        + look.kind().mostRows();
            // Cut only afterwards, so that an index can give the distinct keys.
            case NAMES -> start(asText, KeyLook.LONGEST_NAME, "(SELECT DISTINCT c FROM " + rows + ") d");
            case INNER_NAMES, SIBLINGS -> {
                if (innerNames == null) {
                    throw Code.STATEMENT_REFUSED.refusal("This engine cannot list the keys inside a column.");
                }
                yield start("k", KeyLook.LONGEST_NAME, "(" + innerNames.replace("%s", rows) + ") d");
            }
        };
    }

    private static String start(String text, int length, String rows) {
        return "SELECT SUBSTR(" + text + ", 1, " + length + ") FROM " + rows;
    }
}
