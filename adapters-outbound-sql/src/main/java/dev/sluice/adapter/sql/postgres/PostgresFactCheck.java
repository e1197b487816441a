package dev.sluice.adapter.sql.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the server confirm kept replies in a read's own transaction and round trip, by running their queries again. */
final class PostgresFactCheck {
    /** The server quotes such a field of a row. */
    private static final Pattern QUOTED = Pattern.compile("^\\z|[\"\\\\(),\\s]");

    /** SQLSTATE classes: the connection failed, or the statement was cancelled. */
    private static final Pattern INTERRUPTED = Pattern.compile("(08|57)...");

    private static final int MOST_PREPARED = 64;

    private final PostgresLink link;
    private final boolean keepsPrepared;
    private final Map<String, SideQuery> prepared = new HashMap<>();
    private int unconfirmed;

    PostgresFactCheck(PostgresLink link, boolean keepsPrepared) {
        this.link = link;
        this.keepsPrepared = keepsPrepared;
    }

    /** Readies a check of each reply. Nothing may be queued yet, since a query's first use prepares it. */
    List<Runnable> checksOf(List<CatalogReply> replies) {
        unconfirmed = replies.size();
        return replies.stream().map(this::checkOf).toList();
    }

    /** Throws if the failure is a check's. The caller's own statement can divide by zero too, but only after them. */
    void explain(SQLException failure) {
        if (unconfirmed > 0
                && !INTERRUPTED.matcher(String.valueOf(failure.getSQLState())).matches()) {
            throw new FactsOutdated();
        }
    }

    private Runnable checkOf(CatalogReply reply) {
        SideQuery query = prepared.get(reply.query());
        if (query == null) {
            // A mismatch divides by zero. That ends the transaction, so the statement behind it never runs.
            String sql = """
                    SELECT 1 / (pg_catalog.array_to_string(ARRAY(
                      SELECT reply::text COLLATE "C" FROM (%s) reply ORDER BY 1), '') = $%d::text)::int""".formatted(
                            NumberedStatement.of(SqlText.of(reply.query(), reply.params()))
                                    .sql(),
                            reply.params().size() + 1);
            boolean keeps = keepsPrepared && prepared.size() < MOST_PREPARED;
            query = new SideQuery(link, "sluice_facts_" + prepared.size(), sql, keeps);
            if (keeps) {
                query.prepareForTexts(reply.params().size() + 1);
                prepared.put(reply.query(), query);
            }
        }
        List<String> arguments = Stream.concat(reply.params().stream(), Stream.of(asText(reply.rows())))
                .map(text -> RequiredSettings.literal(text) + "::varchar")
                .toList();
        SideQuery check = query;
        return () -> check.queue(arguments, _ -> unconfirmed--);
    }

    /** As the check writes them: {@code (0,default,public,)(0,table,public,"my orders")}. */
    static String asText(List<List<@Nullable String>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(PostgresFactCheck::field).collect(Collectors.joining(",", "(", ")")))
                .map(row -> row.getBytes(UTF_8))
                .sorted(Arrays::compareUnsigned)
                .map(row -> new String(row, UTF_8))
                .collect(Collectors.joining());
    }

    private static String field(@Nullable String cell) {
        if (cell == null) {
            return "";
        }
        return QUOTED.matcher(cell).find() ? '"' + cell.replace("\\", "\\\\").replace("\"", "\"\"") + '"' : cell;
    }
}
