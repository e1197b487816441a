package dev.sluice.adapter.document.search;

import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.document.search.SearchOperation;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one approved search, or explains it. */
final class SearchRead {
    /** What a hit says beside its document, and the key that each part takes in the answer. */
    private static final List<Map.Entry<String, String>> EXTRAS = List.of(
            Map.entry("_version", "_version"),
            Map.entry("_seq_no", "_seq_no"),
            Map.entry("_primary_term", "_primary_term"),
            Map.entry("matched_queries", "_matched_queries"),
            Map.entry("fields", SearchOperation.FETCHED),
            Map.entry("highlight", SearchOperation.HIGHLIGHTS),
            Map.entry("inner_hits", SearchOperation.INNER_HITS),
            Map.entry("_explanation", "_explanation"));

    /** A stored field may have one of these names, and must not pass for the server's word. */
    private static final Set<String> OWN_KEYS = Stream.concat(
                    Stream.of("_score", "_sort"), EXTRAS.stream().map(Map.Entry::getValue))
            .collect(Collectors.toUnmodifiableSet());

    private final SearchClient http;
    private final Json json;
    private final ConnectionSpec connection;
    private final Approved request;
    private final Sink sink;
    private final SearchOperation operation;
    private final SearchOperation.Prepared search;

    SearchRead(SearchClient http, Json json, Approved request, Sink sink) {
        this.http = http;
        this.json = json;
        this.connection = request.connection();
        this.request = request;
        this.sink = sink;
        this.operation = request.operation(SearchOperation.class);
        this.search = operation.prepare(connection.masking(), request.facts());
    }

    void run(DocumentSizes sizes) {
        Optional<TableName> unknown = operation.unknown(request.facts());
        if (unknown.isPresent()) {
            throw SearchErrors.unknownIndex(unknown.get().name());
        }
        search.notes().forEach(sink::note);
        if (operation.explain()) {
            explain();
            return;
        }
        if (request.exports()) {
            export(new SearchPage(search, request, null, json, sizes, sink));
            return;
        }
        BucketPages buckets = new BucketPages(search.body(), sink);
        BucketPosition resumed =
                BucketPosition.of(request.position(), search.body()).orElse(null);
        if (resumed != null) {
            var histogram = new SearchOperation.Prepared(
                    search.indices(), search.judged(), buckets.bodyFor(resumed), List.of());
            SearchReply reply = send(new SearchPage(histogram, request, null, json, sizes, sink), resumed.after());
            summarize(reply.summary());
            buckets.list(resumed, Objects.requireNonNullElse(reply.summary().get("aggregations"), Trees.EMPTY));
            return;
        }
        SearchPage page = new SearchPage(search, request, request.position(), json, sizes, sink);
        SearchReply reply = send(page, "");
        if (reply.hitCount() > 0) {
            sizes.seen(search, reply.bytesPerHit());
        }
        summarize(reply.summary());
        Value aggregations = Objects.requireNonNullElse(reply.summary().get("aggregations"), Trees.EMPTY);
        BucketPosition paged = aggregations.equals(Trees.EMPTY)
                ? null
                : buckets.putWhatFits(aggregations).orElse(null);
        Optional.ofNullable(reply.summary().get("suggest")).ifPresent(value -> sink.put("suggest", value));
        if (paged == null) {
            list(reply, page);
        } else if (isCrowded()) {
            sink.resumeAt(paged.encode());
        } else {
            buckets.list(paged, aggregations);
        }
    }

    private boolean isCrowded() {
        return sink.room() < connection.limits().maxChars() / 4;
    }

    private SearchReply send(SearchPage page, String bucketsAfter) {

        SearchClient.Call call = new SearchClient.Call("POST", searchPath(), page.body(request.deadline()));
        int maxChars = connection.limits().maxChars();
        return http.send(
                call, request.deadline(), sent -> new SearchReply(sent.successfulBody(), page, bucketsAfter, maxChars));
    }

    /** A search that wants no documents has its total and aggregations as the one record. */
    private void export(SearchPage page) {
        long most = SearchPage.count(search.body(), "size", Long.MAX_VALUE);
        if (most > 0) {
            sink.beginList(SearchOperation.DOCUMENTS);
        }
        AllHits hits = new AllHits(
                http,
                request.deadline(),
                most,
                this::summarizeWhole,
                hit -> sink.add(document(key -> Trees.at(hit, key), page.isSorted() ? Trees.at(hit, "sort") : null)));
        if (!hits.read(searchPath(), page.body(request.deadline()))) {
            sink.incomplete(
                    "More documents may match. With search_after, collapse, rescore or knn, the server gives one batch only.");
        }
    }

    private void summarizeWhole(Value.Obj summary) {
        summarize(summary);
        for (String key : List.of("aggregations", "suggest")) {
            Optional.ofNullable(summary.get(key)).ifPresent(value -> sink.put(key, value));
        }
    }

    /** {@code rewrite} stays off, since it would run part of the query and print terms from the index. */
    private void explain() {
        Value body =
                Trees.object("query", Objects.requireNonNullElse(search.body().get("query"), SearchPage.MATCH_ALL));
        Value reply = http.fetch(
                new SearchClient.Call("POST", path("_validate/query?explain=true"), body), request.deadline());
        if (!"true".equals(Trees.text(reply, "valid"))) {
            String reason = Stream.concat(Stream.of(reply), Trees.items(reply, "explanations").stream())
                    .flatMap(part -> Trees.texts(part, "error").stream())
                    .findFirst()
                    .orElse("The server gives no reason");
            throw Code.DATABASE_ERROR.refusal("The query is not valid: " + reason);
        }
        sink.note("This is the Lucene query for each index. The engine has no plan for sorting or aggregations.");
        sink.beginList("plan");
        sink.rereadAll(request.offset());
        for (Value index : Trees.items(reply, "explanations")) {
            Fields plan =
                    new Fields().put("index", Trees.at(index, "index")).put("query", Trees.at(index, "explanation"));
            if (!sink.add(plan.build())) {
                return;
            }
        }
    }

    private void summarize(Value.Obj summary) {
        if (summary.get("_shards") == null) {
            throw SearchErrors.notTheServer();
        }
        if ("true".equals(Trees.text(summary, "timed_out"))
                || Trees.items(summary, "_shards", "failures").stream()
                        .anyMatch(failure -> SearchErrors.isTimeout(Trees.at(failure, "reason")))) {
            sink.incomplete("The search timed out on the server, so documents, total and aggregations cover only part"
                    + " of the data. Narrow it.");
        }
        if ("true".equals(Trees.text(summary, "terminated_early"))
                && search.body().get("terminate_after") != null) {
            sink.incomplete("terminate_after stopped the search, so its results cover only part of the data.");
        }
        reportShards(Trees.at(summary, "_shards"));
        Value total = Trees.at(summary, "total", "value");
        if (total != null && "gte".equals(Trees.text(summary, "total", "relation"))) {
            sink.put("total", Trees.object("at_least", total));
            sink.note("total is a lower bound. For the exact count, add \"track_total_hits\": true.");
        } else if (total != null) {
            sink.put("total", total);
        }
    }

    /** A failure's reason may quote a stored value or a host, and a note is not masked, so only its type is told. */
    private void reportShards(@Nullable Value shards) {
        String total = Trees.text(shards, "total");
        String successful = Trees.text(shards, "successful");
        if (Objects.equals(total, successful) && Trees.items(shards, "failures").isEmpty()) {
            return;
        }
        String failures = Trees.items(shards, "failures").stream()
                .map(failure -> " " + Trees.text(failure, "index") + ": " + Trees.text(failure, "reason", "type") + ".")
                .distinct()
                .limit(3)
                .collect(Collectors.joining());
        sink.incomplete(
                "Only " + successful + " of " + total + " shards answered, so the results cover only part of the data."
                        + failures + " Search a failed index alone to see why.");
    }

    private void list(SearchReply reply, SearchPage page) {
        sink.beginList(SearchOperation.DOCUMENTS);
        // Any new document changes the others' scores, and two indices may share an _id.
        sink.identifyBy(hit -> new Value.Arr(List.of(
                Value.texts(Stream.concat(Trees.texts(hit, "_index").stream(), Trees.texts(hit, "_id").stream())
                        .toList()))));
        List<Value> sorts = new ArrayList<>();
        int taken = 0;
        // Later pages have no aggregations, so documents that would be squeezed in beside them start there.
        boolean crowded = page.hasSummaries() && isCrowded();
        for (; !crowded && taken < reply.hitCount(); taken++) {
            Value sort = Objects.requireNonNullElse(reply.part(taken, "sort"), Value.NULL);
            // A cursor may hold these, and a keyword can be JSON with a masked key.
            sorts.add(sink.mask(sort).equals(sort) ? sort : Value.NULL);
            int hit = taken;
            if (!sink.add(document(key -> reply.part(hit, key), page.isSorted() ? sort : null))) {
                break;
            }
        }
        int shown = Math.max(0, taken - page.reread());
        if (taken < reply.hitCount() || reply.leftHits() || page.mayContinuePast(shown, reply.summary())) {
            HitPosition next = page.start().past(page.reread(), shown, sorts);
            if (next.skip() < HitPosition.WINDOW || page.start().skip() >= HitPosition.WINDOW) {
                sink.resumeAt(next.encode(json));
            } else {
                sink.incomplete(
                        "Paging ends here: the server counts off at most " + HitPosition.WINDOW + " hits that no sort"
                                + " value tells apart. End sort with a unique field, without rescore, collapse or knn.");
            }
        }
    }

    /** The stored fields lie at the top, so that each is a cell of its own and has the path that the mapping gives it. */
    private Value document(Function<String, @Nullable Value> hit, @Nullable Value sort) {
        Fields document = new Fields().put("_id", hit.apply("_id"));
        Value index = hit.apply("_index");
        if (!search.indices().equals(Trees.text(index))) {
            document.put("_index", index);
        }
        Value score = hit.apply("_score");
        document.put("_score", score instanceof Value.Null ? null : score);
        for (Value.Field field : Trees.fields(hit.apply("_source"))) {
            document.put(OWN_KEYS.contains(field.name()) ? "_" + field.name() : field.name(), field.value());
        }
        for (Map.Entry<String, String> extra : EXTRAS) {
            document.put(extra.getValue(), hit.apply(extra.getKey()));
        }
        return document.put("_sort", sort).build();
    }

    /** A fixed preference keeps every page on the same replicas, which order ties differently. */
    private String searchPath() {
        return path("_search?preference=sluice");
    }

    private String path(String endpoint) {
        return HttpRoutes.path(search.indices(), "/" + endpoint);
    }
}
