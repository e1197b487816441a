package dev.sluice.bootstrap.config;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The process's environment, over the {@code .env} file. */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*+)})?");
    private static final Pattern LEFT_BY_CLIENT = Pattern.compile("\\$\\{[A-Za-z_][\\w:.-]*+}");
    private static final int MAX_CHARS = 1 << 20;

    /** The line is where {@code .env} spells out the text, or part of it; 0 if it does not. */
    record Text(String value, int dotEnvLine) {
        @Override
        public String toString() {
            return "text";
        }
    }

    private final Map<String, String> environment;
    private final Mistakes mistakes;
    private final @Nullable SettingsFile file;
    private final Map<String, DotEnv.Entry> entries = new HashMap<>();
    private final Map<String, Optional<Text>> expanded = new HashMap<>();

    /** Each value that holds a variable's, with the full key that it stands under. */
    private final Set<List<String>> uses = new HashSet<>();

    private final @Nullable Variables accepted;

    /**
     * Reads the {@code .env} file's entries.
     *
     * @param accepted if given, a value with a variable in it counts only if that reading had the same value under the
     *     same key. An edit that no person has seen could otherwise put a password where an answer shows it, as in {@code
     *     schemas = ["${PASSWORD}"]} or {@code url = "sqlite:${PASSWORD}"}.
     */
    Variables(ConfigFiles files, Mistakes mistakes, @Nullable Variables accepted) {
        this.environment = files.source().environment();
        this.mistakes = mistakes;
        this.accepted = accepted;
        this.file = files.dotEnv();
        if (file != null) {
            file.checkMode(mistakes);
            for (DotEnv.Entry entry : new DotEnv(file, mistakes).entries()) {
                entries.put(entry.name(), entry);
            }
        }
    }

    boolean has(String name) {
        return environment.containsKey(name) || entries.containsKey(name);
    }

    /** Null if the variable is not set, or has a mistake. Only a variable that is used can have one. */
    @Nullable
    Text get(String name) {
        String value = environment.get(name);
        if (value != null) {
            if (LEFT_BY_CLIENT.matcher(value).find()) {
                mistakes.addMissing(
                        placeOf(name),
                        "its value still holds ${...}: the MCP client passed it on without expanding"
                                + " it. Set that variable where the client starts, or move " + name
                                + " to the .env file.");
                return null;
            }
            return new Text(value, 0);
        }
        DotEnv.Entry entry = entries.get(name);
        if (entry == null) {
            return null;
        }
        if (!expanded.containsKey(name)) {
            expanded.put(name, Optional.empty());
            Text text = expand(entry.template(), placeOf(name), true, entry.line());
            expanded.put(name, Optional.ofNullable(text).map(found -> new Text(found.value(), entry.line())));
        } else if (expanded.get(name).isEmpty()) {
            // Every connection that uses it must be closed, and not only the first.
            mistakes.addMissing(placeOf(name), name + " has no value, because of this line.");
        }
        return expanded.getOrDefault(name, Optional.empty()).orElse(null);
    }

    /** The variable's value without surrounding space, or an empty string. */
    String word(String name) {
        Text text = get(name);
        return text == null ? "" : text.value().strip();
    }

    Mistakes.Place placeOf(String name) {
        DotEnv.Entry entry = entries.get(name);
        return file == null || entry == null || environment.containsKey(name)
                ? new Mistakes.Place(name, 0)
                : file.at(entry.line());
    }

    /**
     * Null if a reference has a mistake.
     *
     * @param key in full, with the tables that it is in
     */
    @Nullable
    Text expand(String key, String template, Mistakes.Place place) {
        if (template.indexOf('\0') >= 0) {
            mistakes.add(place, "a value holds a NUL character. Remove it.");
            return null;
        }
        if (template.startsWith("$") && has(template.substring(1))) {
            mistakes.add(place, "a variable needs braces. Write ${" + template.substring(1) + "}.");
            return null;
        }
        if (!template.contains("${")) {
            return new Text(template, 0);
        }
        Text text = expand(template, place, false, Integer.MAX_VALUE);
        String variable = firstVariableIn(template);
        if (text == null || variable == null) {
            return text;
        }
        List<String> use = List.of(key, text.value());
        if (accepted != null && !accepted.uses.contains(use)) {
            mistakes.addMissing(
                    place,
                    "this use of " + variable + " is new or has changed, and is read only once a person reloads.");
            return null;
        }
        uses.add(use);
        return text;
    }

    private static @Nullable String firstVariableIn(String template) {
        Matcher reference = REFERENCE.matcher(template);
        while (reference.find()) {
            if (reference.group(1) != null) {
                return reference.group(1);
            }
        }
        return null;
    }

    /** Within {@code .env} only earlier lines count, as in a shell, so references cannot loop. */
    private @Nullable Text expand(String template, Mistakes.Place place, boolean inDotEnv, int beforeLine) {
        StringBuilder result = new StringBuilder();
        Matcher reference = REFERENCE.matcher(template);
        boolean whole = true;
        int dotEnvLine = 0;
        while (reference.find() && result.length() <= MAX_CHARS) {
            String name = reference.group(1);
            Text text = null;
            if (reference.group().equals("$${") || (name == null && inDotEnv)) {
                text = new Text("${", 0);
            } else if (name == null) {
                mistakes.add(
                        place, "a ${ does not start a variable. Write ${NAME}, or $${ for the characters themselves.");
            } else if (environment.containsKey(name)
                    || (has(name) && placeOf(name).line() < beforeLine)) {
                text = get(name);
            } else {
                mistakes.addMissing(
                        place,
                        "the variable " + name + " is not set. Set it in the environment, or "
                                + (inDotEnv ? "on an earlier line." : "in the .env file beside the config."));
            }
            whole &= text != null;
            dotEnvLine = Math.max(dotEnvLine, text == null ? 0 : text.dotEnvLine());
            reference.appendReplacement(result, text == null ? "" : Matcher.quoteReplacement(text.value()));
        }
        if (result.length() > MAX_CHARS) {
            mistakes.add(place, "its variables expand to more than 1 MiB. Shorten them.");
            return null;
        }
        return whole ? new Text(reference.appendTail(result).toString(), dotEnvLine) : null;
    }

    /** The template with a stand-in for each variable: what the file itself spells out. */
    static String withoutValues(String template) {
        return REFERENCE.matcher(template).replaceAll(reference -> reference.group(1) == null ? "\\${" : "65535");
    }

    void holdsPassword(Text text) {
        if (file != null && text.dotEnvLine() > 0) {
            file.holdsPasswordAt(text.dotEnvLine(), mistakes);
        }
    }
}
