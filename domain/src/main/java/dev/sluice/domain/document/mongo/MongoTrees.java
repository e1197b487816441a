package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and builds the value trees of MongoDB's query language. */
final class MongoTrees {

    private MongoTrees() {}

    /** An operator with a list of operands. */
    static Value.Obj call(String operator, Value... operands) {
        return Trees.object(operator, new Value.Arr(List.of(operands)));
    }

    static Value.Obj asObject(@Nullable Value value, String what) {
        if (value instanceof Value.Obj object && !ExtendedJson.isScalar(object)) {
            return object;
        }
        throw Code.BAD_ARGUMENT.refusal(what + " must be a JSON object.");
    }

    static List<Value> asList(@Nullable Value value, String what) {
        if (value instanceof Value.Arr(List<Value> items)) {
            return items;
        }
        throw Code.BAD_ARGUMENT.refusal(what + " must be a JSON array.");
    }

    static String asText(@Nullable Value value, String what) {
        if (value instanceof Value.Text(String text) && !text.isEmpty() && text.indexOf('\0') < 0) {
            return text;
        }
        throw Code.BAD_ARGUMENT.refusal(what + " must be a name, as a string.");
    }

    /** One name, or a list of names. */
    static List<String> asTexts(Value value, String what) {
        List<Value> items = value instanceof Value.Arr array ? array.items() : List.of(value);
        return items.stream().map(item -> asText(item, what)).toList();
    }

    /** The first key, if it starts with a dollar sign. That is how the server tells operators from a document. */
    static @Nullable String operatorOf(Value value) {
        if (value instanceof Value.Obj object && !object.fields().isEmpty() && !ExtendedJson.isScalar(object)) {
            String first = object.fields().getFirst().name();
            return first.startsWith("$") && !Set.of("$ref", "$id", "$db").contains(first) ? first : null;
        }
        return null;
    }

    static Value.Obj mapFields(Value.Obj object, BiFunction<String, Value, Value> change) {
        return object.map(field -> change.apply(field.name(), field.value()));
    }

    static Value.Arr mapItems(List<Value> items, UnaryOperator<Value> change) {
        return new Value.Arr(items.stream().map(change).toList());
    }

    /** A key that the guard has not read could mean anything to the server, so it is never passed on or dropped. */
    static Value.Obj withKeys(@Nullable Value value, String what, List<String> keys) {
        Value.Obj object = asObject(value, what);
        for (Value.Field field : object.fields()) {
            if (!keys.contains(field.name())) {
                throw Code.BAD_ARGUMENT.refusal(
                        what + " has no key \"" + field.name() + "\". Its keys are: " + String.join(", ", keys) + ".");
            }
        }
        return object;
    }

    static Refusal unknown(String kind, String name) {
        String why = switch (name) {
            case "$where", "$function", "$accumulator" ->
                "runs JavaScript on the server, which is never allowed. Use query or aggregation operators, with $expr in a filter.";
            case "$currentOp",
                    "$listSessions",
                    "$listLocalSessions",
                    "$planCacheStats",
                    "$queryStats",
                    "$querySettings",
                    "$listSampledQueries" ->
                "shows other clients' queries with their values, so it is always refused. db_health shows them without.";
            case "$listCatalog", "$listClusterCatalog", "$shardedDataDistribution", "$listSearchIndexes" ->
                "lists what table rules may close, so it is always refused. Use db_schema.";
            case "$changeStream", "$changeStreamSplitLargeEvent" ->
                "waits for changes, and a call must end, so it is always refused. Filter on a timestamp instead.";
            case "$search", "$searchMeta", "$vectorSearch", "$rankFusion", "$scoreFusion" ->
                "goes by a search index whose fields Sluice cannot check, so it is always refused. Use $match with $text.";
            default -> "is not " + kind + " that Sluice knows. Check its spelling and its place.";
        };
        return Code.STATEMENT_REFUSED.refusal(name + " " + why);
    }
}
