package dev.sluice.domain.document.mongo;

import dev.sluice.domain.guard.Derivation;
import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.guard.DerivedKeys;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says which collections a view reads, and which paths go into each field that it makes. A field is known by its own key
 * alone, whatever its depth and stage: that can only mask more.
 */
public final class ViewPipeline {
    private static final Set<String> FILTERS = Set.of("$match", "$sort", "$unwind", "$unset", "$redact", "$literal");

    /** Under these, an object's keys are those of the result. Under any other operator they name its arguments. */
    private static final Set<String> KEEP_KEYS = Set.of(
            "$project",
            "$addFields",
            "$set",
            "$group",
            "$bucket",
            "$bucketAuto",
            "$setWindowFields",
            "$fill",
            "$facet",
            "$lookup",
            "$unionWith",
            "$replaceWith",
            "$mergeObjects",
            "$push",
            "$addToSet",
            "$first",
            "$last");

    private final TableName view;
    private final Set<TableName> reads = new HashSet<>();
    private final Map<String, Set<Input>> inputs = new HashMap<>();

    private ViewPipeline(TableName view) {
        this.view = view;
    }

    /** Takes the options that {@code listCollections} gives. They are empty where the account may not see them. */
    public static Derivation of(TableName view, Value options) {
        String source = Trees.text(options, "viewOn");
        ViewPipeline pipeline = new ViewPipeline(view);
        pipeline.read(source);
        for (Value stage : Trees.items(options, "pipeline")) {
            pipeline.findJoins(stage);
            pipeline.visit(stage, DerivedKeys.EVERY_KEY, true);
        }
        return new Derivation(pipeline.reads, pipeline.inputs, source != null);
    }

    private void read(@Nullable String collection) {
        if (collection != null) {
            reads.add(new TableName(view.schema(), collection));
        }
    }

    private void findJoins(Value value) {
        read(Trees.text(value, "$lookup", "from"));
        read(Trees.text(value, "$graphLookup", "from"));
        read(Trees.text(value, "$unionWith", "coll"));
        read(Trees.text(value, "$unionWith"));
        Trees.fields(value).forEach(field -> findJoins(field.value()));
        if (value instanceof Value.Arr array) {
            array.items().forEach(this::findJoins);
        }
    }

    private void visit(Value value, String field, boolean keysAreFields) {
        if (value instanceof Value.Text(String text) && text.startsWith("$")) {
            add(field, text.replaceFirst("^\\$\\$?", ""));
        }
        if (value instanceof Value.Arr array) {
            array.items().forEach(item -> visit(item, field, keysAreFields));
        }
        Trees.fields(value).forEach(inner -> visit(inner.name(), inner.value(), field, keysAreFields));
    }

    private void visit(String key, Value value, String field, boolean keysAreFields) {
        switch (key) {
            case "$replaceRoot" -> Trees.fields(value).forEach(root -> visit(root.value(), field, true));
            case "$sortByCount" -> visit(value, "_id", false);
            // It turns keys into values, which no name then marks.
            case "$objectToArray" -> add(field, DerivedKeys.EVERY_KEY);
            case "$getField" -> Value.strings(value).forEach(name -> add(field, name.replaceFirst("^\\$\\$?", "")));
            case "$geoNear", "$graphLookup" -> {}
            default -> {
                if (!key.startsWith("$")) {
                    String made =
                            key.equals("groupBy") ? "_id" : FieldPath.of(key).last();
                    visit(value, keysAreFields ? made : field, keysAreFields);
                } else if (!FILTERS.contains(key)) {
                    visit(value, field, keysAreFields && KEEP_KEYS.contains(key));
                }
            }
        }
    }

    private void add(String field, String path) {
        inputs.computeIfAbsent(field, _ -> new HashSet<>()).add(Input.named(path));
    }
}
