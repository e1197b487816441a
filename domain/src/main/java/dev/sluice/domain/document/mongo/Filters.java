package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads query filters. It returns each as it must be sent. */
final class Filters {
    private static final String USE = "filtered on";
    private static final Set<String> JOINS = Set.of("$and", "$or", "$nor");

    private static final Value EMPTY = Value.of("");

    private final Walk walk;
    private final MaskedFields fields;
    private final Expressions expressions;
    private final boolean ordersResult;

    /** How many {@code $nor} clauses enclose the condition being read. */
    private int negations;

    /** {@code ordersResult}: whether the caller will see the matches in the order in which the server finds them. */
    Filters(Walk walk, Expressions expressions, boolean ordersResult) {
        this.walk = walk;
        this.fields = walk.fields;
        this.expressions = expressions;
        this.ordersResult = ordersResult;
    }

    static Value.Obj allOf(Value.Obj filter, List<Value> more) {
        if (more.isEmpty()) {
            return filter;
        }
        List<Value> all =
                new ArrayList<>(filter.get("$and") == null ? List.of() : MongoTrees.asList(filter.get("$and"), "$and"));
        all.addAll(more);
        return Trees.with(filter, "$and", new Value.Arr(all));
    }

    Value.Obj read(@Nullable Value filter) {
        return within(FieldPath.ROOT, filter);
    }

    /** A condition on the elements of an array, as {@code $elemMatch} and {@code $pull} take. */
    Value onElements(FieldPath array, Value condition) {
        fields.requireOpen(array, USE);
        String first = MongoTrees.operatorOf(condition);
        boolean onFields = first == null
                ? condition instanceof Value.Obj object && !ExtendedJson.isScalar(object)
                : JOINS.contains(first);
        return onFields ? within(array, condition) : condition(array, condition);
    }

    /** For a filter that is sent as it was written. */
    void checkOnly(Value filter) {
        if (!read(filter).equals(filter)) {
            throw Code.STATEMENT_REFUSED.refusal("This condition cannot be checked for masked fields here. Compare"
                    + " fields with plain values, or move it to filter.");
        }
    }

    private Value.Obj within(FieldPath parent, @Nullable Value filter) {
        List<Value.Field> kept = new ArrayList<>();
        List<Value> unindexed = new ArrayList<>();
        for (Value.Field field : MongoTrees.asObject(filter, "A filter").fields()) {
            String key = field.name();
            if (key.startsWith("$") && !Set.of("$ref", "$id", "$db").contains(key)) {
                Value clause = clause(parent, key, field.value());
                // Its "required" is a test of presence on any field.
                if (key.equals("$jsonSchema") && ordersResult && !fields.isOff()) {
                    unindexed.add(withoutIndex(Trees.object(key, clause)));
                } else {
                    kept.add(new Value.Field(key, clause));
                }
                continue;
            }
            FieldPath path = parent.resolve(key);
            fields.requireOpenAbove(path, USE);
            Value condition = condition(path, field.value());
            if (ordersResult && fields.masks(path) && (negations > 0 || !selectsSparedValues(condition))) {
                unindexed.add(withoutIndex(Trees.object(key, condition)));
            } else {
                kept.add(new Value.Field(key, condition));
            }
        }
        return allOf(new Value.Obj(kept), unindexed);
    }

    /**
     * Through an index on a masked field, the matches would come in the order of its values. This adds tests that no array
     * can pass and no index can answer, so that the condition uses none, even when it is negated.
     */
    private static Value withoutIndex(Value condition) {
        return new Fields()
                .put("$or", new Value.Arr(List.of(condition, impossible(Integer.MAX_VALUE))))
                .put("$nor", new Value.Arr(List.of(impossible(Integer.MAX_VALUE - 1))))
                .build();
    }

    private static Value impossible(int size) {
        return Trees.object("_id", Trees.object("$size", Value.of(size)));
    }

    private Value clause(FieldPath parent, String operator, Value operand) {
        if (JOINS.contains(operator)) {
            int negation = operator.equals("$nor") ? 1 : 0;
            negations += negation;
            Value branches =
                    MongoTrees.mapItems(MongoTrees.asList(operand, operator), branch -> within(parent, branch));
            negations -= negation;
            return branches;
        }
        switch (operator) {
            case "$expr" -> {
                return expressions.tested(operand);
            }
            case "$text" -> walk.indexUses.add(new IndexUse(walk.source, IndexUse.Kind.TEXT, ""));
            case "$jsonSchema" -> JsonSchemas.check(fields, parent, operand);
            case "$comment", "$sampleRate" -> {}
            default -> throw MongoTrees.unknown("a filter clause", operator);
        }
        return operand;
    }

    private Value condition(FieldPath path, Value condition) {
        if (MongoTrees.operatorOf(condition) == null) {
            return equality(path, condition);
        }
        return MongoTrees.mapFields((Value.Obj) condition, (operator, operand) -> test(path, operator, operand));
    }

    private Value test(FieldPath path, String operator, Value operand) {
        switch (operator) {
            case "$eq" -> equality(path, operand);
            case "$ne" -> unlessEmpty(path, operand);
            case "$gt", "$gte", "$lt", "$lte" -> literal(path, operand);
            case "$in", "$nin" -> MongoTrees.asList(operand, operator).forEach(item -> unlessEmpty(path, item));
            case "$all" -> {
                return MongoTrees.mapItems(MongoTrees.asList(operand, operator), item -> condition(path, item));
            }
            case "$not" -> {
                return condition(path, operand);
            }
            case "$elemMatch" -> {
                return onElements(path, operand);
            }
            case "$exists" -> {}
            case "$size" -> {
                fields.requireOpen(path, USE);
                // The planner would cancel an impossible test against its negation.
                if (!(operand instanceof Value.Num(String digits) && digits.matches("[0-9]{1,8}(\\.0)?"))) {
                    throw Code.BAD_ARGUMENT.refusal("$size takes a whole number that an array's length could be.");
                }
            }
            case "$type", "$mod", "$regex", "$options" -> fields.requireOpen(path, USE);
            case "$bitsAllSet", "$bitsAllClear", "$bitsAnySet", "$bitsAnyClear" -> fields.requireOpen(path, USE);
            case "$near", "$nearSphere", "$minDistance", "$maxDistance" -> fields.requireOpenLocation(path);
            case "$geoWithin", "$geoIntersects" -> shapeTest(path);
            default -> throw MongoTrees.unknown("a filter operator", operator);
        }
        return operand;
    }

    /**
     * A shape test takes any subdocument's first two numbers as a point. A tripwire beside it might be reached only if
     * the point is inside, which would itself be the answer, so the collection is checked beforehand.
     */
    private void shapeTest(FieldPath path) {
        fields.requireOpenLocation(path);
        if (fields.hasMoved() && !fields.isOff()) {
            throw Code.MASKED_COLUMN.refusal(
                    "Once documents are reshaped or joined, a shape could be tested against masked numbers."
                            + " Put $geoWithin or $geoIntersects in the pipeline's first $match.");
        }
        walk.indexUses.add(new IndexUse(walk.source, IndexUse.Kind.SHAPE, path.toString()));
    }

    /**
     * The server compares types, then names, then values. So a literal meets a masked value only if it has a value of the
     * same type under the same name, and so would be masked itself.
     */
    private Value literal(FieldPath path, Value value) {
        fields.requireOpenValue(path, value, USE);
        return value;
    }

    private Value equality(FieldPath path, Value value) {
        if (walk.mayLookUp
                && !value.equals(EMPTY)
                && fields.masks(path)
                && fields.lookup(path).accepts(value)) {
            walk.mayLookUp = false;
            return value;
        }
        return unlessEmpty(path, value);
    }

    /** An empty text shows as it is, so testing for one tells nothing more. */
    private Value unlessEmpty(FieldPath path, Value value) {
        return value.equals(EMPTY) ? value : literal(path, value);
    }

    /** Whether a condition that passed on a masked name can match only one text, or booleans, dates or numbers that are shown. */
    private static boolean selectsSparedValues(Value condition) {
        if (MongoTrees.operatorOf(condition) == null) {
            return !(condition instanceof Value.Null);
        }
        return ((Value.Obj) condition)
                .fields().stream()
                        .anyMatch(test ->
                                Set.of("$eq", "$gt", "$gte", "$lt", "$lte").contains(test.name())
                                        && !(test.value() instanceof Value.Null));
    }
}
