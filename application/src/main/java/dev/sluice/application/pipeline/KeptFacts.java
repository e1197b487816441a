package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.application.port.out.StampedFacts;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The facts of one connection's earlier reads, which save a later read its round trip to the catalog. They are a guess:
 * they never refuse a call, and the store confirms them in the read's own transaction before it runs.
 */
final class KeptFacts {
    private static final int MOST = 128;

    private final Map<Question, StampedFacts> kept = new ConcurrentHashMap<>();

    private record Question(@Nullable String schema, Set<TableName> names) {}

    /** Runs the stages from the guard on, and once more on fresh facts if the guess was wrong. */
    static <T> T orFresh(Call call, Supplier<T> stages) {
        try {
            return stages.get();
        } catch (FactsOutdated _) {
            call.wantsFreshFacts = true;
            return stages.get();
        }
    }

    Optional<StampedFacts> guess(Stage.Judged call, Set<TableName> names) {
        return serves(call) && !call.call().wantsFreshFacts
                ? Optional.ofNullable(kept.get(new Question(call.schema(), names)))
                : Optional.empty();
    }

    /** Asks the catalog, and keeps the answer if the store can confirm it. */
    CatalogFacts fetch(Stage.Judged call, Set<TableName> names) {
        if (names.isEmpty() || !serves(call)) {
            return RuleCheck.lookUp(call, names);
        }
        Question question = new Question(call.schema(), Set.copyOf(names));
        kept.remove(question);
        call.deadline().check();
        StampedFacts fresh = call.database()
                .read(store -> store.stampedFacts(call.connection(), call.schema(), call.deadline(), names));
        if (!fresh.stamps().isEmpty()) {
            if (kept.size() >= MOST) {
                kept.clear();
            }
            kept.put(question, fresh);
        }
        return fresh.facts();
    }

    /** Only a plain read does nothing before its statement. A plan comes with advice, and an export opens a file. */
    private static boolean serves(Stage.Judged call) {
        return !call.request().tool().writes()
                && !call.operation().needs().writes()
                && !call.request().explain()
                && call.request().export() == null;
    }
}
