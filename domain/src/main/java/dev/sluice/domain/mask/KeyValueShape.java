package dev.sluice.domain.mask;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows and objects in which one field says what another holds: {@code settings (key, value)}, {@code wp_options
 * (option_name, option_value)}, a change log's {@code (column_name, old_value, new_value)}.
 */
public final class KeyValueShape {
    /** Where a row has several, the first is its key: beside {@code key}, {@code name} is a title. */
    private static final List<String> KEYS = words("""
            key prop_key meta_key setting_key config_key option_key column_name field_name attribute_name property_name
            setting_name config_name option_name variable_name var_name param_name parameter_name key_name
            var variable field column attribute attr setting option param parameter property name path""");

    /** These say which value of the key it is, or of what type. {@code market_value} is no value of a {@code name}. */
    private static final Set<String> QUALIFIERS = Set.copyOf(words("""
            old new previous prev before after from to original current default string str text json raw long large blob
            encrypted serialized meta setting config option data"""));

    /** A setting's name, and not a title such as "Forgot password". */
    private static final Pattern SETTING = Pattern.compile("[\\w./:\\[\\]$\"-]++");

    /** Not a random id such as {@code k7OtpX9q}, in which a short word can occur by chance. */
    private static final Pattern WORDS = Pattern.compile("[^_.:/]*+[_.:/].*+|[A-Za-z][a-z]*+(?:[A-Z][a-z]{2,}+){0,9}+");

    /** As a column {@code pass} or {@code salt} may be anything, but a setting that ends in one of these is a secret. */
    private static final Pattern SECRET_SETTING = Pattern.compile(
            "(smtp|mail|server|imap|pop|ftp|ldap|bind|db|database|redis|proxy|auth|admin)pass$|(auth|nonce|loggedin|hash)salt$|(nonce|loggedin)key$");

    private KeyValueShape() {}

    /** Whether a field of this name may be the value of some key. It is asked of every field, so it gives up early. */
    public static boolean namesValue(String name) {
        for (int at = 0; at + 3 <= name.length(); at++) {
            if ((name.charAt(at) | ' ') == 'v' && name.regionMatches(true, at, "val", 0, 3)) {
                return subjectOf(name) != null;
            }
        }
        return false;
    }

    /** The names that the key of this value may have, the likeliest first, in snake case. Empty if it is no value. */
    public static List<String> keyNames(String value) {
        List<String> subject = namesValue(value) ? subjectOf(value) : null;
        if (subject == null) {
            return List.of();
        }
        List<String> names = new ArrayList<>();
        if (!subject.isEmpty()) {
            String prefix = String.join("_", subject);
            names.addAll(List.of(prefix + "_key", prefix + "_name"));
        }
        if (QUALIFIERS.containsAll(subject) || KEYS.contains(String.join("_", subject))) {
            names.addAll(KEYS);
        }
        return names;
    }

    /** Those of the fields that may be this value's key, the likeliest first. */
    public static List<String> keysAmong(List<String> fields, String value) {
        List<String> folded = fields.stream().map(Segments::letters).toList();
        return keyNames(value).stream()
                .map(name -> folded.indexOf(name.replace("_", "")))
                .filter(at -> at >= 0)
                .distinct()
                .map(fields::get)
                .toList();
    }

    /** The column that is the key of another. A number is no value here, since tables of measurements have this shape. */
    public static Optional<String> keyOf(List<Column> columns, Column value) {
        if (!namesValue(value.name()) || !CredentialTables.mayBeText(value)) {
            return Optional.empty();
        }
        List<String> names = columns.stream()
                .filter(CredentialTables::mayBeText)
                .map(Column::name)
                .toList();
        return keysAmong(names, value.name()).stream().findFirst();
    }

    /** The same among the dotted paths of a document's fields. */
    public static Optional<String> keyPathOf(List<Column> paths, Column value) {
        String parent = value.name().substring(0, value.name().lastIndexOf('.') + 1);
        Column field = new Column(value.name().substring(parent.length()), value.kind());
        if (!namesValue(field.name())) {
            return Optional.empty();
        }
        List<Column> siblings = paths.stream()
                .filter(path -> path.name().startsWith(parent) && path.name().indexOf('.', parent.length()) < 0)
                .map(path -> new Column(path.name().substring(parent.length()), path.kind()))
                .toList();
        return keyOf(siblings, field).map(key -> parent + key);
    }

    /** Whether a field of this name is the key of a plain {@code value}. */
    public static boolean mayNameKey(String name) {
        return !keysAmong(List.of(name), "value").isEmpty();
    }

    public static boolean namesSecret(String key, Masking masking) {
        if (key.length() >= KeyLook.LONGEST_NAME || !SETTING.matcher(key).matches()) {
            return false;
        }
        int tail = Math.max(key.lastIndexOf('.'), key.lastIndexOf('/')) + 1;
        return (masking.mayMask(key)
                        || BarePass.isName(key)
                        || (tail > 0 && masking.mayMask(key.substring(tail)))
                        || endsAsSecretSetting(Segments.letters(key)))
                && !masking.unmasks(List.of(), key);
    }

    private static boolean endsAsSecretSetting(String letters) {
        return (letters.endsWith("pass") || letters.endsWith("salt") || letters.endsWith("key"))
                && SECRET_SETTING.matcher(letters).find();
    }

    /** The same for a key as it is stored, which may be in a binary column. */
    public static boolean namesSecret(@Nullable Value key, Masking masking) {
        if (key instanceof Value.Obj object && object.get(Value.BASE64) != null) {
            return Value.asBinary(key)
                    .filter(bytes -> namesSecret(new String(bytes, StandardCharsets.UTF_8), masking))
                    .isPresent();
        }
        return key instanceof Value.Text(String name) && namesSecret(name.stripTrailing(), masking);
    }

    /** Whether no secret's key can equal this text, under any collation. MySQL takes {@code '1'} for an enum's first. */
    public static boolean isSurelyOpen(String key, Masking masking) {
        return isOrdinary(key, masking) && !masking.mayMaskInAnyCase(key);
    }

    /** The same but for case, in which {@code classname} could be a {@code claSsnAme}. */
    static boolean isOrdinary(String key, Masking masking) {
        return key.chars().allMatch(c -> c >= ' ' && c <= '~')
                && key.chars().anyMatch(Character::isLetter)
                && !namesSecret(key.strip(), masking);
    }

    /** Whether another field of the object says that this one holds a secret. */
    static boolean isSecretIn(Value.Obj object, Value.Field field, Masking masking) {
        return namesValue(field.name())
                && CredentialTables.mayBeText(new Column(field.name(), KeyMask.kindOf(field.value())))
                && keysIn(object, field.name())
                        .anyMatch(
                                key -> namesSecret(key, masking) && !BarePass.holdsResult(key, field.value(), masking));
    }

    /** A document's own id can be its key too: {@code {_id: "SMTP_Password", value: …}}. */
    private static Stream<String> keysIn(Value.Obj object, String value) {
        List<String> fields = object.fields().stream().map(Value.Field::name).toList();
        Stream<String> id = object.get("_id") instanceof Value.Text(String text)
                        && value.equals("value")
                        && WORDS.matcher(text).matches()
                ? Stream.of(text)
                : Stream.empty();
        return Stream.concat(
                keysAmong(fields, value).stream()
                        .flatMap(key ->
                                object.get(key) instanceof Value.Text(String name) ? Stream.of(name) : Stream.empty()),
                id);
    }

    /** The segments besides {@code value}: {@code meta} of {@code metaValue}. Null if it is no value's name. */
    private static @Nullable List<String> subjectOf(String name) {
        List<String> segments = new ArrayList<>(Segments.of(name));
        if (segments.remove("value") || segments.remove("val")) {
            return segments;
        }
        boolean runTogether = segments.size() == 1 && segments.getFirst().endsWith("value");
        return runTogether ? List.of(segments.getFirst().replaceFirst("value$", "")) : null;
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
