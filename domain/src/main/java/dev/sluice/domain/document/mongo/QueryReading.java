package dev.sluice.domain.document.mongo;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query in any of its spellings: a call in the shell's form, an object with an {@code op}, or a bare filter or
 * pipeline. All become that object, so the guard has one form to judge.
 */
final class QueryReading {
    /** Beside one of these, a missing {@code op} is likelier than a filter on such a field, which would find nothing. */
    private static final Set<String> NO_FILTER_KEYS = Set.of(
            "filter", "query", "projection", "sort", "limit", "pipeline", "update", "documents", "find", "aggregate");

    /** An argument lies in the object, and perhaps in what {@code replaceOne} puts around it. */
    private static final int ARGUMENT_DEPTH = 4;

    private final ShellText text;
    private final ShellValues values;
    private @Nullable String collection;
    private @Nullable Value verbosity;
    private boolean explain;

    /** What the text says. Only a call names its collection, or asks for a plan. */
    record Written(MongoQuery query, @Nullable String collection, boolean explain) {}

    private record Call(int start, String name, List<Value> arguments) {}

    private QueryReading(String query) {
        this.text = new ShellText(query);
        this.values = new ShellValues(text);
    }

    /** No text at all pages through the collection. */
    static Written read(@Nullable String query) {
        if (query == null) {
            return new Written(new MongoQuery(Op.FIND, Trees.EMPTY), null, false);
        }
        QueryReading reading = new QueryReading(query);
        MongoQuery read = MongoQuery.of(reading.whole());
        return new Written(read, reading.collection, reading.explain);
    }

    private Value.Obj whole() {
        Value.Obj body = switch (text.peek()) {
            case '{' -> operationOrFilter();
            case '[' -> operation(Op.AGGREGATE, "pipeline", values.value(1));
            default -> call();
        };
        var _ = text.take(';');
        if (!text.isAtEnd()) {
            throw text.mistake(text.position(), "The query should end here. Send one operation in each call.");
        }
        return verbosity == null ? body : Trees.with(body, "verbosity", verbosity);
    }

    private Value.Obj operationOrFilter() {
        int start = text.position();
        Value.Obj object = (Value.Obj) values.value(1);
        if (object.get("op") != null) {
            return object;
        }
        for (Value.Field field : object.fields()) {
            if (NO_FILTER_KEYS.contains(field.name())) {
                throw text.mistake(
                        start,
                        "This has \"" + field.name() + "\" but no \"op\". Add one, or if it is a filter on a field of"
                                + " that name, put it in find().");
            }
        }
        return operation(Op.FIND, "filter", object);
    }

    private Value.Obj call() {
        int start = text.position();
        if (!"db".equals(text.takeName())) {
            throw text.mistake(
                    start,
                    "A query is one call on db, or a filter or pipeline beside target. Nothing is evaluated. schema"
                            + " picks the database, and db_schema lists the collections.");
        }
        List<String> path = new ArrayList<>();
        Call call = callAfter(path);
        if (path.isEmpty()
                && !call.name().equals("getCollection")
                && !call.name().equals("collection")) {
            return onDatabase(call);
        }
        if (path.isEmpty()) {
            path.add(nameIn(call));
            call = callAfter(path);
        }
        collection = String.join(".", path);
        if (call.name().equals("explain")) {
            explain(call);
            call = nextCall();
        }
        Value.Obj body = onCollection(call);
        while (text.peek() == '.') {
            body = chained(body, nextCall());
        }
        return body;
    }

    /** Reads {@code .a["b"].c(…)}, and adds the names before the call to the path. */
    private Call callAfter(List<String> path) {
        while (true) {
            int start = text.position() + 1;
            if (text.take('[')) {
                path.add(nameIn(new Call(start, "db[…]", List.of(values.value(ARGUMENT_DEPTH)))));
                text.require(']');
                continue;
            }
            String name = text.take('.') ? text.takeName() : null;
            if (name == null) {
                throw text.mistake(
                        text.position(),
                        "Expected a method here, such as .find(). A collection whose name has other signs is written"
                                + " db[\"order-lines\"].");
            }
            if (text.peek() == '(') {
                return new Call(start, name, argumentsOf(start, name));
            }
            path.add(name);
        }
    }

    private Call nextCall() {
        List<String> path = new ArrayList<>();
        int start = text.position();
        Call call = callAfter(path);
        if (!path.isEmpty()) {
            throw text.mistake(start, "Only a method's call can follow here.");
        }
        return call;
    }

    private List<Value> argumentsOf(int start, String method) {
        if (method.equals("forEach") || method.equals("map")) {
            throw text.mistake(
                    start, method + " takes code, and nothing is evaluated. Leave it out, or use a pipeline.");
        }
        return values.arguments(ARGUMENT_DEPTH);
    }

    private Value.Obj onDatabase(Call call) {
        return switch (call.name()) {
            case "createCollection" -> {
                collection = nameIn(call);
                yield Trees.object("op", Value.of(Op.CREATE_COLLECTION.label()));
            }
            case "killOp" -> operation(Op.KILL_OP, "id", only(call));
            default ->
                throw text.mistake(
                        call.start(),
                        "db has getCollection, createCollection and killOp. schema picks another database, db_schema"
                                + " lists the collections, and db_health shows the server's state.");
        };
    }

    private Value.Obj onCollection(Call call) {
        return ShellMethod.named(call.name())
                .orElseThrow(() -> text.mistake(
                        call.start(),
                        "A collection has these methods: " + ShellMethod.names() + ". db_schema shows its indexes."))
                .body(call.arguments(), sentence -> text.mistake(call.start(), sentence));
    }

    private Value.Obj chained(Value.Obj body, Call call) {
        return switch (call.name()) {
            case "toArray", "pretty", "batchSize" -> body;
            case "explain" -> {
                explain(call);
                yield body;
            }
            case "sort", "skip", "hint", "collation", "projection", "maxTimeMS" ->
                with(body, call, call.name(), only(call));
            case "project" -> with(body, call, "projection", only(call));
            case "limit" -> with(body, call, "limit", only(call).equals(Value.of(0)) ? null : only(call));
            case "allowDiskUse" ->
                with(body, call, call.name(), call.arguments().isEmpty() ? Value.of(true) : only(call));
            case "count", "size", "itcount" -> counted(body, call);
            default ->
                throw text.mistake(
                        call.start(),
                        "These can follow find(): sort, skip, limit, projection, hint, collation, allowDiskUse,"
                                + " maxTimeMS, count, explain, toArray.");
        };
    }

    private Value.Obj with(Value.Obj body, Call call, String key, @Nullable Value value) {
        if (!opOf(body).keys().contains(key)) {
            throw text.mistake(call.start(), call.name() + " follows find(). In a pipeline, use a stage.");
        }
        return Trees.with(body, key, value);
    }

    /** Shells disagree on whether such a count heeds a limit. */
    private Value.Obj counted(Value.Obj body, Call call) {
        if (opOf(body) != Op.FIND || body.get("limit") != null || body.get("skip") != null) {
            throw text.mistake(
                    call.start(), call.name() + " follows a find() with no limit or skip. A pipeline has $count.");
        }
        return new Fields()
                .put("op", Op.COUNT.label())
                .put("filter", body.get("filter"))
                .put("collation", body.get("collation"))
                .put("maxTimeMS", body.get("maxTimeMS"))
                .build();
    }

    private void explain(Call call) {
        explain = true;
        verbosity = call.arguments().isEmpty() ? null : only(call);
    }

    private String nameIn(Call call) {
        if (only(call) instanceof Value.Text(String name)) {
            return name;
        }
        throw text.mistake(call.start(), call.name() + " takes a collection's name, in quotes.");
    }

    private Value only(Call call) {
        if (call.arguments().size() != 1) {
            throw text.mistake(call.start(), call.name() + " takes one argument.");
        }
        return call.arguments().getFirst();
    }

    private static Op opOf(Value.Obj body) {
        return Op.labelled(Objects.requireNonNull(body.get("op"))).orElseThrow();
    }

    private static Value.Obj operation(Op op, String key, Value value) {
        return new Fields().put("op", op.label()).put(key, value).build();
    }
}
