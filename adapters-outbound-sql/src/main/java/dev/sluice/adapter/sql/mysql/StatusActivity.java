package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.session.Activity;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** Two readings of SHOW SESSION STATUS. The counters that start with {@code Innodb_} are the whole server's. */
record StatusActivity(Map<String, Long> before, Map<String, Long> after) implements Activity {
    static final String QUERY = """
            SHOW SESSION STATUS WHERE Variable_name IN ('Handler_write', 'Handler_update', 'Handler_delete', 'Com_select',
                'Com_insert', 'Com_insert_select', 'Com_replace', 'Com_replace_select', 'Com_update', 'Com_update_multi',
                'Com_delete', 'Com_delete_multi', 'Innodb_rows_updated', 'Innodb_rows_deleted',
                'Innodb_buffer_pool_write_requests')""";

    /** A change writes at least to the row's page and to the undo log's. */
    private static final int PAGES_OF_CHANGE = 2;

    /** A row that a foreign key updates also leaves one place in the key's index, and takes another. */
    private static final int PAGES_OF_CASCADED_UPDATE = 4;

    /**
     * The rows that statements changed, if any ran inside another. MySQL's counters of rows take in its own temporary
     * tables, so they are used only when more statements ran than the one that was sent.
     */
    long nestedRows() {
        return rise("Com_") > 1 && changes() > 0 ? rise("Handler_") : 0;
    }

    @Override
    public boolean updatedRows() {
        return rise("Handler_update") > 0;
    }

    /** An upsert has no counter of its own, and shows only in the rows. */
    @Override
    public boolean codeUpdated(Sent sent) {
        return updatedRows()
                && changes() > sent.changes()
                && (rise("Com_update") > sent.updates() || rise("Handler_update") > sent.updatedRows());
    }

    @Override
    public boolean codeDeleted(Sent sent) {
        return rise("Handler_delete") > 0 && rise("Com_delete") + rise("Com_replace") > sent.deletions();
    }

    /** A counter that is missing or stands at zero is one that this server does not keep. */
    @Override
    public OptionalLong mostUncounted(Sent sent, long counted, LongSupplier indexEntries) {
        if (sum(after, "Innodb_rows_") > 0) {
            // Other sessions' inserts can be left out, since no foreign key inserts. Nor does one delete unless a
            // statement did.
            long deleted = rise("Handler_delete") > 0 ? rise("Innodb_rows_deleted") : 0;
            return OptionalLong.of(
                    Math.max(0, rise("Handler_write") + rise("Innodb_rows_updated") + deleted - counted));
        }
        if (sum(after, "Innodb_buffer_pool_write_requests") == 0) {
            return OptionalLong.empty();
        }
        // Newer MariaDBs count only the writes to pages.
        long spare = rise("Innodb_buffer_pool_write_requests") - PAGES_OF_CHANGE * counted - indexEntries.getAsLong();
        return OptionalLong.of(Math.max(0, spare) / (codeDeleted(sent) ? PAGES_OF_CHANGE : PAGES_OF_CASCADED_UPDATE));
    }

    private long changes() {
        return rise("Com_") - rise("Com_select");
    }

    private long rise(String prefix) {
        return sum(after, prefix) - sum(before, prefix);
    }

    private static long sum(Map<String, Long> counters, String prefix) {
        return counters.entrySet().stream()
                .filter(counter -> counter.getKey().startsWith(prefix))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
