package dev.sluice.domain.redis;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.Masking;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Folds key names into patterns such as {@code user:*:cart}. Any part of a name may be a stored value, so a part is kept
 * only if it is a plain word that starts the name, or that many keys share.
 */
public final class KeyPatterns {
    private static final Pattern AFTER_SEPARATOR = Pattern.compile("(?<=[:/|#])");
    private static final Pattern WORD =
            Pattern.compile("(?:v[0-9]|[A-Za-z][a-z]{0,15}(?:[_-][a-z]{1,15}){0,3})?[:/|#]?");
    private static final int MOST_PARTS = 5;
    private static final int LEAST_SHARING = 10;
    /** More words than this in one place are names of things, as in {@code tenant:acme:…}. */
    private static final int MOST_WORDS_IN_A_PLACE = 12;

    private final MaskedKeys maskedKeys;

    public KeyPatterns(Masking masking) {
        this.maskedKeys = new MaskedKeys(masking);
    }

    /** The pattern of each key. */
    public Map<String, String> fold(Collection<String> keys) {
        Map<String, String> patterns = new HashMap<>();
        Map<Boolean, List<String>> masked =
                keys.stream().distinct().collect(Collectors.partitioningBy(maskedKeys::masksKey));
        masked.getOrDefault(true, List.of()).forEach(key -> patterns.put(key, maskedKeys.label(key)));
        fold(
                masked.getOrDefault(false, List.of()).stream()
                        .map(KeyPatterns::parts)
                        .toList(),
                "",
                0,
                patterns);
        return patterns;
    }

    public boolean isMasked(String key) {
        return maskedKeys.masksKey(key);
    }

    /** A command that the server has logged, as its name and the pattern of its first key, if that may be shown. */
    public String outline(List<Bytes> words, Predicate<String> isOpen) {
        try {
            Command command = CommandReader.read(words);
            return command.name()
                    + command.keys().stream()
                            .limit(1)
                            .map(Bytes::text)
                            .map(key ->
                                    " " + (isOpen.test(key) ? fold(List.of(key)).get(key) : "?"))
                            .collect(Collectors.joining());
        } catch (Refusal unknown) {
            // The server logs only what it has run, so the first word is a command's name.
            return words.getFirst().keyword();
        }
    }

    /** Each with the separator that ends it. The last holds all that is left. */
    private static List<String> parts(String key) {
        return Stream.of(AFTER_SEPARATOR.split(key, MOST_PARTS))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    private static void fold(List<List<String>> keys, String start, int place, Map<String, String> patterns) {
        keys.stream()
                .filter(parts -> parts.size() == place)
                .forEach(parts -> patterns.put(String.join("", parts), start));
        List<List<String>> longer =
                keys.stream().filter(parts -> parts.size() > place).toList();
        Set<String> kept =
                keptAmong(longer.stream().map(parts -> parts.get(place)).toList(), place == 0);
        longer.stream()
                .collect(Collectors.groupingBy(parts -> {
                    String part = parts.get(place);
                    return kept.contains(part) ? part : "*" + separatorOf(part);
                }))
                .forEach((part, alike) -> fold(alike, start + part, place + 1, patterns));
    }

    private static Set<String> keptAmong(List<String> parts, boolean first) {
        Map<String, Long> words = parts.stream()
                .filter(WORD.asMatchPredicate())
                .collect(Collectors.groupingBy(part -> part, Collectors.counting()));
        boolean few = words.size() <= MOST_WORDS_IN_A_PLACE;
        return words.entrySet().stream()
                .filter(word -> word.getValue() >= LEAST_SHARING
                        ? few || first
                        : few && first && !separatorOf(word.getKey()).isEmpty())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private static String separatorOf(String part) {
        String last = part.substring(part.length() - 1);
        return ":/|#".contains(last) ? last : "";
    }
}
