package dev.sluice.application.pipeline;

import dev.sluice.application.port.Deadline;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Facts;
import dev.sluice.domain.guard.Operation;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An operation that has passed every check. Only the pipeline can make one, and a store runs nothing else. */
public final class Approved {
    private final Operation operation;
    private final Facts facts;
    private final Scope scope;
    private final Deadline deadline;

    /**
     * Where and how far an operation may go.
     *
     * @param approvedRows the count that a person was shown, if one was
     */
    record Scope(
            @Nullable String schema,
            int limit,
            @Nullable String position,
            boolean dryRun,
            long maxAffectedRows,
            OptionalLong approvedRows) {}

    Approved(Operation operation, Facts facts, Scope scope, Deadline deadline) {
        this.operation = operation;
        this.facts = facts;
        this.scope = scope;
        this.deadline = deadline;
    }

    /** The operation, as the type that this engine's guard makes. */
    public <T extends Operation> T operation(Class<T> type) {
        return type.cast(operation);
    }

    /** The catalog facts that the operation was judged on. */
    public Facts facts() {
        return facts;
    }

    /** The call's schema, else the connection's first; null for the database's default. */
    public @Nullable String schema() {
        return scope.schema();
    }

    /** The most items that the sink will take. Offering one more is how it learns that more exist. */
    public int limit() {
        return scope.limit();
    }

    /** What the store passed to {@link Sink#resumeAt} for the previous page. A caller can forge it. */
    public @Nullable String position() {
        return scope.position();
    }

    /** The items to skip, for a store that does not use {@link Sink#resumeAt}. */
    public long offset() {
        return Cursors.offset(scope.position());
    }

    public Deadline deadline() {
        return deadline;
    }

    public boolean dryRun() {
        return scope.dryRun();
    }

    public long maxAffected() {
        return Math.min(scope.maxAffectedRows(), scope.approvedRows().orElse(Long.MAX_VALUE));
    }

    /** Call this while the write can still be undone, or before it starts. */
    public void checkAffected(long rows) {
        if (rows <= maxAffected()) {
            return;
        }
        String advice = rows > scope.maxAffectedRows()
                ? "Narrow it, or work in batches."
                : "The data has changed since the person approved. Repeat the call to ask them again.";
        throw Code.TOO_MANY_AFFECTED.refusal("The write would affect " + rows + " rows, and at most " + maxAffected()
                + " may be affected. Nothing was changed. " + advice);
    }
}
