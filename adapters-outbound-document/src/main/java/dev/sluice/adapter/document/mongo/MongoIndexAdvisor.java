package dev.sluice.adapter.document.mongo;

import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.advice.ExistingIndexes;
import dev.sluice.domain.advice.IndexAdvice;
import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** Proposes indexes from a query and its plan. MongoDB has no way to try one out. */
record MongoIndexAdvisor(MongoExchange exchange) {
    /** Puts any advice before the plan, which may be cut. */
    static void answer(MongoCall call, Value plan, Sink sink) {
        boolean wasteful = Value.andParts(plan).anyMatch(MongoIndexAdvisor::isWasteful);
        new MongoIndexAdvisor(call.exchange)
                .advise(call.operation.searches(call.target), wasteful)
                .ifPresent(advice -> sink.put(IndexAdvice.KEY, advice));
        sink.put("plan", plan);
    }

    /**
     * Each index is the {@code target} and {@code query} of the write that builds it.
     *
     * @param wasteful whether the plan scans or sorts the first search's collection. A plan need not show how it joins.
     */
    Optional<Value> advise(List<TableSearch> searches, boolean wasteful) {
        List<Value> indexes = searches.stream()
                .skip(wasteful ? 0 : 1)
                .flatMap(search -> CollectionInfo.ifAuthorized(() -> guess(search)).orElse(List.of()).stream())
                .distinct()
                .toList();
        return IndexAdvice.untested(indexes, "it reads or sorts more documents than it keeps.");
    }

    private List<Value> guess(TableSearch search) {
        TableName collection = search.table();
        // A view has no indexes, and counting it would run it.
        if (!new CollectionInfo(exchange).isPlain(collection) || size(collection) < TableSearch.LEAST_ROWS) {
            return List.of();
        }
        List<BsonDocument> whole = exchange.indexes(collection).stream()
                .filter(index -> !index.containsKey("partialFilterExpression") && !index.containsKey("collation"))
                .toList();
        ExistingIndexes existing = new ExistingIndexes(
                whole.stream().map(MongoIndexAdvisor::keysOf).toList(),
                whole.stream()
                        .filter(index -> BsonBoolean.TRUE.equals(index.get("unique"))
                                || keysOf(index).equals(List.of("_id")))
                        .map(MongoIndexAdvisor::keysOf)
                        .toList());
        return search.bestGuess(true, existing).stream()
                .map(keys -> create(collection, keys))
                .toList();
    }

    /** With no filter, the server counts from its metadata. */
    private long size(TableName collection) {
        BsonDocument count = new BsonDocument("count", new BsonString(collection.name()));
        return exchange.command(Objects.requireNonNull(collection.schema()), count)
                .getNumber("n")
                .longValue();
    }

    private static Value create(TableName collection, List<IndexKey> keys) {
        Fields directions = new Fields();
        keys.forEach(key -> directions.put(key.column(), key.form() == IndexKey.Form.DESCENDING ? -1 : 1));
        Value query = new Fields()
                .put("op", "create_index")
                .put("keys", directions.build())
                .build();
        return new Fields().put("target", collection.name()).put("query", query).build();
    }

    private static List<String> keysOf(BsonDocument index) {
        return List.copyOf(index.getDocument("key").keySet());
    }

    private static boolean isWasteful(Value part) {
        String stage = Trees.text(part, "stage");
        return "COLLSCAN".equals(stage)
                || "SORT".equals(stage)
                || ("FETCH".equals(stage) && Trees.at(part, "filter") != null);
    }
}
