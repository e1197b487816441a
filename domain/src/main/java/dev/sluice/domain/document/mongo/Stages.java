package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline to any depth, and returns it as it must be sent. A stage that is not here is refused. */
final class Stages {
    private static final Set<String> IN_UPDATES =
            Set.of("$addFields", "$set", "$project", "$unset", "$replaceRoot", "$replaceWith");

    private static final Set<String> STATISTICS = Set.of("$indexStats", "$collStats");

    /** The server's name, the literals of a partial index, and pages of the storage engine's counters and settings. */
    private static final List<String> NOT_OF_THE_STATISTICS =
            List.of("host", "spec.partialFilterExpression", "storageStats.wiredTiger", "storageStats.indexDetails");

    private final Walk walk;
    private final Expressions expressions;
    private final Filters filters;
    private final Projections projections;
    private final Joins joins;
    private final Outputs outputs;

    Stages(Walk walk, Expressions expressions) {
        this.walk = walk;
        this.expressions = expressions;
        this.filters = new Filters(walk, expressions, true);
        this.projections = new Projections(walk, expressions, filters, false);
        this.joins = new Joins(walk, expressions, filters, this::nested);
        this.outputs = new Outputs(walk, expressions, this::ofUpdate);
    }

    Value.Arr read(@Nullable Value pipeline) {
        List<Value> read = new ArrayList<>();
        Set<String> checkedFields = Set.of();
        Value.Obj sortBefore = Trees.EMPTY;
        boolean sortWasChecked = false;
        for (Value item : MongoTrees.asList(pipeline, "pipeline")) {
            Value.Field stage = only(item);
            Value body = stage.name().equals("$sort") ? sort(stage.value(), checkedFields) : stage(stage);
            List<Value> checks = walk.takeChecks();
            Optional<GroupLeaders> leaders = stage.name().equals("$group")
                    ? GroupLeaders.of(sortBefore, (Value.Obj) stage.value(), walk)
                    : Optional.empty();
            if (leaders.isPresent()) {
                if (sortWasChecked) {
                    read.remove(read.size() - 2);
                }
                read.addAll(leaders.get().stages(walk.tripwires));
            } else {
                if (!checks.isEmpty()) {
                    read.add(Trees.object("$match", Trees.object("$and", new Value.Arr(checks))));
                }
                read.add(Trees.object(stage.name(), body));
            }
            sortBefore = stage.name().equals("$sort") ? (Value.Obj) body : Trees.EMPTY;
            sortWasChecked = stage.name().equals("$sort") && !checks.isEmpty();
            walk.reshaped |= !StoredPlaces.SELECTING.contains(stage.name());
            walk.pseudonyms = walk.pseudonyms.at(walk.pseudonyms.places().after(stage.name(), stage.value()));
            if (STATISTICS.contains(stage.name())) {
                read.add(Trees.object("$unset", Value.texts(NOT_OF_THE_STATISTICS)));
            }
            checkedFields = switch (stage.name()) {
                case "$group", "$bucket", "$bucketAuto", "$sortByCount" ->
                    walk.fields.masksGroupKey() ? Set.of() : Set.of("_id");
                case "$match", "$sort", "$limit", "$skip" -> checkedFields;
                default -> Set.of();
            };
        }
        return new Value.Arr(read);
    }

    /** A pipeline inside a stage, where pseudonyms are masks. */
    private Value nested(Value pipeline) {
        PseudonymFields outer = walk.pseudonyms;
        walk.pseudonyms = outer.at(StoredPlaces.NONE);
        Value read = read(pipeline);
        walk.pseudonyms = outer;
        return read;
    }

    /** The pipeline form of an update. */
    Value.Arr ofUpdate(Value pipeline) {
        walk.reshaped = true;
        Projections storing = new Projections(walk, expressions, filters, true);
        return MongoTrees.mapItems(MongoTrees.asList(pipeline, "update"), item -> {
            Value.Field stage = only(item);
            if (!IN_UPDATES.contains(stage.name())) {
                throw Code.STATEMENT_REFUSED.refusal("An update's pipeline takes only "
                        + IN_UPDATES.stream().sorted().collect(Collectors.joining(", ")) + ", and not " + stage.name()
                        + ".");
            }
            return Trees.object(stage.name(), reshaping(stage, storing));
        });
    }

    private static Value.Field only(Value stage) {
        List<Value.Field> keys = MongoTrees.asObject(stage, "Each stage").fields();
        if (keys.size() != 1) {
            throw Code.BAD_ARGUMENT.refusal("Each stage is an object with one key, such as {\"$match\":{…}}.");
        }
        return keys.getFirst();
    }

    private Value stage(Value.Field stage) {
        String name = stage.name();
        Value body = stage.value();
        if (IN_UPDATES.contains(name)) {
            return reshaping(stage, projections);
        }
        return switch (name) {
            case "$limit", "$skip", "$sample", "$count", "$indexStats" -> body;
            case "$collStats" ->
                MongoTrees.withKeys(body, name, List.of("latencyStats", "storageStats", "count", "queryExecStats"));
            case "$match" -> filters.read(body);
            case "$group" -> group(MongoTrees.asObject(body, name));
            case "$sortByCount" -> groupKey(body);
            case "$bucket" -> options(name, body, "groupBy", "output", "boundaries", "default");
            case "$bucketAuto" -> options(name, body, "groupBy", "output", "buckets", "granularity");
            case "$setWindowFields" -> options(name, body, "partitionBy", "sortBy", "output");
            case "$densify" -> options(name, body, "field", "partitionByFields", "range");
            case "$fill" -> options(name, body, "partitionBy", "partitionByFields", "sortBy", "output");
            case "$unwind" -> unwind(body);
            case "$facet" -> MongoTrees.mapFields(MongoTrees.asObject(body, name), (_, pipeline) -> nested(pipeline));
            case "$documents" -> expressions.carried(body);
            case "$redact" -> {
                // It evaluates its expression inside every subdocument, masked ones too.
                walk.check(FieldPath.ROOT, "redacted");
                yield expressions.tested(body);
            }
            case "$geoNear" -> geoNear(body);
            case "$lookup" -> joins.lookup(body);
            case "$graphLookup" -> joins.graphLookup(body);
            case "$unionWith" -> joins.unionWith(body);
            case "$out" -> outputs.out(body);
            case "$merge" -> outputs.merge(body);
            default -> throw MongoTrees.unknown("a pipeline stage", name);
        };
    }

    private static Value reshaping(Value.Field stage, Projections projections) {
        return switch (stage.name()) {
            case "$unset" -> stage.value();
            case "$replaceWith" -> projections.value(stage.value());
            case "$replaceRoot" ->
                MongoTrees.mapFields(
                        MongoTrees.withKeys(stage.value(), stage.name(), List.of("newRoot")),
                        (_, root) -> projections.value(root));
            default -> projections.read(stage.value(), stage.name());
        };
    }

    /** A group's key was checked as it was made. */
    private Value sort(Value body, Set<String> checkedFields) {
        walk.checkSort(new Value.Obj(MongoTrees.asObject(body, "$sort").fields().stream()
                .filter(key -> !checkedFields.contains(key.name()))
                .toList()));
        return body;
    }

    private Value group(Value.Obj body) {
        Value key = body.get("_id");
        Value.Obj accumulators = projections.accumulators(Trees.with(body, "_id", null), "$group");
        return key == null ? accumulators : Trees.with(accumulators, "_id", groupKey(key));
    }

    /** A pseudonymized field may be the key, or one field of it. */
    private Value groupKey(Value key) {
        FieldPath id = FieldPath.of("_id");
        Map<FieldPath, FieldPath> pseudonyms = new LinkedHashMap<>();
        Value read =
                key instanceof Value.Obj parts && MongoTrees.operatorOf(parts) == null && !ExtendedJson.isScalar(parts)
                        ? MongoTrees.mapFields(parts, (name, part) -> groupKeyPart(id.child(name), part, pseudonyms))
                        : groupKeyPart(id, key, pseudonyms);
        pseudonyms.forEach(walk.fields::maskGroupKey);
        return read;
    }

    private Value groupKeyPart(FieldPath at, Value part, Map<FieldPath, FieldPath> pseudonyms) {
        FieldPath field =
                Expressions.plainField(part).filter(walk.pseudonyms::has).orElse(null);
        if (field == null) {
            return expressions.inspected(part);
        }
        walk.fields.requireOpenAbove(field, "grouped by");
        pseudonyms.put(at, field);
        return walk.tripwires.withNothingMaskedInside(part, field);
    }

    /** The stages that partition, order and accumulate share these options. */
    private Value options(String stage, Value body, String... keys) {
        return MongoTrees.mapFields(MongoTrees.withKeys(body, stage, List.of(keys)), (key, value) -> {
            switch (key) {
                case "partitionBy" -> {
                    // Only a plain field lets the server take the partitions from an index.
                    Optional<FieldPath> field = Expressions.plainField(value);
                    if (field.isEmpty()) {
                        return expressions.inspected(value);
                    }
                    walk.check(field.get(), "grouped by");
                }
                case "output" -> {
                    return stage.equals("$fill") ? fillings(value) : projections.accumulators(value, key);
                }
                case "groupBy", "boundaries", "default" -> {
                    return expressions.inspected(value);
                }
                case "sortBy" -> walk.checkSort(MongoTrees.asObject(value, key));
                case "field", "partitionByFields" ->
                    MongoTrees.asTexts(value, key)
                            .forEach(path -> walk.check(FieldPath.of(path), "grouped or ordered by"));
                default -> {}
            }
            return value;
        });
    }

    private Value fillings(Value output) {
        return MongoTrees.mapFields(MongoTrees.asObject(output, "output"), (name, filling) -> {
            walk.fields.requireOpenAbove(FieldPath.of(name), "filled");
            return MongoTrees.mapFields(
                    MongoTrees.withKeys(filling, name, List.of("value", "method")),
                    (_, value) -> expressions.carried(value));
        });
    }

    private Value unwind(Value body) {
        Value path = body instanceof Value.Obj
                ? MongoTrees.withKeys(
                                body, "$unwind", List.of("path", "includeArrayIndex", "preserveNullAndEmptyArrays"))
                        .get("path")
                : body;
        walk.fields.requireOpen(
                Expressions.plainField(path)
                        .orElseThrow(() -> Code.BAD_ARGUMENT.refusal("$unwind takes a field, such as \"$items\".")),
                "unwound");
        return body;
    }

    private Value geoNear(Value body) {
        List<String> keys = List.of(
                "near",
                "distanceField",
                "distanceMultiplier",
                "includeLocs",
                "key",
                "minDistance",
                "maxDistance",
                "query",
                "spherical");
        walk.indexUses.add(new IndexUse(walk.source, IndexUse.Kind.NEAR, ""));
        return MongoTrees.mapFields(MongoTrees.withKeys(body, "$geoNear", keys), (key, value) -> switch (key) {
            case "query" -> filters.read(value);
            case "near", "minDistance", "maxDistance" -> expressions.inspected(value);
            default -> value;
        });
    }
}
