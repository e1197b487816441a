package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.Activity;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.sql.dialect.Dialect;
import java.util.Collection;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Holds to the cap the cascades that views and stored code set off, where the session's running total leaves them out.
 * One serves one write or undo.
 */
public final class CascadeWatch {
    /**
     * What some statements do themselves.
     *
     * @param functions those that they call and that may change data
     */
    public record Reach(Collection<Access> accesses, Collection<String> functions) {}

    private final TableReader tables;
    private final Supplier<ViewTargets> views;
    private final long cap;

    /** The most rows that may have changed without being counted. */
    private long uncounted;

    public CascadeWatch(Vendor vendor, TableReader tables, Approved request, Dialect dialect) {
        this.tables = tables;
        this.views = () -> ViewTargets.on(vendor, tables, request, dialect);
        this.cap = request.maxAffected();
    }

    /** Whether the definitions that the account can read show a way to a foreign key. It reads no row. */
    public boolean foresees(Reach reach) {
        return new IndirectCascades(tables, views.get(), false).maySetOff(reach);
    }

    /** What counts the rows of a transaction with such cascades. It is refused if nothing can. */
    public LongSupplier requireCount() {
        return tables.transactionCount()
                .orElseThrow(() -> Code.STATEMENT_REFUSED.refusal(
                        "The write may set off a foreign key from rows that cannot be read beforehand, as those that a trigger or"
                                + " a view changes, and this account cannot count what the key takes along. So max_affected_rows could not"
                                + " hold. Write to the table itself and name the rows' keys, or have the account granted PROCESS where the"
                                + " server has that privilege."));
    }

    /** Whether statements that have just run may have set off a foreign key that was not foreseen. */
    public boolean suspects(Reach reach, Activity.Sent sent, Activity activity) {
        return ((activity.codeUpdated(sent) || activity.codeDeleted(sent))
                        && new IndirectCascades(tables, views.get(), true).maySetOff(reach))
                || (activity.updatedRows() && new IndirectCascades(tables, views.get(), true).mayRewriteKey(reach));
    }

    /**
     * Notes how many rows suspect statements can have changed, for an account that cannot count them. To refuse them all
     * would refuse every trigger that keeps a counter or a search table.
     *
     * @param counted the rows that were counted for them
     */
    public void bound(Activity.Sent sent, Activity activity, long counted) {
        long most =
                activity.mostUncounted(sent, counted, () -> indexEntries(sent)).orElse(cap);
        if (most > 0 && tables.catalog.anyKeyActs()) {
            uncounted += most;
        }
    }

    /** Refuses unless the cap has room for the uncounted rows beside all that were counted so far. */
    public void holdToCap(long counted) {
        if (uncounted > 0 && uncounted > cap - counted) {
            throw new CapInDoubt("A trigger or routine changed rows, and may have set off a foreign key. This account"
                    + " cannot count what the key took along, and the server's counters cannot show that at most " + cap
                    + " rows were affected. Nothing was changed. Have the account granted PROCESS. Those counters take in"
                    + " other sessions' work, so if the code sets off no key, fewer rows or a quieter moment may do.");
        }
    }

    public void report(Sink sink) {
        if (uncounted > 0) {
            sink.note("If a trigger or routine set off a foreign key, up to " + uncounted + " more changed, which is"
                    + " within max_affected_rows. An account with PROCESS can count them.");
        }
    }

    private long indexEntries(Activity.Sent sent) {
        return sent.wholeRows().entrySet().stream()
                .mapToLong(rows -> rows.getValue() * tables.catalog.secondaryIndexes(rows.getKey()))
                .sum();
    }
}
