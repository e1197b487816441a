package dev.sluice.testing;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes answers comparable, since each connection has its own pseudonyms. */
public final class PseudonymNumbers {
    private static final Pattern PSEUDONYM = Pattern.compile("~[0-9a-z]{12}");

    private PseudonymNumbers() {}

    /** The text with {@code ~1} for the first pseudonym wherever it occurs, {@code ~2} for the next, and so on. */
    public static String in(String text) {
        Map<String, Integer> numbers = new HashMap<>();
        return PSEUDONYM
                .matcher(text)
                .replaceAll(found -> "~" + numbers.computeIfAbsent(found.group(), _ -> numbers.size() + 1));
    }
}
