package dev.sluice.adapter.document.search;

import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.document.search.Mapping;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Lists the distinct keys in one field of an index: by its terms where it has whole ones, or else from the documents. */
record KeyTerms(SearchClient http, Deadline deadline, KeyLook look, Mapping mapping) {
    /** The most that one search returns by default. */
    private static final int MOST_DOCUMENTS = 10_000;

    List<String> list() {
        String path = look.column();
        List<String> keys = mapping.fields().stream()
                .filter(field -> field.type().equals("keyword"))
                .filter(field -> field.path().equals(path) || (path.equals(field.sameAs()) && !field.isAlias()))
                .findFirst()
                .map(field -> terms(field.path()))
                .orElseGet(this::stored);
        return keys.stream().map(key -> KeyLook.sibling(path, key)).toList();
    }

    private List<String> terms(String field) {
        Value terms = Trees.object(
                "terms",
                new Fields()
                        .put("field", field)
                        .put("size", Value.of(look.kind().mostRows()))
                        .build());
        Optional<String> nested = mapping.fields().stream()
                .filter(outer -> outer.type().equals("nested") && field.startsWith(outer.path() + "."))
                .map(Mapping.Field::path)
                .max(Comparator.comparingInt(String::length));
        Value aggregation = nested.isEmpty()
                ? terms
                : Trees.with(
                        Trees.object("nested", Trees.object("path", Value.of(nested.get()))),
                        "aggs",
                        Trees.object("k", terms));
        Value found = Trees.at(search(0, "aggs", Trees.object("k", aggregation)), "aggregations", "k");
        return Trees.items(nested.isEmpty() ? found : Trees.at(found, "k"), "buckets").stream()
                .flatMap(bucket -> Trees.texts(bucket, "key").stream())
                .toList();
    }

    private List<String> stored() {
        List<Value> hits = Trees.items(search(MOST_DOCUMENTS, "_source", Value.of(look.column())), "hits", "hits");
        if (hits.size() == MOST_DOCUMENTS) {
            throw Code.TOO_LARGE.refusal("The index has too many documents to list the keys of a text field.");
        }
        return hits.stream()
                .flatMap(hit -> Trees.items(hit, "_source").stream())
                .flatMap(Value::andParts)
                .flatMap(part -> part instanceof Value.Text ? Trees.texts(part).stream() : List.<String>of().stream())
                .distinct()
                .toList();
    }

    private Value search(int size, String key, Value value) {
        String path = HttpRoutes.path(look.table().name(), "/_search?allow_partial_search_results=false");
        return http.fetch(
                new SearchClient.Call("POST", path, Trees.with(Trees.object("size", Value.of(size)), key, value)),
                deadline);
    }
}
