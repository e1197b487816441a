package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.application.port.out.Confirmable;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.FunctionHazard;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one connection's catalog told earlier reads, which saves a later read those round trips. It is only a guess: it
 * never refuses a call, and the store has the server confirm it before the statement runs. Fresh facts are confirmed too,
 * since a read may wait behind a migration that changes its table.
 */
final class KeptFacts {
    private static final int MOST_ANSWERS = 256;

    private final Map<Question, Confirmable<?>> kept = new ConcurrentHashMap<>();

    private record Question(@Nullable String schema, Record about) {}

    private record Tables(Set<TableName> names) {}

    private record Functions(Set<CalledFunction> called) {}

    /** Runs the stages from the guard on, and again on fresh facts for as long as those keep changing. */
    static <T> T orFresh(Call call, Supplier<T> stages) {
        while (true) {
            try {
                return stages.get();
            } catch (FactsOutdated _) {
                call.rejected = Set.copyOf(call.unconfirmed);
                call.onKeptFacts = false;
                call.unconfirmed.clear();
                call.found.clear();
            }
        }
    }

    /** If the catalog repeats what was rejected, nothing changed: this server or account cannot run the check. */
    static List<CatalogReply> toConfirm(Call call) {
        return call.unconfirmed.equals(call.rejected) ? List.of() : List.copyOf(call.unconfirmed);
    }

    /** Runs the stages that judge by facts. What a table once was is no reason to refuse, and must not show in one. */
    static <T> T refusingOnlyOnFresh(Call call, Supplier<T> stages) {
        try {
            return stages.get();
        } catch (Refusal refusal) {
            throw call.onKeptFacts ? new FactsOutdated() : refusal;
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
        if (call.request().tool().writes()) {
            return call.withCatalog(asking);
        }
        call.deadline().check();
        Map<Question, Confirmable<?>> kept = call.database().keptFacts.kept;
        Question question = new Question(call.schema(), about);
        Confirmable<?> earlier = mayGuess(call) ? kept.get(question) : null;
        if (earlier != null) {
            call.call().onKeptFacts = true;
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
        call.call().unconfirmed.addAll(fresh.replies());
        return fresh.answer();
    }

    /** Only a plain read does nothing before its statement. A plan comes with advice, and an export opens a file. */
    private static boolean mayGuess(Stage.Judged call) {
        return call.call().rejected.isEmpty()
                && !call.operation().needs().writes()
                && !call.request().reading().explain()
                && call.request().reading().export() == null;
    }
}
