package dev.sluice.adapter.document.mongo;

import dev.sluice.domain.document.mongo.MaskedQuery;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** Asks the server for a plan, and keeps what a reader needs of it. */
final class MongoPlans {
    /** Names of servers, the command again, and the engine's internals. */
    private static final Set<String> NOT_OF_THE_PLAN = Set.of(
            "serverInfo",
            "serverParameters",
            "host",
            "connectionString",
            "command",
            "ok",
            "$clusterTime",
            "operationTime",
            "rejectedPlans",
            "slotBasedPlan",
            "parsedQuery",
            "explainVersion",
            "queryShapeHash",
            "queryHash",
            "planCacheShapeHash",
            "planCacheKey",
            "indexFilterSet",
            "optimizationTimeMillis",
            "maxIndexedOrSolutionsReached",
            "maxIndexedAndSolutionsReached",
            "maxScansToExplodeReached",
            "prunedSimilarIndexes");

    private MongoPlans() {}

    /** Only the planner's verbosity leaves the command unrun. */
    static Value of(MongoCall call, BsonDocument command) {
        BsonDocument explain = new BsonDocument("explain", command).append("verbosity", new BsonString("queryPlanner"));
        return from(call, call.exchange.command(Objects.requireNonNull(call.target.schema()), explain));
    }

    static Value from(MongoCall call, BsonDocument reply) {
        return trimmed(call.fromBson.document(reply));
    }

    private static Value trimmed(Value explained) {
        return switch (explained) {
            case Value.Obj check when MaskedQuery.isCheck(check) -> Value.of("(checked for masked fields)");
            case Value.Obj(List<Value.Field> fields) ->
                new Value.Obj(fields.stream()
                        .filter(field -> !NOT_OF_THE_PLAN.contains(field.name()))
                        .map(field -> new Value.Field(field.name(), trimmed(field.value())))
                        .toList());
            case Value.Arr array -> array.map(MongoPlans::trimmed);
            case Value.Null _, Value.Bool _, Value.Num _, Value.Text _, Value.JsonText _ -> explained;
        };
    }
}
