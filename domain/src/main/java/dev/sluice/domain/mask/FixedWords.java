package dev.sluice.domain.mask;

import dev.sluice.domain.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells a routine's own words from the values that it put among them. What is shown is a string from the routine's source,
 * never a part of the message, so a wrong match can mislead but cannot leak.
 */
public final class FixedWords {
    /** Any quote may open a string: one in a comment would otherwise turn the rest inside out. */
    private static final Pattern STRING = Pattern.compile("(?<!')'(?=((?:[^']++|'')++)')");

    private static final Pattern PLACEHOLDER = Pattern.compile("%[sIL]?");

    private FixedWords() {}

    /** The longest string in the code that the message was made from, with a mask for each value. */
    public static Optional<String> of(String message, List<String> code) {
        return code.stream()
                .flatMap(source -> STRING.matcher(source).results())
                .flatMap(string -> shown(string.group(1).replace("''", "'"), message).stream())
                .max(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
    }

    private static Optional<String> shown(String template, String message) {
        if (template.equals(message)) {
            return Optional.of(template);
        }
        List<String> parts = List.of(PLACEHOLDER.split(template, -1));
        // A lone word could match by chance, and so tell how a value starts.
        String words = String.join("", parts);
        if (!words.contains(" ")
                || words.chars().noneMatch(Character::isLetter)
                || !message.startsWith(parts.getFirst())) {
            return Optional.empty();
        }
        int end = 0;
        for (String part : parts) {
            int start = message.indexOf(part, end);
            if (start < 0) {
                return Optional.empty();
            }
            end = start + part.length();
        }
        boolean complete = parts.getLast().isEmpty() || (parts.size() > 1 && message.endsWith(parts.getLast()));
        return Optional.of(String.join(Value.MASK, parts) + (complete ? "" : Value.MASK));
    }
}
