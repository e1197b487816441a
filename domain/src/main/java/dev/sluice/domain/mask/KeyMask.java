package dev.sluice.domain.mask;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Masks by key at any depth of a value: JSON columns, documents, Redis hashes, and text that holds JSON. Each text that is
 * left goes through {@link SecretText}.
 */
public final class KeyMask {
    /** Extended JSON wraps these scalars in an object. */
    private static final Map<String, Column.Kind> WRAPPED = Map.of(
            "$date", Column.Kind.TEMPORAL,
            "$numberInt", Column.Kind.NUMBER,
            "$numberLong", Column.Kind.NUMBER,
            "$numberDouble", Column.Kind.NUMBER,
            "$numberDecimal", Column.Kind.NUMBER);

    /** A key in an hstore, or in text that looks like JSON but does not parse. */
    private static final Pattern QUOTED_KEY = Pattern.compile("\"([^\"\\\\]{1,100}+)\\\\*+\"\\s*+(?::|=>)");

    /** One entry of PostgreSQL's hstore, straight after the last: {@code "key"=>"value", }. */
    private static final Pattern HSTORE_ENTRY = Pattern.compile(
            "\\G(\"((?:[^\"\\\\]++|\\\\.)*+)\"=>)(?:NULL|(\"(?:[^\"\\\\]++|\\\\.?)*+\"?))(, )?", Pattern.DOTALL);

    private static final Value MASKED = Value.of(Value.MASK);

    /** What a text that is in no column and under no key is reported as. */
    private static final String NAMELESS = "value";

    /** Keys come from the data, and an export may meet millions. */
    private static final int MOST_DECIDED = 10_000;

    private final Masking masking;
    private final SecretText secrets;
    private final List<TableName> tables;
    private final @Nullable TableName table;
    private final Json json;
    private final Consumer<String> masked;
    private final boolean off;
    private final boolean matchesPaths;
    private final Map<Key, Boolean> decided = new HashMap<>();

    /** The next document is likely to have the same keys in the same places. */
    private record Key(String path, Column column) {}

    public KeyMask(Masking masking, @Nullable TableName table, Json json, Consumer<String> masked) {
        this.masking = masking;
        this.secrets = new SecretText(masking);
        this.tables = table == null ? List.of() : List.of(table);
        this.table = table;
        this.json = json;
        this.masked = masked;
        this.off = masking.isOff();
        this.matchesPaths = !masking.mask().isEmpty() || !masking.unmask().isEmpty();
    }

    /** A masked value's stand-in. Null stays null, and an empty text stays empty. */
    public static Value hide(Value value) {
        return value instanceof Value.Null || (value instanceof Value.Text(String text) && text.isEmpty())
                ? value
                : MASKED;
    }

    public static boolean isMask(Value value) {
        return value.equals(MASKED);
    }

    /** Whether the text quotes JSON that has a masked key, however often it has been escaped. */
    public static boolean quotesMaskedKey(String text, Masking masking) {
        return quotedKeys(text).anyMatch(masking::mayMask);
    }

    static Stream<String> quotedKeys(String text) {
        return QUOTED_KEY.matcher(text).results().map(key -> key.group(1));
    }

    /** Returns the same instance when nothing in it changes. {@link Value.JsonText} comes back as a tree. */
    public Value apply(Value value) {
        // A Redis key is both the table and the only name that its string or list has.
        boolean exempt = table != null && !(value instanceof Value.Obj) && masking.unmasks(List.of(), table.name());
        return applyIn(exempt ? null : NAMELESS, value);
    }

    /** As {@link #apply}, reporting a secret in a text under the holder's name. Null means that {@code unmask} exempts it. */
    public Value applyIn(@Nullable String holder, Value value) {
        return apply(value, "", holder, 0);
    }

    private Value apply(Value value, String path, @Nullable String holder, int depth) {
        if (depth > Limits.MAX_NESTING) {
            return Value.of(Value.CUT);
        }
        return switch (value) {
            case Value.Text(String text) -> off || isFigures(text) ? value : inText(value, text, path, holder, depth);
            case Value.JsonText(String text) ->
                parse(text)
                        .map(tree -> apply(tree, path, holder, depth))
                        .orElseGet(() -> byLook(upToSecretKey(Value.of(text), text), holder));
            case Value.Arr array -> array.map(item -> apply(item, path, holder, depth + 1));
            case Value.Obj object ->
                inBinary(object, path, holder, depth)
                        .orElseGet(() -> bySibling(object, holder).map(field -> inField(field, path, holder, depth)));
            case Value.Null _, Value.Bool _, Value.Num _ -> value;
        };
    }

    private Value inField(Value.Field field, String parent, @Nullable String holder, int depth) {
        String path = !matchesPaths || parent.isEmpty() ? field.name() : parent + "." + field.name();
        if (!off && masks(field.name(), path, kindOf(field.value()))) {
            masked.accept(field.name());
            return hide(field.value());
        }
        boolean exempt = holder == null
                || field.name().equals(Value.BASE64)
                || masking.unmasks(tables, field.name())
                || (path.contains(".") && masking.unmasks(tables, path));
        if (!exempt && BarePass.holdsSecret(field.name(), field.value())) {
            masked.accept(field.name());
            return MASKED;
        }
        return apply(field.value(), path, exempt ? null : field.name(), depth + 1);
    }

    /** A list of settings names each in one field and holds it in another: {@code {"name":"DB_PASSWORD","value":…}}. */
    public Value.Obj bySibling(Value.Obj object, @Nullable String holder) {
        if (off
                || holder == null
                || object.fields().stream().noneMatch(field -> KeyValueShape.namesValue(field.name()))) {
            return object;
        }
        return object.map(field -> {
            if (!KeyValueShape.isSecretIn(object, field, masking) || masking.unmasks(tables, field.name())) {
                return field.value();
            }
            masked.accept(field.name());
            return hide(field.value());
        });
    }

    /** Binary JSON stays as it is stored unless it holds a secret. Then it shows as the text that it stands for. */
    private Optional<Value> inBinary(Value.Obj object, String path, @Nullable String holder, int depth) {
        return off
                ? Optional.empty()
                : BinaryJson.textOf(object).flatMap(text -> {
                    Value plain = Value.of(text);
                    Value safe = inText(plain, text, path, holder, depth);
                    return Value.same(safe, plain) ? Optional.empty() : Optional.of(safe);
                });
    }

    private Value inHstore(Value original, String text) {
        String safe = HSTORE_ENTRY.matcher(text).replaceAll(entry -> {
            if (entry.group(3) == null || !masks(entry.group(2), entry.group(2), Column.Kind.OTHER)) {
                return "$0";
            }
            masked.accept(entry.group(2));
            return "$1\"" + Value.MASK + "\"$4";
        });
        return safe.equals(text) ? original : Value.of(safe);
    }

    private Value byLook(Value value, @Nullable String holder) {
        if (holder == null || !(value instanceof Value.Text(String text))) {
            return value;
        }
        String safe = secrets.mask(text);
        if (safe.equals(text)) {
            return value;
        }
        masked.accept(holder);
        return Value.of(safe);
    }

    private boolean masks(String key, String path, Column.Kind kind) {
        if (decided.size() > MOST_DECIDED) {
            decided.clear();
        }
        return decided.computeIfAbsent(
                new Key(path, new Column(key, kind)), at -> masking.masksKey(table, at.path(), at.column()));
    }

    /** Text stays text, and stays exactly as stored unless it holds a secret. */
    private Value inText(Value original, String text, String path, @Nullable String holder, int depth) {
        if (text.startsWith("\"") && HSTORE_ENTRY.matcher(text).lookingAt()) {
            return byLook(inHstore(original, text), holder);
        }
        if (!looksLikeJson(text)) {
            return byLook(original, holder);
        }
        Optional<Value> tree = parse(text);
        if (tree.isEmpty()) {
            return byLook(upToSecretKey(original, text), holder);
        }
        Value safe = apply(tree.get(), path, holder, depth + 1);
        return Value.same(safe, tree.get()) ? original : Value.of(json.write(safe));
    }

    /** JSON that is cut off, malformed or too deep has no tree to mask, so it ends at its first masked key. */
    private Value upToSecretKey(Value original, String text) {
        Matcher key = QUOTED_KEY.matcher(text);
        while (!off && key.find()) {
            if (masking.mayMask(key.group(1))) {
                masked.accept(key.group(1));
                return Value.of(text.substring(0, key.end()) + Value.CUT);
            }
        }
        return original;
    }

    private Optional<Value> parse(String text) {
        try {
            return text.length() > Limits.MAX_STATEMENT_CHARS ? Optional.empty() : Optional.of(json.parse(text));
        } catch (Refusal notJson) {
            return Optional.empty();
        }
    }

    /** As decimals and times are. Every key, label and shape of a secret has some other character. */
    private static boolean isFigures(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c < '+' || c > ':') && c != ' ') {
                return false;
            }
        }
        return true;
    }

    private static boolean looksLikeJson(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > ' ') {
                return (c == '{' || c == '[' || c == '"') && text.indexOf(':', i) > 0 && text.indexOf('"', i) >= 0;
            }
        }
        return false;
    }

    static Column.Kind kindOf(Value value) {
        return switch (value) {
            case Value.Bool _ -> Column.Kind.BOOLEAN;
            case Value.Num _ -> Column.Kind.NUMBER;
            case Value.Obj(List<Value.Field> fields)
            when fields.size() == 1 -> WRAPPED.getOrDefault(fields.getFirst().name(), Column.Kind.OTHER);
            case Value.Null _, Value.Text _, Value.JsonText _, Value.Arr _, Value.Obj _ -> Column.Kind.OTHER;
        };
    }
}
