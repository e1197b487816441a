package dev.sluice.domain.document.mongo;

import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A {@code $group} that only picks one document for each key, as the newest of each device. The server can then jump from
 * key to key in an index, but not past a check of every document. So the picked ones are checked instead.
 *
 * <p>That is as safe. Comparing a value that holds nothing masked with any other is settled by a name or a type before a
 * masked value is reached. So either no masked value decided who leads, or a leader holds one and the query stops.
 *
 * @param picker {@code $first} or {@code $last}
 * @param compared the fields that are sorted and grouped by
 */
record GroupLeaders(Value.Obj group, String picker, List<FieldPath> compared) {
    private static final String COPY = "sluiceCompared";

    /** More groups than any server holds. */
    private static final Value NO_LIMIT = Value.of(1L << 50);

    /**
     * Empty for any other group. Call it once both stages have been read.
     *
     * @param sort of the stage just before; empty if that is no {@code $sort}
     */
    static Optional<GroupLeaders> of(Value.Obj sort, Value.Obj group, Walk walk) {
        Value.Obj accumulators = Trees.with(group, "_id", null);
        String picker =
                accumulators.fields().stream().anyMatch(field -> "$last".equals(MongoTrees.operatorOf(field.value())))
                        ? "$last"
                        : "$first";
        Optional<FieldPath> key = Expressions.plainField(group.get("_id"));
        List<FieldPath> compared = Stream.concat(
                        key.stream(), sort.fields().stream().map(field -> FieldPath.of(field.name())))
                .distinct()
                .toList();
        boolean onlyPicks = !walk.fields.isOff()
                && key.isPresent()
                && sort.fields().stream()
                        .allMatch(field -> field.value() instanceof Value.Num
                                && !field.name().startsWith("$"))
                && compared.stream().allMatch(path -> !path.isRoot() && isPlain(path, walk))
                && accumulators.fields().stream().allMatch(field -> picks(field, picker, walk));
        return onlyPicks ? Optional.of(new GroupLeaders(group, picker, compared)) : Optional.empty();
    }

    /** An expression could fail on a leader before it is checked, and so tell who leads. */
    private static boolean picks(Value.Field accumulator, String picker, Walk walk) {
        return !accumulator.name().startsWith(COPY)
                && accumulator.value() instanceof Value.Obj call
                && call.fields().size() == 1
                && Expressions.plainField(call.get(picker))
                        .filter(path -> isPlain(path, walk))
                        .isPresent();
    }

    private static boolean isPlain(FieldPath path, Walk walk) {
        return path.equals(path.beforeAnyPosition()) && !walk.fields.masks(path) && !walk.fields.isNamedParent(path);
    }

    /** What to send in the group's place. */
    List<Value> stages(Tripwires tripwires) {
        Value.Obj withCopies = group;
        List<String> copies = new ArrayList<>();
        List<Value> checks = new ArrayList<>();
        for (FieldPath path : compared) {
            String copy = COPY + copies.size();
            copies.add(copy);
            withCopies = Trees.with(withCopies, copy, Trees.object(picker, path.reference()));
            checks.add(Tripwires.asFilter(
                    tripwires.withNothingMaskedInside(FieldPath.of(copy).reference(), path)));
        }
        return List.of(
                Trees.object("$group", withCopies),
                Trees.object("$match", Trees.object("$and", new Value.Arr(checks))),
                // Every leader is checked before a sort gives out any, and the server moves no later filter past a
                // limit.
                Trees.object("$sort", Trees.object("_id", Value.of(1))),
                Trees.object("$limit", NO_LIMIT),
                Trees.object("$unset", Value.texts(copies)));
    }
}
