package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.ServerAddress;
import dev.sluice.domain.document.mongo.MaskedQuery;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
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
            "allPlansExecution",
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
    static Value of(MongoCall call, BsonDocument command, boolean run) {
        BsonDocument explain = new BsonDocument("explain", command)
                .append("verbosity", new BsonString(run ? "executionStats" : "queryPlanner"));
        return from(call, call.exchange.command(Objects.requireNonNull(call.target.schema()), explain));
    }

    static Value from(MongoCall call, BsonDocument reply) {
        Value explained = call.fromBson.document(reply);
        Value.andParts(explained).forEach(MongoPlans::requireSuccess);
        return trimmed(explained);
    }

    /** An error of the run comes inside the plan. It may quote a document, so it must take the way that errors take. */
    private static void requireSuccess(Value part) {
        if (Trees.at(part, "executionStats", "errorMessage") instanceof Value.Text(String message)) {
            BsonDocument error = new BsonDocument("errmsg", new BsonString(message))
                    .append(
                            "code",
                            new BsonInt32(Integer.parseInt(
                                    Objects.requireNonNullElse(Trees.text(part, "executionStats", "errorCode"), "0"))));
            throw new MongoCommandException(error, new ServerAddress());
        }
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
