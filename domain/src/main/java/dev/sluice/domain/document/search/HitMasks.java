package dev.sluice.domain.document.search;

import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Masks what a key's name does not show: paths inside hits at any depth, entries that name one of several indices or an
 * alias, and fetched fields that are another view of a masked one.
 */
final class HitMasks implements MaskPlan {
    private final SearchedFields fields;
    private final boolean fetchesHidden;

    HitMasks(SearchedFields fields, boolean fetchesHidden) {
        this.fields = fields;
        this.fetchesHidden = fetchesHidden;
    }

    @Override
    public Value apply(String key, Value value, Consumer<String> masked) {
        if (!key.equals(SearchOperation.DOCUMENTS)) {
            return inReply(value, masked);
        }
        return each(value, field -> switch (field.name()) {
            case SearchOperation.FETCHED -> inFields(field.value(), "", false, masked);
            case SearchOperation.INNER_HITS -> inReply(field.value(), masked);
            // Highlights come from open fields only, under their own names.
            case SearchOperation.HIGHLIGHTS -> field.value();
            default -> field(field, "", true, masked);
        });
    }

    @Override
    public @Nullable TableName table() {
        return fields.table();
    }

    @Override
    public String screenError(String message) {
        return fetchesHidden
                ? "The search failed, and the server's reason is withheld because it could quote a masked value. To see"
                        + " it, leave masked fields out of fields, docvalue_fields and stored_fields."
                : message;
    }

    /** Looks for hits as the server writes them, in aggregations, suggestions and inner hits. */
    private Value inReply(Value reply, Consumer<String> masked) {
        StringBuilder nested = new StringBuilder();
        for (Value level = Trees.at(reply, "_nested"); level != null; level = Trees.at(level, "_nested")) {
            nested.append(Trees.text(level, "field")).append('.');
        }
        // The caller may call an aggregation anything, but its result is always an object.
        boolean hit = Stream.of("_index", "_score")
                .map(key -> Trees.at(reply, key))
                .anyMatch(value -> value != null && !(value instanceof Value.Obj));
        if (reply instanceof Value.Arr(List<Value> items)) {
            return new Value.Arr(
                    items.stream().map(item -> inReply(item, masked)).toList());
        }
        return each(hit ? withoutIgnored(reply) : reply, field -> {
            if (hit && field.name().equals("_source")) {
                return inFields(field.value(), nested.toString(), true, masked);
            }
            if (hit && field.name().equals("fields")) {
                return inFields(field.value(), "", false, masked);
            }
            return inReply(field.value(), masked);
        });
    }

    /** These tell which values were too long or malformed to index, and what they were. */
    private static Value withoutIgnored(Value hit) {
        return Trees.with(Trees.with(hit, "_ignored", null), "ignored_field_values", null);
    }

    /** @param stored whether this is the stored document, rather than what the index holds under each name */
    private Value inFields(Value value, String prefix, boolean stored, Consumer<String> masked) {
        if (value instanceof Value.Arr(List<Value> items)) {
            return new Value.Arr(items.stream()
                    .map(item -> inFields(item, prefix, stored, masked))
                    .toList());
        }
        return each(value, field -> field(field, prefix, stored, masked));
    }

    private Value field(Value.Field field, String prefix, boolean stored, Consumer<String> masked) {
        String path = prefix + field.name();
        if (stored ? fields.masksStored(path, kindOf(field.value())) : fields.isHidden(path)) {
            masked.accept(path);
            return KeyMask.hide(field.value());
        }
        return inFields(field.value(), path + ".", stored, masked);
    }

    private static Value each(Value value, Function<Value.Field, Value> change) {
        return value instanceof Value.Obj(List<Value.Field> fields)
                ? new Value.Obj(fields.stream()
                        .map(field -> new Value.Field(field.name(), change.apply(field)))
                        .toList())
                : value;
    }

    private static Column.Kind kindOf(Value value) {
        if (value instanceof Value.Bool) {
            return Column.Kind.BOOLEAN;
        }
        return value instanceof Value.Num ? Column.Kind.NUMBER : Column.Kind.OTHER;
    }
}
