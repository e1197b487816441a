package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Reads the stages that draw on another collection. */
final class Joins {
    private static final String USE = "joined on";

    private final Walk walk;
    private final Expressions expressions;
    private final Filters filters;
    private final UnaryOperator<Value> pipelines;

    Joins(Walk walk, Expressions expressions, Filters filters, UnaryOperator<Value> pipelines) {
        this.walk = walk;
        this.expressions = expressions;
        this.filters = filters;
        this.pipelines = pipelines;
    }

    /** Rebinding {@code CURRENT} would change what every later {@code "$field"} means. */
    static Value.Obj variables(Value let, UnaryOperator<Value> read) {
        return Trees.mapFields(Trees.asObject(let, "let"), (name, value) -> {
            if (name.equals("CURRENT")) {
                throw Code.STATEMENT_REFUSED.refusal("let cannot rebind CURRENT. Give the variable another name.");
            }
            return read.apply(value);
        });
    }

    Value lookup(Value body) {
        Value.Obj lookup =
                Trees.withKeys(body, "$lookup", List.of("from", "localField", "foreignField", "let", "pipeline", "as"));
        Value let = lookup.get("let");
        Value.Obj read = let == null
                ? drawingOn(lookup, "from", Trees.EMPTY)
                : drawingOn(
                        Trees.with(lookup, "let", variables(let, expressions::carried)),
                        "from",
                        Trees.asObject(let, "let"));
        if (read.get("foreignField") != null) {
            walk.fields.requireOpenThroughout(path(read, "foreignField"), USE);
        }
        if (read.get("localField") != null) {
            walk.check(path(read, "localField"), USE);
        }
        return read;
    }

    Value unionWith(Value body) {
        return drawingOn(
                body instanceof Value.Obj
                        ? Trees.withKeys(body, "$unionWith", List.of("coll", "pipeline"))
                        : Trees.object("coll", body),
                "coll",
                Trees.EMPTY);
    }

    Value graphLookup(Value body) {
        Value.Obj lookup = Trees.withKeys(
                body,
                "$graphLookup",
                List.of(
                        "from",
                        "startWith",
                        "connectFromField",
                        "connectToField",
                        "as",
                        "maxDepth",
                        "depthField",
                        "restrictSearchWithMatch"));
        TableName from = Namespaces.of(lookup.get("from"), "from");
        walk.join(from);
        TableName outer = walk.source;
        walk.source = from;
        walk.fields.requireOpenThroughout(path(lookup, "connectToField"), USE);
        walk.fields.requireOpenThroughout(path(lookup, "connectFromField"), USE);
        walk.check(path(lookup, "connectFromField"), USE);
        List<Value> checks = walk.takeChecks();
        Value restriction = Objects.requireNonNullElse(lookup.get("restrictSearchWithMatch"), Trees.EMPTY);
        lookup = Trees.with(lookup, "restrictSearchWithMatch", Filters.allOf(filters.read(restriction), checks));
        walk.source = outer;
        return Trees.mapFields(lookup, (key, value) -> key.equals("startWith") ? expressions.inspected(value) : value);
    }

    /** A stage without a collection starts its pipeline with {@code $documents}. */
    private Value.Obj drawingOn(Value.Obj stage, String key, Value.Obj variables) {
        TableName outer = walk.source;
        walk.fields.move();
        if (stage.get(key) != null) {
            walk.source = Namespaces.of(stage.get(key), key);
            walk.join(walk.source);
        }
        List<Value> read = new ArrayList<>();
        Value pipeline = stage.get("pipeline");
        if (pipeline != null) {
            expressions
                    .joining(variables, () -> read.add(pipelines.apply(pipeline)))
                    .forEach(path -> walk.check(path, USE));
        }
        walk.source = outer;
        return read.isEmpty() ? stage : Trees.with(stage, "pipeline", read.getFirst());
    }

    private static FieldPath path(Value.Obj stage, String key) {
        return FieldPath.of(Trees.asText(stage.get(key), key));
    }
}
