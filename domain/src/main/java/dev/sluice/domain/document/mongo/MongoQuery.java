package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query whose shape is right: a known operation, with known keys of the right types. */
public record MongoQuery(Op op, Value.Obj body) {
    private static final String EXAMPLE = "{\"op\":\"find\",\"filter\":{\"status\":\"open\"},\"limit\":10}";

    private static final Value EXECUTION_STATS = Value.of("executionStats");
    private static final int LARGEST = 999_999_999;

    static MongoQuery of(Value.Obj tree) {
        Op op = Op.labelled(tree.get("op"))
                .orElseThrow(() -> Code.BAD_ARGUMENT.refusal("\"op\" must be one of: "
                        + Stream.of(Op.values()).map(Op::label).collect(Collectors.joining(", "))
                        + ". For example " + EXAMPLE + ". A filter on a field called op goes in \"filter\"."));
        Value.andParts(tree).forEach(MongoQuery::requireDistinctKeys);
        Value.Obj body = MongoTrees.withKeys(tree, op.label(), op.keys());
        for (String key : op.required()) {
            if (body.get(key) == null) {
                throw Code.BAD_ARGUMENT.refusal(op.label() + " requires \"" + key + "\"."
                        + (key.equals("filter") ? " To mean every document, pass {} with \"many\": true." : ""));
            }
        }
        body.fields().forEach(field -> requireType(field.name(), field.value()));
        return new MongoQuery(op, body);
    }

    /** Empty when the key is absent. */
    public Value.Obj object(String key) {
        return body.get(key) instanceof Value.Obj object ? object : Trees.EMPTY;
    }

    public List<Value> list(String key) {
        return MongoTrees.asList(body.get(key), key);
    }

    public String text(String key) {
        return MongoTrees.asText(body.get(key), key);
    }

    public boolean flag(String key) {
        return body.get(key) instanceof Value.Bool(boolean set) && set;
    }

    /** Null if the query leaves it to the server. */
    public @Nullable Boolean allowsDiskUse() {
        return body.get("allowDiskUse") instanceof Value.Bool(boolean allowed) ? allowed : null;
    }

    public long number(String key, long ifAbsent) {
        return body.get(key) instanceof Value.Num(String digits) ? Long.parseLong(digits) : ifAbsent;
    }

    /** The keys of its last sort, if two documents may share them all. */
    public Set<String> keysThatMayTie() {
        return PageOrder.keysThatMayTie(this);
    }

    /** Whether it ends by sorting groups that may tie. The server holds them all anyway, so a limit would save little. */
    public boolean sortsGroups() {
        return PageOrder.sortsGroups(this);
    }

    /** Whether its plan is to say what running it took. */
    public boolean wantsExecutionStats() {
        return EXECUTION_STATS.equals(body.get("verbosity"));
    }

    /** Whether it gives other documents each time. */
    public boolean isRandom() {
        return op == Op.AGGREGATE
                && list("pipeline").stream().anyMatch(stage -> "$sample".equals(MongoTrees.operatorOf(stage)));
    }

    MongoQuery with(String key, Value value) {
        return new MongoQuery(op, Trees.with(body, key, value));
    }

    /** The server honours sometimes the first of two equal keys, sometimes the last, and sometimes both. */
    private static void requireDistinctKeys(Value value) {
        if (value instanceof Value.Obj object) {
            Set<String> seen = new HashSet<>();
            for (Value.Field field : object.fields()) {
                if (field.name().indexOf('\0') >= 0) {
                    throw Code.BAD_ARGUMENT.refusal("A key in query holds a NUL character, which BSON cannot store.");
                }
                if (!seen.add(field.name())) {
                    throw Code.BAD_ARGUMENT.refusal("The key \"" + field.name() + "\" occurs twice in one object. Merge"
                            + " the two, or join the conditions with $and.");
                }
            }
        }
    }

    private static void requireType(String key, Value value) {
        switch (key) {
            case "filter", "projection", "sort", "keys", "partialFilterExpression" -> MongoTrees.asObject(value, key);
            case "pipeline", "arrayFilters", "documents" ->
                MongoTrees.asList(value, key).forEach(item -> MongoTrees.asObject(item, "Each item of " + key));
            case "field", "name" -> MongoTrees.asText(value, key);
            case "hint" -> MongoTrees.asObject(value, "hint, an index's keys such as {\"email\":1},");
            case "collation" -> {
                Value.Obj collation =
                        MongoTrees.withKeys(value, key, List.of("locale", "strength", "caseLevel", "numericOrdering"));
                MongoTrees.asText(collation.get("locale"), "The collation's locale");
                collation.fields().forEach(option -> requireType(option.name(), option.value()));
            }
            case "verbosity" -> {
                if (!value.equals(Value.of("queryPlanner")) && !value.equals(EXECUTION_STATS)) {
                    throw Code.BAD_ARGUMENT.refusal(
                            "verbosity is queryPlanner, or executionStats to run the query too.");
                }
            }
            case "strength" -> requireWhole(key, value, 1, 5);
            case "limit" -> requireWhole(key, value, 1, LARGEST);
            case "skip", "expireAfterSeconds", "maxTimeMS" -> requireWhole(key, value, 0, LARGEST);
            case "many", "upsert", "unique", "sparse", "caseLevel", "numericOrdering", "allowDiskUse" -> {
                if (!(value instanceof Value.Bool)) {
                    throw Code.BAD_ARGUMENT.refusal(key + " must be true or false.");
                }
            }
            default -> {}
        }
    }

    private static void requireWhole(String key, Value value, int least, int most) {
        if (!(value instanceof Value.Num(String digits)
                && digits.matches("[0-9]{1,9}")
                && Long.parseLong(digits) >= least
                && Long.parseLong(digits) <= most)) {
            throw Code.BAD_ARGUMENT.refusal(key + " must be a whole number from " + least + " to " + most + ".");
        }
    }
}
