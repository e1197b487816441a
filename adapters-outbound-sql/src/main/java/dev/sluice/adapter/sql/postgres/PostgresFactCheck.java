package dev.sluice.adapter.sql.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has the server confirm the catalog's replies in a read's own transaction and round trip, by running their queries again. */
final class PostgresFactCheck {
    /** The server quotes such a field of a row. */
    private static final Pattern QUOTED = Pattern.compile("^\\z|[\"\\\\(),\\s]");

    /** SQLSTATEs: the connection failed, the statement was rolled back or cancelled, or a lock did not come in time. */
    private static final Pattern INTERRUPTED = Pattern.compile("(08|40|57)...|55P03");

    /** A PREPARE has failed, or never ran. */
    private static final String UNPREPARED = "26000";

    private static final int MOST_PREPARED = 64;

    private final PostgresLink link;
    private final boolean keepsPrepared;
    private final Map<String, SideQuery> prepared = new HashMap<>();
    private int names;
    private int unconfirmed;

    PostgresFactCheck(PostgresLink link, boolean keepsPrepared) {
        this.link = link;
        this.keepsPrepared = keepsPrepared;
    }

    /** @param queueSettings queues those under which the replies were read, for the checks alone */
    void queue(List<CatalogReply> replies, List<TableName> tables, boolean hasSchema, Runnable queueSettings) {
        unconfirmed = replies.size();
        if (replies.isEmpty()) {
            return;
        }
        // A statement that fails would take a later PREPARE with it.
        List<SideQuery> checks = replies.stream().map(this::checkOf).toList();
        queueLocks(tables);
        // The server might compile any check but a stamp's, which takes far longer than running it.
        boolean needsSettings = hasSchema || !replies.stream().allMatch(TableStamp::isOne);
        if (needsSettings) {
            link.queue("SAVEPOINT facts");
            queueSettings.run();
        }
        for (int n = 0; n < checks.size(); n++) {
            CatalogReply reply = replies.get(n);
            List<String> arguments = new ArrayList<>(reply.params());
            arguments.add(TableStamp.isOne(reply) ? TableStamp.textOf(reply) : asText(reply.rows()));
            arguments.replaceAll(text -> RequiredSettings.literal(text) + "::varchar");
            checks.get(n).queue(arguments, _ -> unconfirmed--);
        }
        if (needsSettings) {
            link.queue("ROLLBACK TO facts");
        }
    }

    /**
     * An unused WITH query is parsed, which locks its tables and those behind its views, and is never planned. LOCK TABLE
     * would refuse a materialized view, and an account that may read only some columns.
     */
    private void queueLocks(List<TableName> tables) {
        if (!tables.isEmpty()) {
            link.queue(tables.stream()
                    .map(table -> "EXISTS (SELECT FROM " + PostgresDialect.POSTGRESQL.quote(table) + ")")
                    .collect(Collectors.joining(", ", "WITH locked AS (SELECT ", ") SELECT")));
        }
    }

    /** Throws if the failure is a check's. The caller's own statement can divide by zero too, but only after them. */
    void explain(SQLException failure) {
        if (unconfirmed > 0
                && !INTERRUPTED.matcher(String.valueOf(failure.getSQLState())).matches()) {
            if (UNPREPARED.equals(failure.getSQLState())) {
                prepared.clear();
            }
            throw new FactsOutdated();
        }
    }

    private SideQuery checkOf(CatalogReply reply) {
        SideQuery check = prepared.get(reply.query());
        if (check == null) {
            String query = NumberedStatement.of(SqlText.of(reply.query(), reply.params()))
                    .sql();
            // A mismatch divides by zero. That ends the transaction, so the statement behind it never runs.
            String sql = "SELECT 1 / ((%s) = $%d::text)::int"
                    .formatted(
                            TableStamp.isOne(reply) ? query : repliesAsText(query),
                            reply.params().size() + 1);
            boolean keeps = keepsPrepared && names < MOST_PREPARED;
            check = new SideQuery(link, "sluice_facts_" + names, sql, keeps);
            if (keeps) {
                check.queuePreparingForTexts(reply.params().size() + 1);
                prepared.put(reply.query(), check);
                names++;
            }
        }
        return check;
    }

    private static String repliesAsText(String query) {
        return "pg_catalog.array_to_string(ARRAY(SELECT reply::text COLLATE \"C\" FROM (" + query
                + ") reply ORDER BY 1), '')";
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
