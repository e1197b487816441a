package dev.sluice.domain.guard;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A judged request. A store runs exactly this, and never reads the caller's text again. */
public interface Operation {
    RequiredAccess needs();

    /** The same, less what the catalog rules out: {@code UPDATE a, b SET x = 1} changes only the table that has x. */
    default RequiredAccess needs(CatalogFacts facts) {
        return needs();
    }

    /** The catalog facts that {@link #maskPlan} needs. Rules ask for their own. */
    default Set<TableName> factsWanted(Masking masking) {
        return Set.of();
    }

    /**
     * The functions that only the catalog can vouch for; mostly none.
     *
     * @param mayWrite false where the engine's read-only mode will hold them
     */
    default Set<CalledFunction> calledFunctions(boolean mayWrite) {
        return Set.of();
    }

    /**
     * Says where masked values will be in the result.
     *
     * @throws Refusal if a masked value could leave the server or steer what does
     */
    MaskPlan maskPlan(Masking masking, CatalogFacts facts);

    /** Whether a refusal by {@link #maskPlan} might be lifted by knowing its tables' keys, as one of DISTINCT may. */
    default boolean comparesRows() {
        return false;
    }

    /** The session that it stops, if it does that. */
    default Optional<SessionEnd> sessionEnd() {
        return Optional.empty();
    }

    /** For telling whether a page starts where the last one ended. */
    default RowOrder rowOrder() {
        return RowOrder.UNKNOWN;
    }

    /** The decoded strings that a write would store or match on, less the request's parameters. */
    default List<String> literals() {
        return List.of();
    }

    /**
     * The operation whose plan masks a sample of the rows that this write touches in a table. The plan gets each row as
     * an object, under the key {@code before} or {@code after}.
     */
    default Operation sampling(TableName table) {
        return this;
    }
}
