package dev.sluice.domain.document.mongo;

import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.advice.TableSearch.Use;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds how a query searches its collection, and those that it joins. */
public final class CollectionSearches {
    private static final Set<String> RANGES = Set.of("$gt", "$gte", "$lt", "$lte");

    private CollectionSearches() {}

    /**
     * The collection's own search comes first.
     *
     * @param query a caller's query, or a command as the profiler keeps it
     */
    public static List<TableSearch> in(TableName collection, Value query) {
        // Only an index with the same collation would serve it, and create_index takes none.
        if (Trees.at(query, "collation") != null) {
            return List.of();
        }
        TableSearch own = new TableSearch(collection, collection.name());
        List<TableSearch> searches = new ArrayList<>(List.of(own));
        Stream.of("filter", "query", "q").forEach(key -> filter(Trees.at(query, key), own, false));
        sort(Trees.at(query, "sort"), own);
        // No index serves what follows a stage that has changed the documents.
        boolean leading = true;
        for (Value stage : Trees.items(query, "pipeline")) {
            leading &= Trees.at(stage, "$match") != null || Trees.at(stage, "$sort") != null;
            if (leading) {
                filter(Trees.at(stage, "$match"), own, false);
                sort(Trees.at(stage, "$sort"), own);
            }
            String from = Trees.text(stage, "$lookup", "from");
            String field = Trees.text(stage, "$lookup", "foreignField");
            if (from != null && field != null) {
                searches.add(new TableSearch(new TableName(collection.schema(), from), from));
                searches.getLast().add(Use.JOINED, IndexKey.of(field));
            }
        }
        return searches;
    }

    private static void filter(@Nullable Value filter, TableSearch search, boolean alternative) {
        for (Value.Field clause : Trees.fields(filter)) {
            if (clause.name().equals("$and") || clause.name().equals("$or")) {
                Trees.items(clause.value())
                        .forEach(branch -> filter(
                                branch, search, alternative || clause.name().equals("$or")));
            } else if (!clause.name().startsWith("$")) {
                useOf(clause.value())
                        .ifPresent(use -> search.add(alternative ? Use.ALTERNATIVE : use, IndexKey.of(clause.name())));
            }
        }
    }

    private static Optional<Use> useOf(Value condition) {
        String pattern = Trees.at(condition, "$regularExpression") == null
                ? Trees.text(condition, "$regex")
                : Trees.text(condition, "$regularExpression", "pattern");
        if (pattern != null) {
            boolean caseless = Stream.of(
                            Trees.text(condition, "$options"), Trees.text(condition, "$regularExpression", "options"))
                    .anyMatch(options -> options != null && options.contains("i"));
            return Optional.of(Use.RANGE).filter(_ -> pattern.startsWith("^") && !caseless);
        }
        if (MongoTrees.operatorOf(condition) == null
                || Trees.at(condition, "$eq") != null
                || Trees.at(condition, "$all") != null) {
            return Optional.of(Use.EQUAL);
        }
        if (Trees.at(condition, "$in") != null) {
            return Optional.of(Use.LISTED);
        }
        return Optional.of(Use.RANGE)
                .filter(_ -> Trees.fields(condition).stream().anyMatch(test -> RANGES.contains(test.name())));
    }

    /** A result comes in pages, so the first documents of an order are always what is wanted. */
    private static void sort(@Nullable Value keys, TableSearch search) {
        if (Trees.fields(keys).stream()
                .allMatch(key -> key.value() instanceof Value.Num && !key.name().startsWith("$"))) {
            for (Value.Field key : Trees.fields(keys)) {
                boolean descending = Trees.number(keys, key.name()) < 0;
                search.add(
                        Use.SORTED,
                        new IndexKey(key.name(), descending ? IndexKey.Form.DESCENDING : IndexKey.Form.PLAIN));
            }
            search.limit();
        }
    }
}
