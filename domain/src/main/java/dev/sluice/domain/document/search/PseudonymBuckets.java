package dev.sluice.domain.document.search;

import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A body's {@code terms} and {@code cardinality} aggregations of pseudonymized fields, and their keys in the reply. */
final class PseudonymBuckets {
    /** Not {@code missing}, which adds a guess, nor {@code include} and {@code order}, which look at the keys. */
    private static final Set<String> OPTIONS =
            Set.of("field", "size", "shard_size", "min_doc_count", "precision_threshold");

    /** A pipeline aggregation can sort by a key or repeat it, and {@code meta} comes back in any shape, a bucket's too. */
    private static final Set<String> SPOILERS = Set.of("buckets_path", "bucket_sort", "meta");

    private final Set<Value> allowed = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> names = new HashSet<>();

    PseudonymBuckets(FieldLeeway fields, Value body) {
        List<Value.Field> all = fields.hasPseudonyms() ? aggregationsIn(body) : List.of();
        if (all.stream().flatMap(each -> Value.andParts(each.value())).anyMatch(PseudonymBuckets::spoils)) {
            return;
        }
        Set<String> seen = new HashSet<>();
        Set<String> repeated = new HashSet<>();
        all.stream().map(Value.Field::name).filter(name -> !seen.add(name)).forEach(repeated::add);
        for (Value.Field aggregation : all) {
            for (Value.Field type : Trees.fields(aggregation.value())) {
                // Buckets are found in the reply by their aggregation's name.
                boolean grouped = type.name().equals("terms") && !repeated.contains(aggregation.name());
                if ((grouped || type.name().equals("cardinality")) && isPlain(type.value(), fields)) {
                    allowed.add(type.value());
                    if (grouped) {
                        names.add(aggregation.name());
                    }
                }
            }
        }
    }

    /** Whether this very part of the body is the options of one. */
    boolean allows(Value options) {
        return allowed.contains(options);
    }

    Set<String> names() {
        return names;
    }

    /** The reply's aggregations, with each of those buckets' keys changed. */
    Value withKeys(Value reply, UnaryOperator<Value> change) {
        if (reply instanceof Value.Arr array) {
            return array.map(item -> withKeys(item, change));
        }
        return reply instanceof Value.Obj object
                ? object.map(field ->
                        withKeys(names.contains(field.name()) ? ownKeys(field.value(), change) : field.value(), change))
                : reply;
    }

    private static Value ownKeys(Value result, UnaryOperator<Value> change) {
        return Trees.at(result, "buckets") instanceof Value.Arr buckets
                ? Trees.with(result, "buckets", buckets.map(bucket -> ownKey(bucket, change)))
                : result;
    }

    private static Value ownKey(Value bucket, UnaryOperator<Value> change) {
        Set<String> keys = Set.of("key", "key_as_string");
        return bucket instanceof Value.Obj object
                ? object.map(field -> keys.contains(field.name()) ? change.apply(field.value()) : field.value())
                : bucket;
    }

    private static List<Value.Field> aggregationsIn(Value holder) {
        List<Value.Field> all = new ArrayList<>();
        Stream.of("aggs", "aggregations")
                .flatMap(key -> Trees.fields(Trees.at(holder, key)).stream())
                .forEach(aggregation -> {
                    all.add(aggregation);
                    all.addAll(aggregationsIn(aggregation.value()));
                });
        return all;
    }

    private static boolean spoils(Value part) {
        return Trees.fields(part).stream().anyMatch(field -> SPOILERS.contains(field.name()));
    }

    private static boolean isPlain(Value options, FieldLeeway fields) {
        return Trees.at(options, "field") instanceof Value.Text(String name)
                && Trees.fields(options).stream()
                        .allMatch(option -> OPTIONS.contains(option.name())
                                && (option.value() instanceof Value.Num
                                        || option.value().equals(Value.of(name))))
                && Trees.fields(options).stream()
                                .map(Value.Field::name)
                                .distinct()
                                .count()
                        == Trees.fields(options).size()
                && fields.groupsAsPseudonyms(name);
    }
}
