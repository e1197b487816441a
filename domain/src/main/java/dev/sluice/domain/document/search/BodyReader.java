package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Walks a search body by the {@link Grammar}, and returns the body to send. One reader serves one walk. */
final class BodyReader {
    private static final Set<BodyPart> EXACT = Set.of(BodyPart.TERM, BodyPart.TERMS, BodyPart.MATCH);

    /** What these parts do with a field that is named inside them, for a refusal's wording. */
    private static final Map<BodyPart, String> USES = Map.of(
            BodyPart.QUERY,
            "searched",
            BodyPart.AGGS,
            "aggregated",
            BodyPart.SORT,
            "sorted on",
            BodyPart.COLLAPSE,
            "collapsed on",
            BodyPart.HIGHLIGHT,
            "highlighted",
            BodyPart.SUGGEST,
            "used for suggestions");

    private static final Set<String> RUNTIME_TYPES =
            Set.of("keyword", "long", "double", "date", "boolean", "ip", "geo_point");

    private final SearchedFields fields;
    private final FieldLists lists;
    private final Set<TableName> lookups = new LinkedHashSet<>();
    private PseudonymBuckets buckets;
    private boolean fetchesHidden;
    private boolean lookedUp;

    /** A place in the body: the key that leads to it, and what a field that is named there is used for. */
    private record Place(String key, String use) {}

    BodyReader(SearchedFields fields) {
        this.fields = fields;
        this.lists = new FieldLists(fields);
        this.buckets = new PseudonymBuckets(fields.leeway(), Value.NULL);
    }

    Value.Obj read(Value.Obj body) {
        buckets = new PseudonymBuckets(fields.leeway(), body);
        return (Value.Obj) read(BodyPart.BODY, body, new Place("the search body", "searched"));
    }

    PseudonymBuckets buckets() {
        return buckets;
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

    private Value read(BodyPart part, Value value, Place place) {
        if (buckets.allows(value) || (part == BodyPart.TERM && place.key().equals("term") && isHarmlessTerm(value))) {
            return value;
        }
        if (part == BodyPart.NAMED_QUERIES) {
            return read(value instanceof Value.Arr ? BodyPart.QUERY : BodyPart.QUERIES, value, place);
        }
        if (value instanceof Value.Arr array) {
            return array.map(item -> read(part, item, place));
        }
        Shape shape = Grammar.of(part);
        if (shape == null) {
            readLeaf(part, value, place);
            return value;
        }
        Place inside = new Place(place.key(), USES.getOrDefault(part, place.use()));
        if (value instanceof Value.Obj object) {
            return finish(part, readObject(part, shape, object, inside));
        }
        if (shape.bare() == null && !(value instanceof Value.Null)) {
            throw Code.BAD_ARGUMENT.refusal(place.key() + " must hold a JSON object.");
        }
        return shape.bare() == null ? value : read(shape.bare(), value, inside);
    }

    /** Whether a term query tests a masked field for being empty, or is the body's one lookup of a value that the caller has. */
    private boolean isHarmlessTerm(Value query) {
        List<Value.Field> terms = Trees.fields(query);
        if (terms.size() != 1 || !fields.isHidden(terms.getFirst().name())) {
            return false;
        }
        String name = terms.getFirst().name();
        Value term = terms.getFirst().value();
        Value supplied = Trees.fields(term).size() == 1 ? Trees.at(term, "value") : term;
        if (Value.of("").equals(supplied)) {
            return fields.leeway().isText(name);
        }
        boolean looksUp = !lookedUp && fields.leeway().lookup(name).accepts(supplied);
        lookedUp |= looksUp;
        return looksUp;
    }

    private void readLeaf(BodyPart part, Value value, Place place) {
        switch (part) {
            case DATA -> {
                requireDistinctKeys(value);
                Trees.fields(value).forEach(field -> read(BodyPart.DATA, field.value(), place));
            }
            case SCALAR -> {
                var _ = scalar(value, place);
            }
            case FORMULA -> Formulas.check(scalar(value, place));
            case FIELD -> fields.requireOpen(scalar(value, place), place.use(), false);
            case FETCHED -> fetchesHidden |= fields.coversHidden(scalar(value, place));
            default -> throw KeyRefusals.never(part, place.key());
        }
    }

    private Value.Obj readObject(BodyPart part, Shape shape, Value.Obj object, Place place) {
        requireDistinctKeys(object);
        Fields read = new Fields();
        for (Value.Field entry : object.fields()) {
            String key = entry.name();
            Value value = entry.value();
            BodyPart inner = shape.keys().get(key);
            // An option such as boost takes a scalar. Over anything else, the server reads the same key as a field.
            if (shape.byField() != null
                    && (inner == null || (inner == BodyPart.SCALAR && holdsStructure(part, value)))) {
                fields.requireOpen(key, place.use(), EXACT.contains(part) && Trees.at(value, "fuzziness") == null);
                inner = shape.byField();
            } else if (inner == null) {
                inner = shape.byName();
            }
            if (inner == null) {
                throw KeyRefusals.unknownKey(key, place.key(), shape);
            }
            read.put(key, read(inner, value, new Place(key, place.use())));
        }
        return read.build();
    }

    private static boolean holdsStructure(BodyPart part, Value value) {
        return value instanceof Value.Obj || (value instanceof Value.Arr && part != BodyPart.KNN);
    }

    /** Applies what the grammar cannot say: keys that have a meaning only together. */
    private Value finish(BodyPart part, Value.Obj object) {
        return switch (part) {
            case MULTI_MATCH -> lists.ofTextQuery(object);
            case QUERY_STRING -> lists.ofQueryString(object);
            case MORE_LIKE_THIS -> lists.ofMoreLikeThis(object);
            case HIGHLIGHT -> lists.ofHighlight(object);
            case TERMS_LOOKUP, INDEXED_SHAPE -> lookUp(object);
            case LIKED -> {
                Trees.texts(object, "_index").forEach(index -> lookups.add(IndexNames.ofLookup(index)));
                yield object;
            }
            case FETCH -> {
                // A format can be a test: mvt(z/x/y) returns a point only if it lies in that tile.
                if (object.get("format") != null) {
                    Trees.texts(object, "field").forEach(name -> fields.requireOpen(name, "formatted", false));
                }
                yield object;
            }
            case FORMULA_SCRIPT -> {
                if (!Trees.texts(object, "lang").stream().allMatch("painless"::equals)) {
                    throw Code.STATEMENT_REFUSED.refusal("A formula is read as Painless. Leave lang out.");
                }
                yield object;
            }
            case EXISTS, PRESENCE -> {
                Trees.texts(object, "field").forEach(fields::mention);
                yield object;
            }
            case RUNTIME_MAPPINGS -> {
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
