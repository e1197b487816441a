package dev.sluice.adapter.sql.session;

import dev.sluice.domain.name.TableName;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** What a server's counters say of some statements, and of the stored code that they ran. */
public interface Activity {
    /**
     * What Sluice sent itself, so that the rest was stored code's.
     *
     * @param changes how many INSERTs, UPDATEs and the like
     * @param updates how many of those were UPDATEs
     * @param deletions how many of those were of a kind that deletes
     * @param updatedRows the rows that the UPDATEs matched
     * @param wholeRows by table, rows that they are known to have inserted or deleted
     */
    record Sent(long changes, long updates, long deletions, long updatedRows, Map<TableName, Long> wholeRows) {}

    boolean updatedRows();

    /** Whether a statement in stored code may have updated a row. */
    boolean codeUpdated(Sent sent);

    /** Whether a statement in stored code may have deleted a row. */
    boolean codeDeleted(Sent sent);

    /**
     * The most rows that stored code's cascades can have changed besides those that were counted. Other sessions' work
     * raises it. Empty if the server keeps no counter that bounds them.
     *
     * @param indexEntries how many entries the sent statements are known to have changed in secondary indexes
     */
    OptionalLong mostUncounted(Sent sent, long counted, LongSupplier indexEntries);
}
