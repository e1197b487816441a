package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Walks a search body by the {@link Grammar}, and returns the body to send. One reader serves one walk. */
final class BodyReader {
    private static final Set<String> EXACT = Set.of("term", "terms", "match");
    private static final Set<String> RUNTIME_TYPES =
            Set.of("keyword", "long", "double", "date", "boolean", "ip", "geo_point");

    private final SearchedFields fields;
    private final FieldLists lists;
    private final Set<TableName> lookups = new LinkedHashSet<>();
    private boolean fetchesHidden;

    /** A place in the body: the key that leads to it, and what a field that is named there is used for. */
    private record Place(String key, String use) {}

    BodyReader(SearchedFields fields) {
        this.fields = fields;
        this.lists = new FieldLists(fields);
    }

    Value.Obj read(Value.Obj body) {
        return (Value.Obj) read("body", body, new Place("the search body", "searched"));
    }

    /** The indices that the body reads documents from, beside its target. */
    Set<TableName> lookups() {
        return lookups;
    }

    /** Whether the server will load masked values by name, and so may quote one if it fails to. */
    boolean fetchesHidden() {
        return fetchesHidden;
    }

    /** Whether a pattern or a default was narrowed to leave masked fields out. */
    boolean narrowed() {
        return lists.narrowed();
    }

    private Value read(String rule, Value value, Place place) {
        // Filters come as an array of queries, or as an object that names each.
        if (rule.equals("named_queries")) {
            return read(value instanceof Value.Arr ? "query" : "queries", value, place);
        }
        if (value instanceof Value.Arr(List<Value> items)) {
            return new Value.Arr(
                    items.stream().map(item -> read(rule, item, place)).toList());
        }
        Shape shape = Grammar.SHAPES.get(rule);
        if (shape == null) {
            readLeaf(rule, value, place);
            return value;
        }
        Place inside = new Place(place.key(), Grammar.USES.getOrDefault(rule, place.use()));
        if (value instanceof Value.Obj object) {
            return finish(rule, readObject(rule, shape, object, inside));
        }
        if (shape.bare() == null && !(value instanceof Value.Null)) {
            throw Code.BAD_ARGUMENT.refusal(place.key() + " must hold a JSON object.");
        }
        return shape.bare() == null ? value : read(shape.bare(), value, inside);
    }

    private void readLeaf(String rule, Value value, Place place) {
        switch (rule) {
            case "data" -> {
                requireDistinctKeys(value);
                Trees.fields(value).forEach(field -> read("data", field.value(), place));
            }
            case "plain" -> {
                var _ = scalar(value, place);
            }
            case "field" -> fields.requireOpen(scalar(value, place), place.use(), false);
            case "fetched" -> fetchesHidden |= fields.coversHidden(scalar(value, place));
            default -> throw Refusals.never(rule, place.key());
        }
    }

    private Value.Obj readObject(String rule, Shape shape, Value.Obj object, Place place) {
        requireDistinctKeys(object);
        Fields read = new Fields();
        for (Value.Field entry : object.fields()) {
            String key = entry.name();
            Value value = entry.value();
            String inner = shape.keys().get(key);
            // An option such as boost takes a scalar. Over anything else, the server reads the same key as a field.
            if (shape.byField() != null && (inner == null || ("plain".equals(inner) && holdsStructure(rule, value)))) {
                fields.requireOpen(key, place.use(), EXACT.contains(rule) && Trees.at(value, "fuzziness") == null);
                inner = shape.byField();
            } else if (inner == null) {
                inner = shape.byName();
            }
            if (inner == null) {
                throw Refusals.unknownKey(key, place.key(), shape);
            }
            read.put(key, read(inner, value, new Place(key, place.use())));
        }
        return read.build();
    }

    private static boolean holdsStructure(String rule, Value value) {
        return value instanceof Value.Obj || (value instanceof Value.Arr && !rule.equals("knn"));
    }

    /** Applies what the grammar cannot say: keys that have a meaning only together. */
    private Value finish(String rule, Value.Obj object) {
        return switch (rule) {
            case "multi_match" -> lists.ofTextQuery(object);
            case "query_string" -> lists.ofQueryString(object);
            case "more_like_this" -> lists.ofMoreLikeThis(object);
            case "highlight" -> lists.ofHighlight(object);
            case "terms_lookup", "indexed_shape" -> lookUp(object);
            case "liked" -> {
                Trees.texts(object, "_index").forEach(index -> lookups.add(IndexNames.ofLookup(index)));
                yield object;
            }
            case "fetch" -> {
                // A format can be a test: mvt(z/x/y) returns a point only if it lies in that tile.
                if (object.get("format") != null) {
                    Trees.texts(object, "field").forEach(name -> fields.requireOpen(name, "formatted", false));
                }
                yield object;
            }
            case "runtime_mappings" -> {
                object.fields().forEach(this::requireReadable);
                yield object;
            }
            default -> object;
        };
    }

    /** The defaults are those of indexed_shape. A terms lookup has none, and the server says so. */
    private Value lookUp(Value.Obj lookup) {
        TableName index = IndexNames.ofLookup(Objects.requireNonNullElse(Trees.text(lookup, "index"), "shapes"));
        lookups.add(index);
        fields.requireStoredValue(
                index, Objects.requireNonNullElse(Trees.text(lookup, "path"), "shape"), "looked up", true);
        if (lookup.fields().stream().anyMatch(field -> field.value() instanceof Value.Arr)) {
            throw Code.BAD_ARGUMENT.refusal("A lookup takes one index, one id and one path, and no arrays.");
        }
        return lookup;
    }

    /** A runtime field without a script reads the stored value at its own name, and as a keyword prints any object. */
    private void requireReadable(Value.Field runtime) {
        String type = Trees.text(runtime.value(), "type");
        if (type == null || !RUNTIME_TYPES.contains(type)) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "A runtime field needs one of the types " + new TreeSet<>(RUNTIME_TYPES) + ".");
        }
        fields.requireStoredValue(null, runtime.name(), "read by a runtime field", type.equals("keyword"));
    }

    private static String scalar(Value value, Place place) {
        if (value instanceof Value.Obj) {
            throw Code.BAD_ARGUMENT.refusal(place.key() + " takes a string, number or boolean here, not an object.");
        }
        return Objects.requireNonNullElse(Trees.text(value), "");
    }

    /** Which of two equal keys counts would be the server's choice, and might not be the one that was judged. */
    private static void requireDistinctKeys(Value object) {
        Set<String> seen = new HashSet<>();
        for (Value.Field field : Trees.fields(object)) {
            if (!seen.add(field.name())) {
                throw Code.BAD_ARGUMENT.refusal("The key " + field.name() + " appears twice in one object. Keep one;"
                        + " to combine queries, list them in a bool query.");
            }
        }
    }
}
