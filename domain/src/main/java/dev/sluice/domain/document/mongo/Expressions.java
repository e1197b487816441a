package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads aggregation expressions, and returns each as it must be sent. Documents may travel, since they are masked by key
 * on the way out. Wherever a value would leave its name behind or be looked into, it gets a tripwire.
 */
final class Expressions {
    private static final String USE = "used in an expression";

    private enum Use {
        /** Only its type, size or truth matters. */
        GLANCE,
        CARRY,
        INSPECT
    }

    /** {@code unchecked}: whether it can give a stored document that no tripwire has seen. */
    private record Read(Value expression, boolean unchecked) {}

    /** The part of a {@code $lookup}'s variable that its pipeline compares or looks into. */
    record JoinKey(String variable, FieldPath path) {}

    private final Walk walk;
    private final MaskedFields fields;

    /** The innermost {@code $lookup}'s {@code let}, wherever none of its variables can be shadowed. */
    private Value.Obj joinVariables = Trees.EMPTY;

    private List<JoinKey> joinKeys = new ArrayList<>();

    Expressions(Walk walk) {
        this.walk = walk;
        this.fields = walk.fields;
    }

    Value tested(Value expression) {
        return read(expression, Use.GLANCE).expression();
    }

    Value carried(Value expression) {
        return read(expression, Use.CARRY).expression();
    }

    Value inspected(Value expression) {
        return read(expression, Use.INSPECT).expression();
    }

    /**
     * Reads a {@code $lookup}'s pipeline. A tripwire inside its comparisons would keep the server from using an index, so
     * this returns the outer values to check beforehand instead.
     */
    List<JoinKey> joining(Value.Obj variables, Runnable readPipeline) {
        Value.Obj outerVariables = joinVariables;
        List<JoinKey> outerKeys = joinKeys;
        List<JoinKey> keys = new ArrayList<>();
        joinVariables = variables;
        joinKeys = keys;
        readPipeline.run();
        joinVariables = outerVariables;
        joinKeys = outerKeys;
        return keys;
    }

    /** The path that {@code "$a.b"} or {@code "$$ROOT.a.b"} reads in the current document. */
    static Optional<FieldPath> plainField(@Nullable Value expression) {
        return expression instanceof Value.Text(String text)
                        && text.startsWith("$")
                        && (!text.startsWith("$$") || Set.of("ROOT", "CURRENT").contains(variableOf(text)))
                ? Optional.of(pathOf(text))
                : Optional.empty();
    }

    private Read read(Value expression, Use use) {
        String operator = MongoTrees.operatorOf(expression);
        if (operator != null) {
            Value.Obj call = (Value.Obj) expression;
            if (call.fields().size() > 1) {
                throw Code.BAD_ARGUMENT.refusal("An expression with " + operator + " can have no other key.");
            }
            Read result = operator(operator, call.fields().getFirst().value());
            return use == Use.INSPECT ? checked(result, FieldPath.ROOT) : result;
        }
        return switch (expression) {
            case Value.Text(String text)
            when text.startsWith("$") -> {
                if (plainField(expression).isEmpty()) {
                    fields.move();
                }
                FieldPath path = pathOf(MongoTrees.asText(expression, text));
                yield use == Use.INSPECT && checkedBeforeJoin(expression)
                        ? new Read(field(expression, path, Use.GLANCE).expression(), false)
                        : field(expression, path, use);
            }
            case Value.Arr array -> {
                List<Read> items =
                        array.items().stream().map(item -> read(item, use)).toList();
                yield new Read(
                        new Value.Arr(items.stream().map(Read::expression).toList()),
                        items.stream().anyMatch(Read::unchecked));
            }
            case Value.Obj object
            when !ExtendedJson.isScalar(object) -> {
                List<Read> parts = new ArrayList<>();
                Value built = MongoTrees.mapFields(object, (_, value) -> {
                    parts.add(read(value, use));
                    return parts.getLast().expression();
                });
                yield new Read(built, parts.stream().anyMatch(Read::unchecked));
            }
            case Value.Obj _, Value.Text _, Value.Null _, Value.Bool _, Value.Num _, Value.JsonText _ ->
                new Read(expression, false);
        };
    }

    private Read field(Value reference, FieldPath path, Use use) {
        if (use == Use.CARRY) {
            fields.move();
        }
        fields.requireOpenAbove(path, USE);
        if (fields.masks(path)) {
            return new Read(walk.tripwires.ofSparedType(reference, path, USE), false);
        }
        Read stored = new Read(reference, true);
        return use == Use.INSPECT || (use == Use.CARRY && fields.isNamedParent(path)) ? checked(stored, path) : stored;
    }

    private Read checked(Read read, FieldPath path) {
        return read.unchecked()
                ? new Read(walk.tripwires.withNothingMaskedInside(read.expression(), path), false)
                : read;
    }

    private Read operator(String name, Value operand) {
        Read read = switch (name) {
            case "$literal" -> new Read(operand, false);
            case "$meta" -> {
                Operators.requireHarmlessMeta(operand);
                yield new Read(operand, false);
            }
            case "$top", "$topN", "$bottom", "$bottomN" -> ranked(name, operand);
            case "$sortArray" -> binding(() -> sortedArray(operand));
            case "$getField" -> getField(operand);
            // The size of a part, or of a document that a stage has cut down, could be one masked value's length.
            case "$bsonSize" ->
                new Read(
                        !walk.reshaped && operand.equals(FieldPath.ROOT.reference()) ? operand : inspected(operand),
                        false);
            case "$type" -> new Read(isMaskedField(operand) ? operand : tested(operand), false);
            default ->
                switch (Operators.effectOf(name)) {
                    case IGNORES -> new Read(tested(operand), false);
                    case CARRIES -> binding(() -> read(operand, Use.CARRY));
                    case COMPARES -> new Read(compared(MongoTrees.asList(operand, name)), false);
                    case INSPECTS -> new Read(inspected(operand), false);
                };
        };
        Read call = new Read(Trees.object(name, read.expression()), read.unchecked());
        return name.equals("$getField") ? gotField(call, operand) : call;
    }

    /** Some of these operators bind variables, which may shadow a join's or rebind the current document. */
    private Read binding(Supplier<Read> operands) {
        fields.move();
        Value.Obj outer = joinVariables;
        joinVariables = Trees.EMPTY;
        Read read = operands.get();
        joinVariables = outer;
        return read;
    }

    /** A comparison reaches a masked value only if both sides hold one under the same name, so one safe side is enough. */
    private Value compared(List<Value> sides) {
        if (sides.size() == 2 && sides.contains(Value.NULL)) {
            return MongoTrees.mapItems(sides, side -> isMaskedField(side) ? presenceOf(side) : tested(side));
        }
        if (sides.stream().anyMatch(Operators::givesNoDocument)) {
            return MongoTrees.mapItems(sides, this::tested);
        }
        return MongoTrees.mapItems(
                sides, sides.stream().anyMatch(this::checkedBeforeJoin) ? this::carried : this::inspected);
    }

    /** Whether it reads a join's variable, or a part of one that is a plain field. If so, the join will check it. */
    private boolean checkedBeforeJoin(Value expression) {
        if (!(expression instanceof Value.Text(String text) && text.startsWith("$$"))) {
            return false;
        }
        Value bound = joinVariables.get(variableOf(text));
        boolean checked =
                bound != null && (pathOf(text).isRoot() || plainField(bound).isPresent());
        if (checked) {
            joinKeys.add(new JoinKey(variableOf(text), pathOf(text)));
        }
        return checked;
    }

    private boolean isMaskedField(Value expression) {
        Optional<FieldPath> path = plainField(expression).filter(fields::masks);
        path.ifPresent(masked -> fields.requireOpenAbove(masked, USE));
        return path.isPresent();
    }

    /** Compares with null as the field does. Being no plain path, it draws in no index and so no order. */
    private static Value presenceOf(Value field) {
        Value absent = MongoTrees.call("$in", Trees.object("$type", field), Value.texts(List.of("null", "missing")));
        return MongoTrees.call("$cond", absent, field, Value.of(true));
    }

    private Read ranked(String name, Value operand) {
        Value.Obj arguments = MongoTrees.withKeys(operand, name, List.of("sortBy", "output", "n"));
        walk.checkSort(MongoTrees.asObject(arguments.get("sortBy"), "sortBy"));
        return new Read(
                MongoTrees.mapFields(arguments, (key, value) -> key.equals("sortBy") ? value : carried(value)), true);
    }

    private Read sortedArray(Value operand) {
        Value.Obj arguments = MongoTrees.withKeys(operand, "$sortArray", List.of("input", "sortBy"));
        Value input = Objects.requireNonNullElse(arguments.get("input"), Value.NULL);
        if (!(arguments.get("sortBy") instanceof Value.Obj keys) || fields.isOff()) {
            return new Read(Trees.with(arguments, "input", inspected(input)), false);
        }
        Value array = Value.of("$$array");
        List<Value> checks = new ArrayList<>();
        for (Value.Field key : keys.fields()) {
            FieldPath reachable = FieldPath.of("array").resolve(key.name()).beforeAnyPosition();
            checks.add(Tripwires.asCondition(inspected(Value.of("$$" + reachable))));
        }
        Value checked = new Fields()
                .put("vars", Trees.object("array", carried(input)))
                .put("in", MongoTrees.call("$cond", Trees.object("$and", new Value.Arr(checks)), array, Value.NULL))
                .build();
        return new Read(Trees.with(arguments, "input", Trees.object("$let", checked)), true);
    }

    /** With a computed name, any field of the input could be taken. */
    private Read getField(Value operand) {
        Value.Obj arguments = getFieldArguments(operand);
        boolean named = constantName(arguments).isPresent();
        Value input = Objects.requireNonNullElse(arguments.get("input"), Value.of("$$CURRENT"));
        Value name = Objects.requireNonNullElse(arguments.get("field"), Value.NULL);
        return new Read(
                new Fields()
                        .put("field", tested(name))
                        .put("input", named ? carried(input) : inspected(input))
                        .build(),
                false);
    }

    private Read gotField(Read call, Value operand) {
        return constantName(getFieldArguments(operand))
                .map(name -> field(call.expression(), FieldPath.ROOT.child(name), Use.CARRY))
                .orElse(call);
    }

    private static Value.Obj getFieldArguments(Value operand) {
        return operand instanceof Value.Obj && MongoTrees.operatorOf(operand) == null
                ? MongoTrees.withKeys(operand, "$getField", List.of("field", "input"))
                : Trees.object("field", operand);
    }

    private static Optional<String> constantName(Value.Obj arguments) {
        Value name = arguments.get("field");
        if (name instanceof Value.Obj quoted && quoted.get("$literal") instanceof Value.Text(String text)) {
            return Optional.of(text);
        }
        return name instanceof Value.Text(String text) && !text.startsWith("$") ? Optional.of(text) : Optional.empty();
    }

    private static String variableOf(String reference) {
        int dot = reference.indexOf('.');
        return reference.substring(2, dot < 0 ? reference.length() : dot);
    }

    /** The path below the document or the variable. */
    private static FieldPath pathOf(String reference) {
        int start = reference.startsWith("$$") ? variableOf(reference).length() + 3 : 1;
        return FieldPath.of(reference.substring(Math.min(start, reference.length())));
    }
}
