package dev.sluice.domain.value;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds and replaces parts of a JSON tree. A part that is absent, or of another type, counts as empty. */
public final class Trees {
    public static final Value.Obj EMPTY = new Value.Obj(List.of());

    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?");

    private Trees() {}

    public static @Nullable Value at(@Nullable Value tree, String... keys) {
        Value found = tree;
        for (String key : keys) {
            found = found instanceof Value.Obj object ? object.get(key) : null;
        }
        return found;
    }

    /** A scalar as text, since the server takes a number or a boolean wherever it takes a string. */
    public static @Nullable String text(@Nullable Value tree, String... keys) {
        return switch (at(tree, keys)) {
            case Value.Text(String text) -> text;
            case Value.Num(String digits) -> digits;
            case Value.Bool(boolean flag) -> String.valueOf(flag);
            case null -> null;
            case Value.Null _, Value.JsonText _, Value.Arr _, Value.Obj _ -> null;
        };
    }

    /** Zero for anything but a number, or a text that is one. */
    public static double number(@Nullable Value tree, String... keys) {
        String text = text(tree, keys);
        return text != null && NUMBER.matcher(text).matches() ? Double.parseDouble(text) : 0;
    }

    public static List<Value.Field> fields(@Nullable Value tree, String... keys) {
        return at(tree, keys) instanceof Value.Obj object ? object.fields() : List.of();
    }

    /** An array's items. A lone value counts as an array of one, as it does for the server. */
    public static List<Value> items(@Nullable Value tree, String... keys) {
        Value found = at(tree, keys);
        if (found instanceof Value.Arr array) {
            return array.items();
        }
        return found == null || found instanceof Value.Null ? List.of() : List.of(found);
    }

    public static List<String> texts(@Nullable Value tree, String... keys) {
        List<String> texts = new ArrayList<>();
        for (Value item : items(tree, keys)) {
            String text = text(item);
            if (text != null) {
                texts.add(text);
            }
        }
        return texts;
    }

    /** The object with this key set, or removed if the value is null. */
    public static Value.Obj with(Value tree, String key, @Nullable Value value) {
        Fields changed = new Fields();
        for (Value.Field field : fields(tree)) {
            if (!field.name().equals(key)) {
                changed.put(field.name(), field.value());
            }
        }
        return changed.put(key, value).build();
    }

    /** The tree with each text in it changed. Keys stay. */
    public static Value withTexts(Value tree, UnaryOperator<String> change) {
        return switch (tree) {
            case Value.Text(String text) -> Value.of(change.apply(text));
            case Value.Arr array -> array.map(item -> withTexts(item, change));
            case Value.Obj object -> object.map(field -> withTexts(field.value(), change));
            case Value.Null _, Value.Bool _, Value.Num _, Value.JsonText _ -> tree;
        };
    }

    public static Value.Obj object(String key, Value value) {
        return new Value.Obj(List.of(new Value.Field(key, value)));
    }
}
