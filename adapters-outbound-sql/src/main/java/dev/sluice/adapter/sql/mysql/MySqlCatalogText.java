package dev.sluice.adapter.sql.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Trees;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes catalog queries so that they take few round trips. Multi-statement mode is off, and some proxies lose a command
 * that is sent before the last one's reply, so whatever shares a round trip has to be one statement.
 */
final class MySqlCatalogText {
    private MySqlCatalogText() {}

    /** With its values in its text, it needs no round trip to be prepared. */
    static String withValues(SqlText query) {
        StringBuilder sql = new StringBuilder();
        int from = 0;
        for (int n = 0; n < query.params().size(); n++) {
            SqlText.Mark mark = query.marks().get(n);
            sql.append(query.sql(), from, mark.start())
                    .append(' ')
                    .append(SessionSetup.literal(
                            Objects.requireNonNull(Trees.text(query.params().get(n)))));
            from = mark.end();
        }
        return sql.append(query.sql(), from, query.sql().length()).toString();
    }

    /** A condition that holds if the query still gives these rows, in any order. */
    static String stillGives(CatalogReply reply) {
        String query = withValues(SqlText.of(reply.query(), reply.params()));
        if (reply.rows().isEmpty()) {
            return "NOT EXISTS (" + query + ")";
        }
        int width = reply.rows().getFirst().size();
        String row = "CAST(CONCAT_WS(',', " + each(width, n -> "COALESCE(HEX(" + cell(n) + "), '-')") + ") AS BINARY)";
        String expected = reply.rows().stream()
                .map(cells -> cells.stream().map(MySqlCatalogText::hex).collect(Collectors.joining(",")))
                .sorted()
                .collect(Collectors.joining("/"));
        return "(SELECT GROUP_CONCAT(%1$s ORDER BY %1$s SEPARATOR '/') FROM %2$s) = '%3$s'"
                .formatted(row, asTable(query, width), expected);
    }

    /** One query for the rows of several. Each row starts with its query's position, and ends in NULLs if it is short. */
    static String union(List<SqlText> queries, List<Integer> widths) {
        int widest = Collections.max(widths);
        return IntStream.range(0, queries.size())
                .mapToObj(at -> "SELECT " + at + ", " + each(widest, n -> n < widths.get(at) ? cell(n) : "NULL")
                        + " FROM " + asTable(withValues(queries.get(at)), widths.get(at)))
                .collect(Collectors.joining(" UNION ALL "));
    }

    /** The empty first branch names the columns. Without a LIMIT the server would drop the query's ORDER BY. */
    private static String asTable(String query, int width) {
        return "(SELECT " + each(width, n -> "NULL AS c" + n) + " FROM DUAL WHERE FALSE UNION ALL " + query + " LIMIT "
                + Integer.MAX_VALUE + ") reply";
    }

    private static String cell(int n) {
        return "CONVERT(c" + n + " USING utf8mb4)";
    }

    private static String each(int width, IntFunction<String> part) {
        return IntStream.range(0, width).mapToObj(part).collect(Collectors.joining(", "));
    }

    private static String hex(@Nullable String cell) {
        return cell == null ? "-" : HexFormat.of().withUpperCase().formatHex(cell.getBytes(UTF_8));
    }
}
