package dev.sluice.adapter.document.search;

import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.document.search.SearchOperation;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One page of a search: how many hits to ask for, and the body that asks. */
final class SearchPage {
    static final Value.Obj MATCH_ALL = Trees.object("match_all", Trees.EMPTY);

    private final SearchOperation.Prepared search;
    private final HitPosition start;
    private final long left;
    private final int size;
    private final int reread;
    private final boolean first;

    SearchPage(
            SearchOperation.Prepared search,
            Approved request,
            @Nullable String position,
            Json json,
            DocumentSizes sizes,
            Sink sink) {
        this.search = search;
        this.first = position == null;
        this.start = HitPosition.of(search.body(), position, json);
        this.reread = sink.rereadLast(Math.min(start.given(), start.skip()));
        // The body's own size bounds all pages together, as LIMIT does.
        this.left = Math.max(0, count(search.body(), "size", Long.MAX_VALUE) - start.given());
        long wanted = sizes.fitting(search, Math.min(left, request.limit() + 1L), request.deadline());
        this.size = (int)
                (start.skip() < HitPosition.WINDOW ? Math.min(wanted, HitPosition.WINDOW - start.skip()) : wanted);
    }

    static long count(Value.Obj body, String key, long absent) {
        if (body.get(key) == null) {
            return absent;
        }
        String digits = Trees.text(body, key);
        if (digits == null || !digits.matches("[0-9]{1,15}")) {
            throw Code.BAD_ARGUMENT.refusal(key + " must be a whole number, 0 or more.");
        }
        return Long.parseLong(digits);
    }

    HitPosition start() {
        return start;
    }

    /** The hits at the start of the reply that earlier pages have given, and that need no second look. */
    long passed() {
        return start.after() == null ? 0 : start.skip() - reread;
    }

    /** The hits after those, which the sink checks against the end of the last page. */
    int reread() {
        return reread;
    }

    /** Whether a reply with this many new hits may have left some out. */
    boolean mayContinuePast(int hits, Value.Obj summary) {
        boolean allCounted = start.after() == null
                && "eq".equals(Trees.text(summary, "total", "relation"))
                && Long.toString(start.skip() + hits).equals(Trees.text(summary, "total", "value"));
        return hits == size && size < left && !allCounted;
    }

    /** Whether the caller asked for an order, and so has a use for each hit's sort values. */
    boolean isSorted() {
        return !Trees.items(search.body(), "sort").isEmpty();
    }

    /** Whether anything of use comes after the hits in the reply. */
    boolean hasSummaries() {
        return first && Stream.of("aggs", "aggregations", "suggest").anyMatch(this::has);
    }

    Value.Obj body(Deadline deadline) {
        Map<String, Value> body = new LinkedHashMap<>();
        search.body().fields().forEach(field -> body.put(field.name(), field.value()));
        body.remove("from");
        if (start.after() != null) {
            body.put("search_after", start.after());
        } else {
            body.put("from", Value.of(start.skip() - reread));
        }

        body.put("size", Value.of(passed() + reread + size));
        if (!isSorted()
                && left > 0
                && Stream.of("rescore", "collapse", "knn", "search_after").noneMatch(this::has)) {
            // Equal scores are common, and a deep page needs values that change.
            body.put("sort", Value.texts(has("query") ? List.of("_score", "_doc") : List.of("_doc")));
        }
        if (!first) {
            List.of("aggs", "aggregations", "suggest").forEach(body::remove);
        }
        if (!has("query") || left == 0) {
            // The count is either free or the point of the search.
            body.putIfAbsent("track_total_hits", Value.of(true));
        }
        // A little early, so that what the shards have found arrives in time.
        body.putIfAbsent("timeout", Value.of(Math.max(1, deadline.remainingMillis() * 9L / 10) + "ms"));
        keepToJudgedIndices(body);
        Fields fields = new Fields();
        body.forEach(fields::put);
        return fields.build();
    }

    /** An alias or a pattern may reach a new index by now. It stays in the path, since an alias may filter. */
    private void keepToJudgedIndices(Map<String, Value> body) {
        if (search.judged().isEmpty()) {
            return;
        }
        Value judged = Trees.object("terms", Trees.object("_index", Value.texts(search.judged())));
        Value knn = body.get("knn");
        if (knn != null) {
            body.put(
                    "knn",
                    new Value.Arr(Trees.items(knn).stream()
                            .map(one -> filtered(one, judged))
                            .toList()));
        }
        if (knn == null || has("query")) {
            Value must = Trees.object("must", body.getOrDefault("query", MATCH_ALL));
            body.put("query", Trees.object("bool", filtered(must, judged)));
        }
    }

    private static Value filtered(Value clause, Value filter) {
        List<Value> filters = new ArrayList<>(Trees.items(clause, "filter"));
        filters.add(filter);
        return Trees.with(clause, "filter", new Value.Arr(filters));
    }

    private boolean has(String key) {
        return search.body().get(key) != null;
    }
}
