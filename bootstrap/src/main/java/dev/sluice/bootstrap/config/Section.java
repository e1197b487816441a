package dev.sluice.bootstrap.config;

import dev.sluice.application.spi.RuleSettings;
import dev.sluice.domain.value.Visible;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/**
 * One TOML table, read by type. A value with a mistake is reported and then reads as absent, so that checking goes on.
 */
final class Section implements RuleSettings {
    private final SettingsFile file;
    private final Variables variables;
    private final Mistakes mistakes;
    private final @Nullable TomlTable table;
    private final String path;
    private final int line;

    /** The whole file. */
    Section(SettingsFile file, Variables variables, Mistakes mistakes, @Nullable TomlTable table) {
        this(file, variables, mistakes, table, "", 1);
    }

    private Section(
            SettingsFile file,
            Variables variables,
            Mistakes mistakes,
            @Nullable TomlTable table,
            String path,
            int line) {
        this.file = file;
        this.variables = variables;
        this.mistakes = mistakes;
        this.table = table;
        this.path = path;
        this.line = line;
    }

    /** In the file's order. */
    List<String> keys() {
        List<String> keys = new ArrayList<>(table == null ? Set.of() : table.keySet());
        // Comparator.comparingInt makes a serializable lambda, which no start-up cache holds.
        keys.sort((one, other) -> Integer.compare(lineOf(one), lineOf(other)));
        return keys;
    }

    /** Every value, with its variables expanded. */
    Map<String, Object> values() {
        Map<String, Object> values = new HashMap<>();
        for (String key : keys()) {
            Object raw = raw(key);
            values.put(
                    key,
                    raw instanceof TomlArray
                            ? strings(key, true)
                            : String.valueOf(raw instanceof String ? string(key) : raw));
        }
        return values;
    }

    Section withOnly(List<String> valid) {
        for (String key : table == null ? Set.<String>of() : table.keySet()) {
            if (!valid.contains(key)) {
                mistake(key, "unknown key " + shown(key) + ". " + KeyAdvice.on(key, valid));
            }
        }
        return this;
    }

    boolean has(String key) {
        return raw(key) != null;
    }

    /** The value as written, with no variable expanded. */
    @Nullable
    Object raw(String key) {
        return table == null ? null : table.get(List.of(key));
    }

    Section section(String key) {
        TomlTable inner = typed(key, TomlTable.class, "a table: [name] with keys below it, or { key = value }");
        return new Section(file, variables, mistakes, inner, pathOf(key), lineOf(key));
    }

    /** The tables of {@code [[key]]}. */
    List<Section> sections(String key) {
        String expected = "a list of tables: start each with [[" + key + "]]";
        TomlArray array = typed(key, TomlArray.class, expected);
        List<Section> sections = new ArrayList<>();
        for (int i = 0; array != null && i < array.size(); i++) {
            if (array.get(i) instanceof TomlTable inner) {
                TomlPosition start = array.inputPositionOf(i);
                sections.add(new Section(
                        file, variables, mistakes, inner, pathOf(key), start == null ? lineOf(key) : start.line()));
            } else {
                mistake(key, key + " must be " + expected + ".");
            }
        }
        return sections;
    }

    Variables.@Nullable Text text(String key) {
        String template = verbatim(key);
        return template == null ? null : variables.expand(pathOf(key), template, at(key));
    }

    /** A string in which <code>${</code> is only text. */
    @Nullable
    String verbatim(String key) {
        return typed(key, String.class, "a string in quotes");
    }

    @Override
    public @Nullable String string(String key) {
        Variables.Text text = text(key);
        return text == null ? null : text.value();
    }

    @Override
    public List<String> strings(String key) {
        return strings(key, false);
    }

    List<String> strings(String key, boolean orNumbers) {
        TomlArray array = typed(key, TomlArray.class, "a list, as in " + key + " = [\"...\"]");
        List<String> strings = new ArrayList<>();
        for (Object item : array == null ? List.of() : array.toList()) {
            if (item instanceof String || (orNumbers && item instanceof Long)) {
                Variables.Text text = variables.expand(pathOf(key), item.toString(), at(key));
                if (text != null) {
                    strings.add(text.value());
                }
            } else {
                mistake(key, "each entry of " + key + " must be a string in quotes.");
            }
        }
        return List.copyOf(strings);
    }

    /** A list of names or patterns. One that could match nothing would leave unguarded what it was meant to guard. */
    List<String> names(String key, boolean orNumbers) {
        List<String> names = strings(key, orNumbers);
        if (!names.stream().allMatch(Section::isName)) {
            mistake(
                    key,
                    "an entry of " + key + " is empty, or has a comma, surrounding space or an invisible character."
                            + " Give each name its own quotes, as in [\"a\", \"b\"]; * matches any character.");
        }
        return names;
    }

    static boolean isName(String name) {
        return !name.isEmpty() && name.equals(name.strip()) && !name.contains(",") && name.equals(Visible.line(name));
    }

    @Override
    public boolean flag(String key, boolean standard) {
        Boolean flag = typed(key, Boolean.class, "true or false, without quotes");
        return flag == null ? standard : flag;
    }

    /** A number may also come from a variable, and so be a string. */
    @Override
    public int number(String key, int least, int most, int standard) {
        Object raw = raw(key);
        String digits = raw instanceof String ? string(key) : Objects.toString(raw, null);
        if (digits == null) {
            return standard;
        }
        long number = digits.matches("[0-9]{1,10}") ? Long.parseLong(digits) : -1;
        if (number < least || number > most) {
            mistake(key, key + " must be a whole number from " + least + " to " + most + ".");
            return standard;
        }
        return (int) number;
    }

    Path folder(String key, ConfigSource source, Path standard) {
        String path = string(key);
        if (path != null && path.isBlank()) {
            mistake(key, key + " is not a folder's path. Give one, or remove the key.");
        }
        return path == null || path.isBlank() ? standard : Path.of(source.locate(path));
    }

    /** Reports at the key's line, or at the table's if the key is absent. */
    @Override
    public void mistake(String key, String text) {
        mistakes.add(at(key), text);
    }

    Mistakes.Place at(String key) {
        return file.at(lineOf(key));
    }

    void holdsPasswordAt(String key) {
        file.holdsPasswordAt(lineOf(key), mistakes);
    }

    /** Quotes a word from the file, unless it looks like something else: a pasted URL, say. */
    static String shown(String word) {
        return word.matches("@?[\\w .*-]{0,64}") ? '"' + word + '"' : "(not shown)";
    }

    /** The length keeps a key with a dot in it apart from two keys. */
    private String pathOf(String key) {
        return path + "." + key.length() + ":" + key;
    }

    private int lineOf(String key) {
        TomlPosition position = table == null ? null : table.inputPositionOf(List.of(key));
        return position == null ? line : position.line();
    }

    private <T> @Nullable T typed(String key, Class<T> type, String expected) {
        Object value = raw(key);
        if (value != null && !type.isInstance(value)) {
            mistake(key, key + " must be " + expected + ".");
            return null;
        }
        return type.cast(value);
    }
}
