package dev.sluice.domain.document.search;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one object of a search body may hold. {@link Grammar} explains the notation.
 *
 * @param keys each known key, with the rule for its value
 * @param byField the rule for the value under any other key, which is then a field's name
 * @param byName the rule for the value under any other key, which the caller chose freely
 * @param bare the rule for a scalar that stands in place of the object
 */
record Shape(
        Map<String, String> keys,
        @Nullable String byField,
        @Nullable String byName,
        @Nullable String bare) {

    /** Reads definitions, each of which starts at a line's first column. */
    static Map<String, Shape> parse(String grammar) {
        Map<String, Map<String, String>> definitions = new HashMap<>();
        Map<String, Shape> shapes = new HashMap<>();
        for (String definition : grammar.replace("\n ", " ").lines().toList()) {
            List<String> words = Stream.of(definition.split(" ", -1))
                    .filter(word -> !word.isEmpty())
                    .toList();
            if (words.isEmpty()) {
                continue;
            }
            Map<String, String> keys = new LinkedHashMap<>();
            for (String word : words.subList(1, words.size())) {
                int colon = word.indexOf(':');
                if (word.startsWith("+")) {
                    keys.putAll(Objects.requireNonNull(definitions.get(word.substring(1)), word));
                } else {
                    String rule = colon < 0 ? "plain" : word.substring(colon + 1);
                    for (String key :
                            word.substring(0, colon < 0 ? word.length() : colon).split(",", -1)) {
                        keys.put(key, rule.isEmpty() ? key : rule);
                    }
                }
            }
            definitions.put(words.getFirst(), Map.copyOf(keys));
            shapes.put(words.getFirst(), new Shape(keys, keys.remove("@"), keys.remove("*"), keys.remove("=")));
        }
        return shapes;
    }
}
