package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.RunningTotal;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * A running total of the rows that statements changed when they ran others inside them, as a trigger or a function does.
 * MySQL's counters of rows take in its own temporary tables, so they are used only when the counters of statements show
 * more than the one that was sent.
 */
final class HandlerCounts implements RunningTotal {
    private static final SqlText QUERY = SqlText.of("""
            SHOW SESSION STATUS WHERE Variable_name IN ('Handler_write', 'Handler_update', 'Handler_delete', 'Com_select',
                'Com_insert', 'Com_insert_select', 'Com_replace', 'Com_replace_select', 'Com_update', 'Com_update_multi',
                'Com_delete', 'Com_delete_multi')""");

    private static final SqlText CASCADES_ABOVE_INNODB =
            SqlText.of("SHOW VARIABLES WHERE Variable_name = 'innodb_native_foreign_keys' AND Value = 'OFF'");

    private final Session session;
    private long rows;
    private long statements;
    private long selects;
    private long total;
    private long deletions;
    private long deletedRows;
    private long recentDeletions;

    HandlerCounts(Session session) {
        this.session = session;
    }

    /** Only the difference that one statement makes to the result means anything. */
    @Override
    public OptionalLong changes() throws SQLException {
        List<Row> status = ask(QUERY);
        long rowsNow = sum(status, "Handler_");
        long statementsNow = sum(status, "Com_");
        long selectsNow = sum(status, "Com_select");
        long ran = statementsNow - statements;
        if (ran > 1 && ran > selectsNow - selects) {
            total += rowsNow - rows;
        }
        long deletionsNow = sum(status, "Com_delete") + sum(status, "Com_replace");
        long deletedRowsNow = sum(status, "Handler_delete");
        recentDeletions = deletedRowsNow > deletedRows ? deletionsNow - deletions : 0;
        deletions = deletionsNow;
        deletedRows = deletedRowsNow;
        rows = rowsNow;
        statements = statementsNow;
        selects = selectsNow;
        return OptionalLong.of(total);
    }

    @Override
    public boolean isExact() {
        return false;
    }

    /**
     * Since 9.6 MySQL carries out foreign keys' actions above InnoDB, where its counters see them. They miss those of a
     * trigger's own statements from its second run on.
     */
    @Override
    public boolean holdsCascades() throws SQLException {
        return !ask(CASCADES_ABOVE_INNODB).isEmpty();
    }

    /** The DELETE and REPLACE statements that ran between the last two totals, unless no row was deleted. */
    @Override
    public long recentDeletions() {
        return recentDeletions;
    }

    private List<Row> ask(SqlText query) throws SQLException {
        List<Row> found = new ArrayList<>();
        session.run(query, Rows.asText(cells -> found.add(new Row(cells))));
        return found;
    }

    private static long sum(List<Row> status, String prefix) {
        return status.stream()
                .filter(row -> row.text(0).startsWith(prefix))
                .mapToLong(row -> Long.parseLong(row.text(1)))
                .sum();
    }
}
