package dev.sluice.adapter.sql.catalog;

import static dev.sluice.application.port.out.Check.Severity.CRITICAL;
import static dev.sluice.application.port.out.Check.Severity.WARNING;

import dev.sluice.application.health.BlockingTree;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;

/** The checks that mean the same on several SQL engines. Each vendor adds what they need there, and its query. */
public final class CommonChecks {
    public static final int NEAR_END_PERCENT = 75;

    /** From here on a transaction counts as idle, and no longer as long. */
    private static final int IDLE_SECONDS = 60;

    private CommonChecks() {}

    public static Check.Builder blocking() {
        return Check.of("blocking", Topic.ACTIVITY)
                .by(BlockingTree.LONGEST_WAIT)
                .from(1, WARNING)
                .from(10, CRITICAL)
                .why("Others wait for this session's locks. Ending it rolls back its transaction and frees them.")
                .fix(
                        "It is no client of this database, or the server does not say which. Look at the sessions under activity.");
    }

    public static Check.Builder idleTransaction() {
        return Check.of("idle_transaction", Topic.ACTIVITY)
                .by("idle_seconds")
                .from(IDLE_SECONDS, WARNING)
                .why("It does nothing, yet keeps its locks and stops old row versions from being cleared.");
    }

    public static Check.Builder longTransaction() {
        return Check.of("long_transaction", Topic.ACTIVITY)
                .by("transaction_seconds")
                .from(300, WARNING)
                .why("While it runs, it keeps its locks and stops old row versions from being cleared.");
    }

    public static List<Value.Obj> notIdle(List<Value.Obj> sessions) {
        return sessions.stream()
                .filter(session -> Trees.number(session, "idle_seconds") < IDLE_SECONDS)
                .toList();
    }

    public static Check.Builder connections() {
        return Check.of("connections")
                .by("used_percent")
                .from(80, WARNING)
                .from(95, CRITICAL)
                .why("At the limit, new clients are turned away.")
                .fix("Shrink the applications' pools, put a pooler in front, or raise max_connections.");
    }

    public static Check.Builder keyNearEnd() {
        return Check.of("key_near_end")
                .by("used_percent")
                .from(NEAR_END_PERCENT, WARNING)
                .from(90, CRITICAL)
                .why("When its numbers run out, every insert fails. Widening a column rewrites the table.");
    }

    public static Check.Builder slowStatement() {
        return Check.of("slow_statement", Topic.SLOW)
                .by("mean_ms")
                .from(1_000, WARNING)
                .why("It is run again and again, and is slow on average.")
                .fix("Give it to a query tool with explain, for its plan.");
    }

    public static Check.Builder unusedIndex() {
        return Check.of("unused_index", Topic.INDEXES)
                .why("No read here has used it since counting began, and writes pay for it. A replica may use it.");
    }

    public static Check.Builder unindexedForeignKey() {
        return Check.of("unindexed_foreign_key", Topic.INDEXES)
                .why("Each delete from the parent table, and each join from it, reads this whole table.");
    }
}
