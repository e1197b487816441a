package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.application.port.out.KeptReplies;
import dev.sluice.domain.failure.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one connection's catalog told earlier reads, which saves a later read those round trips. It is only a guess: it
 * never refuses a call, and the store has the server confirm it before the statement runs.
 */
final class KeptFacts {
    private static final int MOST_REPLIES = 256;
    private static final int MOST_ROWS = 1_000;

    private final Map<Question, CatalogReply> kept = new ConcurrentHashMap<>();

    private record Question(@Nullable String schema, String query, List<String> params) {}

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

    /** Asks for facts or hazards. Nothing else may be asked here, since stored values are never kept. */
    static <T> T ask(Stage.Judged call, Function<Catalog, T> question) {
        if (!isPlainRead(call)) {
            return call.withCatalog(question);
        }
        call.deadline().check();
        KeptReplies replies = call.database().keptFacts.repliesFor(call.call(), call.schema());
        return call.database()
                .read(store ->
                        store.withKeptFacts(call.connection(), call.schema(), call.deadline(), replies, question));
    }

    private KeptReplies repliesFor(Call call, @Nullable String schema) {
        return new KeptReplies() {
            @Override
            public Optional<CatalogReply> recall(String query, List<String> params) {
                Question question = new Question(schema, query, params);
                if (call.wantsFreshFacts) {
                    kept.remove(question);
                    return Optional.empty();
                }
                Optional<CatalogReply> reply = Optional.ofNullable(kept.get(question));
                reply.ifPresent(call.unconfirmed::add);
                return reply;
            }

            @Override
            public void keep(CatalogReply fresh) {
                if (kept.size() >= MOST_REPLIES) {
                    kept.clear();
                }
                if (fresh.rows().size() <= MOST_ROWS) {
                    kept.put(new Question(schema, fresh.query(), fresh.params()), fresh);
                }
            }
        };
    }

    /** Only a plain read does nothing before its statement. A plan comes with advice, and an export opens a file. */
    private static boolean isPlainRead(Stage.Judged call) {
        return !call.request().tool().writes()
                && !call.operation().needs().writes()
                && !call.request().reading().explain()
                && call.request().reading().export() == null;
    }
}
