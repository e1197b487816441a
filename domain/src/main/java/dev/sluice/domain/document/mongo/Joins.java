package dev.sluice.domain.document.mongo;

import dev.sluice.domain.document.mongo.Expressions.JoinKey;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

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
        return MongoTrees.mapFields(MongoTrees.asObject(let, "let"), (name, value) -> {
            if (name.equals("CURRENT")) {
                throw Code.STATEMENT_REFUSED.refusal("let cannot rebind CURRENT. Give the variable another name.");
            }
            return read.apply(value);
        });
    }

    Value lookup(Value body) {
        Value.Obj lookup = MongoTrees.withKeys(
                body, "$lookup", List.of("from", "localField", "foreignField", "let", "pipeline", "as"));
        Value.Obj read = drawingOn(lookup, "from");
        if (joinsPseudonyms(read)) {
            walk.fields.requireOpenAbove(path(read, "foreignField"), USE);
            walk.fields.requireOpenAbove(path(read, "localField"), USE);
            walk.checkPseudonym(path(read, "localField"));
            return read;
        }
        if (read.get("foreignField") != null) {
            walk.fields.requireOpenThroughout(path(read, "foreignField"), USE);
        }
        if (read.get("localField") != null) {
            walk.check(path(read, "localField"), USE);
        }
        return read;
    }

    private boolean joinsPseudonyms(Value.Obj lookup) {
        return Stream.of("from", "localField", "foreignField").allMatch(key -> lookup.get(key) != null)
                && walk.pseudonyms.has(path(lookup, "localField"))
                && walk.pseudonyms
                        .at(StoredPlaces.of(Namespaces.of(lookup.get("from"), "from")))
                        .has(path(lookup, "foreignField"));
    }

    Value unionWith(Value body) {
        return drawingOn(
                body instanceof Value.Obj
                        ? MongoTrees.withKeys(body, "$unionWith", List.of("coll", "pipeline"))
                        : Trees.object("coll", body),
                "coll");
    }

    Value graphLookup(Value body) {
        Value.Obj lookup = MongoTrees.withKeys(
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
        return MongoTrees.mapFields(
                lookup, (key, value) -> key.equals("startWith") ? expressions.inspected(value) : value);
    }

    /** A stage without a collection starts its pipeline with {@code $documents}. */
    private Value.Obj drawingOn(Value.Obj stage, String key) {
        Value.Obj let = MongoTrees.asObject(Objects.requireNonNullElse(stage.get("let"), Trees.EMPTY), "let");
        Value.Obj carried = variables(let, expressions::carried);
        TableName outer = walk.source;
        walk.fields.move();
        if (stage.get(key) != null) {
            walk.source = Namespaces.of(stage.get(key), key);
            walk.join(walk.source);
        }
        List<Value> read = new ArrayList<>();
        Value pipeline = stage.get("pipeline");
        List<JoinKey> keys =
                pipeline == null ? List.of() : expressions.joining(let, () -> read.add(pipelines.apply(pipeline)));
        walk.source = outer;
        Value.Obj sent = read.isEmpty() ? stage : Trees.with(stage, "pipeline", read.getFirst());
        return let.fields().isEmpty() ? sent : Trees.with(sent, "let", checked(let, carried, keys));
    }

    /** A field is checked before the stage, and a computed variable where it is bound. */
    private Value.Obj checked(Value.Obj let, Value.Obj carried, List<JoinKey> keys) {
        Set<String> computed = new HashSet<>();
        for (JoinKey key : keys) {
            Expressions.plainField(let.get(key.variable()))
                    .ifPresentOrElse(
                            field -> walk.check(field.resolve(key.path().toString()), USE),
                            () -> computed.add(key.variable()));
        }
        return MongoTrees.mapFields(
                carried,
                (name, value) ->
                        computed.contains(name) ? expressions.inspected(Objects.requireNonNull(let.get(name))) : value);
    }

    private static FieldPath path(Value.Obj stage, String key) {
        return FieldPath.of(MongoTrees.asText(stage.get(key), key));
    }
}
