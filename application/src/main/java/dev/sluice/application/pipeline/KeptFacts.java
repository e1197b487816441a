package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Confirmable;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.FunctionHazard;
import dev.sluice.domain.name.TableName;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one connection's catalog told earlier reads, which saves a later read those round trips. It is only a guess: it
 * never refuses a call, and the store has the server confirm it before the statement runs.
 */
final class KeptFacts {
    private static final int MOST_ANSWERS = 256;

    private final Map<Question, Confirmable<?>> kept = new ConcurrentHashMap<>();

    private record Question(@Nullable String schema, Record about) {}

    private record Tables(Set<TableName> names) {}

    private record Functions(Set<CalledFunction> called) {}

    /** Runs the stages from the guard on, and once more on fresh facts if the guess was wrong. */
    static <T> T orFresh(Call call, Supplier<T> stages) {
        try {
            return stages.get();
        } catch (FactsOutdated _) {
            call.wantsFreshFacts = true;
            call.unconfirmed.clear();
            call.found.clear();
            return stages.get();
        }
    }

    /** Runs the stages that judge by facts. What a table once was is no reason to refuse, and must not show in one. */
    static <T> T refusingOnlyOnFresh(Call call, Supplier<T> stages) {
        try {
            return stages.get();
        } catch (Refusal refusal) {
            throw call.unconfirmed.isEmpty() ? refusal : new FactsOutdated();
        }
    }

    static CatalogFacts facts(Stage.Judged call, Set<TableName> names) {
        return ask(call, new Tables(names), catalog -> catalog.facts(names));
    }

    static Map<CalledFunction, FunctionHazard> hazards(Stage.Judged call, Set<CalledFunction> called) {
        return ask(call, new Functions(called), catalog -> catalog.hazards(called));
    }

    @SuppressWarnings("unchecked") // Each kind of question has one type of answer.
    private static <T> T ask(Stage.Judged call, Record about, Function<Catalog, T> asking) {
        if (!isPlainRead(call)) {
            return call.withCatalog(asking);
        }
        call.deadline().check();
        Map<Question, Confirmable<?>> kept = call.database().keptFacts.kept;
        Question question = new Question(call.schema(), about);
        Confirmable<?> earlier = call.call().wantsFreshFacts ? null : kept.get(question);
        if (earlier != null) {
            call.call().unconfirmed.addAll(earlier.replies());
            return (T) earlier.answer();
        }
        kept.remove(question);
        Confirmable<T> fresh = call.database()
                .read(store -> store.askToKeep(call.connection(), call.schema(), call.deadline(), asking));
        if (!fresh.replies().isEmpty()) {
            if (kept.size() >= MOST_ANSWERS) {
                kept.clear();
            }
            kept.put(question, fresh);
        }
        return fresh.answer();
    }

    /** Only a plain read does nothing before its statement. A plan comes with advice, and an export opens a file. */
    private static boolean isPlainRead(Stage.Judged call) {
        return !call.request().tool().writes()
                && !call.operation().needs().writes()
                && !call.request().reading().explain()
                && call.request().reading().export() == null;
    }
}
