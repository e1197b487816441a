package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.domain.sql.SqlText;
import java.util.List;

/**
 * A running total of the rows that statements changed when they ran others inside them, as a trigger or a function does.
 * MySQL's counters of rows take in its own temporary tables, so they are used only when the counters of statements show
 * more than the one that was sent.
 */
final class HandlerCounts {
    static final SqlText QUERY = SqlText.of("""
            SHOW SESSION STATUS WHERE Variable_name IN ('Handler_write', 'Handler_update', 'Handler_delete', 'Com_select',
                'Com_insert', 'Com_insert_select', 'Com_replace', 'Com_replace_select', 'Com_update', 'Com_update_multi',
                'Com_delete', 'Com_delete_multi')""");

    private long rows;
    private long statements;
    private long selects;
    private long total;
    private long deletions;
    private long deletedRows;
    private long recentDeletions;

    /** Takes the rows of {@link #QUERY}. Only the difference that one statement makes to the result means anything. */
    long update(List<Row> status) {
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
        return total;
    }

    /** The DELETE and REPLACE statements that ran between the last two updates, unless no row was deleted. */
    long recentDeletions() {
        return recentDeletions;
    }

    private static long sum(List<Row> status, String prefix) {
        return status.stream()
                .filter(row -> row.text(0).startsWith(prefix))
                .mapToLong(row -> Long.parseLong(row.text(1)))
                .sum();
    }
}
