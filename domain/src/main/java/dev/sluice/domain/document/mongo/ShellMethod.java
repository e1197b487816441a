package dev.sluice.domain.document.mongo;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One of a collection's methods, as the operation that it stands for.
 *
 * @param parameters the key that each argument goes under. An object of options may follow them.
 * @param implied the keys that its name sets, as {@code updateMany} does {@code many}
 */
record ShellMethod(String name, Op op, List<String> parameters, Value.Obj implied) {
    private static final Value.Obj MANY = Trees.object("many", Value.of(true));

    private static final List<ShellMethod> ALL = List.of(
            of("find", Op.FIND, "filter", "projection"),
            of("findOne", Op.FIND, "filter", "projection").implying(Trees.object("limit", Value.of(1))),
            of("aggregate", Op.AGGREGATE, "pipeline"),
            of("countDocuments", Op.COUNT, "filter"),
            of("count", Op.COUNT, "filter"),
            of("estimatedDocumentCount", Op.COUNT),
            of("distinct", Op.DISTINCT, "field", "filter"),
            of("insertOne", Op.INSERT, "documents"),
            of("insertMany", Op.INSERT, "documents"),
            of("updateOne", Op.UPDATE, "filter", "update"),
            of("updateMany", Op.UPDATE, "filter", "update").implying(MANY),
            of("replaceOne", Op.UPDATE, "filter", "update"),
            of("deleteOne", Op.DELETE, "filter"),
            of("deleteMany", Op.DELETE, "filter").implying(MANY),
            of("createIndex", Op.CREATE_INDEX, "keys"),
            of("dropIndex", Op.DROP_INDEX, "name"),
            of("drop", Op.DROP_COLLECTION));

    static Optional<ShellMethod> named(String name) {
        return ALL.stream().filter(method -> method.name.equals(name)).findFirst();
    }

    static String names() {
        return ALL.stream().map(ShellMethod::name).collect(Collectors.joining(", "));
    }

    private static ShellMethod of(String name, Op op, String... parameters) {
        return new ShellMethod(name, op, List.of(parameters), Trees.EMPTY);
    }

    private ShellMethod implying(Value.Obj keys) {
        return new ShellMethod(name, op, parameters, keys);
    }

    /** An option cannot say again what the name or an argument says, so {@code deleteOne} never deletes many. */
    List<String> options() {
        return op.keys().stream()
                .filter(key -> !List.of("op", "many", "verbosity").contains(key))
                .filter(key -> !parameters.contains(key) && implied.get(key) == null)
                .toList();
    }

    /** The query in its JSON form. */
    Value.Obj body(List<Value> written, Function<String, RuntimeException> mistake) {
        // The shell also takes a pipeline's stages one by one.
        boolean loose = op == Op.AGGREGATE && (written.isEmpty() || !(written.getFirst() instanceof Value.Arr));
        List<Value> arguments = loose ? List.of(new Value.Arr(written)) : written;
        if (arguments.size() < op.required().size() || arguments.size() > parameters.size() + 1) {
            throw mistake.apply(usage());
        }
        Fields body = new Fields().put("op", op.label());
        for (int i = 0; i < Math.min(arguments.size(), parameters.size()); i++) {
            String key = parameters.get(i);
            if (!(arguments.get(i) instanceof Value.Null) || op.required().contains(key)) {
                body.put(key, argument(key, arguments.get(i), mistake));
            }
        }
        Value options = arguments.size() > parameters.size() ? arguments.getLast() : Trees.EMPTY;
        // Older guides pass background to createIndex. The server has ignored it since 4.2.
        List<Value.Field> given = Trees.fields(options).stream()
                .filter(option -> op != Op.CREATE_INDEX || !option.name().equals("background"))
                .toList();
        if (!(options instanceof Value.Obj)
                || !given.stream().map(Value.Field::name).allMatch(options()::contains)) {
            throw mistake.apply(usage());
        }
        Stream.concat(given.stream(), implied.fields().stream()).forEach(key -> body.put(key.name(), key.value()));
        return body.build();
    }

    private Value argument(String key, Value value, Function<String, RuntimeException> mistake) {
        if (name.equals("insertOne")) {
            return new Value.Arr(List.of(value));
        }
        if (!name.equals("replaceOne") || !key.equals("update")) {
            return value;
        }
        if (!(value instanceof Value.Obj) || MongoTrees.operatorOf(value) != null) {
            throw mistake.apply("replaceOne takes a whole document. For operators, use updateOne.");
        }
        return new Value.Arr(List.of(Trees.object("$replaceWith", Trees.object("$literal", value))));
    }

    private String usage() {
        return name + " takes (" + String.join(", ", parameters) + ")"
                + (options().isEmpty() ? " and no options." : ", and then the options " + options() + ".");
    }
}
