package dev.sluice.domain.document.search;

import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Masks a whole reply. Most of its keys are not stored names but the caller's labels, as in an aggregation called
 * {@code total_tokens}, so the hits are found first, at any depth. Their documents are masked by path and by key, and
 * their fetched fields by what the mapping says is behind each name.
 */
final class HitMasks implements MaskPlan {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_-]++");

    private final SearchedFields fields;
    private final Masking masking;
    private final Json json;
    private final boolean fetchesHidden;
    private final PseudonymBuckets buckets;
    private final Map<Consumer<String>, Walk> walks = new HashMap<>();

    HitMasks(SearchedFields fields, Masking masking, Json json, boolean fetchesHidden, PseudonymBuckets buckets) {
        this.buckets = buckets;
        this.fields = fields;
        this.masking = masking;
        this.json = json;
        this.fetchesHidden = fetchesHidden;
    }

    @Override
    public boolean masksAll(String key) {
        return true;
    }

    @Override
    public Value apply(String key, Value value, Consumer<String> masked) {
        // One walk serves a whole answer, so that each key is decided once.
        Walk walk = walks.computeIfAbsent(masked, Walk::new);
        if (hasBuckets(key)) {
            buckets.names().forEach(masked);
            return walk.reply(buckets.withKeys(value, KeyMask::hide));
        }
        return key.equals(SearchOperation.DOCUMENTS) ? walk.document(value) : walk.reply(value);
    }

    @Override
    public Value pseudonymize(String key, Value stored, Value masked, Pseudonyms pseudonyms) {
        if (hasBuckets(key)) {
            return new Walk(_ -> {}).reply(buckets.withKeys(stored, pseudonyms::of));
        }
        return key.equals(SearchOperation.DOCUMENTS)
                ? pseudonyms.within(
                        stored,
                        masked,
                        (path, _) -> isStored(path) && fields.leeway().pseudonymizesStored(path))
                : masked;
    }

    private boolean hasBuckets(String key) {
        return (key.equals(SearchOperation.AGGREGATIONS) || key.equals(SearchOperation.BUCKETS))
                && !buckets.names().isEmpty();
    }

    private static boolean isStored(String path) {
        return Stream.of(SearchOperation.FETCHED, SearchOperation.HIGHLIGHTS, SearchOperation.INNER_HITS)
                .noneMatch(key -> path.startsWith(key + "."));
    }

    @Override
    public @Nullable TableName table() {
        return fields.table();
    }

    @Override
    public String maskError(String message) {
        return fetchesHidden
                ? "The search failed, and the server's reason is withheld because it could quote a masked value. To see"
                        + " it, leave masked fields out of fields, docvalue_fields and stored_fields."
                : message;
    }

    private final class Walk {
        private final Consumer<String> masked;
        private final KeyMask keys;
        private final KeyMask storedKeys;

        /** The paths at which stored text held JSON with a masked key. A hit's source comes before its highlights. */
        private final Set<String> jsonWithMaskedKeys = new HashSet<>();

        Walk(Consumer<String> masked) {
            this.masked = masked;
            this.keys = new KeyMask(masking, fields.table(), json, masked);
            List<Glob> unmask = new ArrayList<>(masking.unmask());
            fields.sparedDates().stream()
                    .filter(path -> !path.contains("*"))
                    .map(Glob::new)
                    .forEach(unmask::add);
            this.storedKeys = new KeyMask(new Masking(masking.mask(), unmask), fields.table(), json, masked);
        }

        /** The store gives a stored field that is named like one of these keys another underscore. */
        Value document(Value document) {
            return each(besideKeys(document), field -> switch (field.name()) {
                case SearchOperation.FETCHED -> byPath(field.value(), "", false);
                case SearchOperation.HIGHLIGHTS -> highlights(field.value());
                case SearchOperation.INNER_HITS -> reply(field.value());
                default ->
                    Trees.fields(source(new Value.Obj(List.of(field)), ""))
                            .getFirst()
                            .value();
            });
        }

        /** Looks for hits as the server writes them, in aggregations, suggestions and inner hits. */
        Value reply(Value reply) {
            if (reply instanceof Value.Arr array) {
                return array.map(this::reply);
            }
            // The caller may call an aggregation anything, but its result is always an object.
            boolean hit = Stream.of("_index", "_score")
                    .map(key -> Trees.at(reply, key))
                    .anyMatch(value -> value != null && !(value instanceof Value.Obj));
            return hit ? hit(reply) : each(reply, field -> reply(field.value()));
        }

        private Value hit(Value hit) {
            StringBuilder nested = new StringBuilder();
            for (Value level = Trees.at(hit, "_nested"); level != null; level = Trees.at(level, "_nested")) {
                nested.append(Trees.text(level, "field")).append('.');
            }
            Value kept = hit;
            // These repeat stored values under no field's name, or tell which were too long to index.
            for (String key : List.of("_routing", "_ignored", "ignored_field_values")) {
                kept = Trees.with(kept, key, null);
            }
            return each(kept, field -> switch (field.name()) {
                case "_source" ->
                    source(nested.isEmpty() ? besideKeys(field.value()) : field.value(), nested.toString());
                case "fields" -> byPath(field.value(), "", false);
                case "highlight" -> highlights(field.value());
                default -> reply(field.value());
            });
        }

        /** Masks a document's top-level values by their keys, or for want of them. */
        private Value besideKeys(Value document) {
            if (!(document instanceof Value.Obj object)) {
                return document;
            }
            List<String> names = object.fields().stream().map(Value.Field::name).toList();
            return keys.bySibling(object, "").map(field -> {
                if (!fields.keyed.lacksKey(field.name(), names)) {
                    return field.value();
                }
                masked.accept(field.name());
                return KeyMask.hide(field.value());
            });
        }

        private Value source(Value source, String prefix) {
            return storedKeys.apply(byPath(source, prefix, true));
        }

        /** A fragment starts anywhere in its text and has tags in it, so JSON that it is cut from cannot be masked by key. */
        private Value highlights(Value highlights) {
            return each(byPath(highlights, "", false), field -> {
                boolean hidden = jsonWithMaskedKeys.stream().anyMatch((field.name() + ".")::startsWith)
                        || Trees.texts(field.value()).stream().anyMatch(this::namesMaskedKey);
                if (hidden) {
                    masked.accept(field.name());
                }
                return hidden ? KeyMask.hide(field.value()) : field.value();
            });
        }

        private boolean namesMaskedKey(String fragment) {
            return (fragment.contains("\":") || fragment.contains("&quot;:"))
                    && WORD.matcher(fragment).results().anyMatch(word -> masking.mayMask(word.group()));
        }

        /** @param stored whether this is the stored document, rather than what the index holds under each name */
        private Value byPath(Value value, String prefix, boolean stored) {
            if (value instanceof Value.Arr array) {
                return array.map(item -> byPath(item, prefix, stored));
            }
            if (!(value instanceof Value.Obj)) {
                Value safe = keys.applyIn(holderAt(prefix), value);
                if (stored && !Value.same(safe, value)) {
                    jsonWithMaskedKeys.add(prefix);
                }
                return safe;
            }
            List<String> names =
                    Trees.fields(value).stream().map(Value.Field::name).toList();
            return each(value, field -> {
                String path = prefix + field.name();
                if (stored
                        ? fields.masksStored(path, kindOf(field.value()))
                                || (!prefix.isEmpty() && fields.keyed.lacksKey(path, names))
                        : fields.isHidden(path)) {
                    masked.accept(path);
                    return KeyMask.hide(field.value());
                }
                return byPath(field.value(), path + ".", stored);
            });
        }

        /** Null if {@code unmask} names the field or one that it is in. */
        private @Nullable String holderAt(String prefix) {
            String path = prefix.substring(0, Math.max(0, prefix.length() - 1));
            boolean exempt = !masking.unmask().isEmpty()
                    && Stream.concat(Stream.of(path), Stream.of(path.split("\\.")))
                            .anyMatch(name -> masking.unmasks(sources(), name));
            return exempt ? null : path.substring(path.lastIndexOf('.') + 1);
        }

        /** Changes each field of an object. A scalar may be text that holds JSON, with masked keys of its own. */
        private Value each(Value value, Function<Value.Field, Value> change) {
            return value instanceof Value.Obj object ? object.map(change) : keys.apply(value);
        }
    }

    private static Column.Kind kindOf(Value value) {
        if (value instanceof Value.Bool) {
            return Column.Kind.BOOLEAN;
        }
        return value instanceof Value.Num ? Column.Kind.NUMBER : Column.Kind.OTHER;
    }
}
