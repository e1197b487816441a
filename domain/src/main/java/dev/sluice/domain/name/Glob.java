package dev.sluice.domain.name;

import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pattern in which {@code *} stands for any run of characters. It ignores case and never backtracks. */
public final class Glob {
    private final String pattern;
    private final List<String> parts;

    public Glob(String pattern) {
        this.pattern = pattern;
        this.parts = List.of(pattern.toLowerCase(Locale.ROOT).split("\\*", -1));
    }

    public static List<Glob> all(List<String> patterns) {
        return patterns.stream().map(Glob::new).toList();
    }

    public static boolean anyMatches(List<Glob> globs, String name) {
        for (Glob glob : globs) {
            if (glob.matches(name)) {
                return true;
            }
        }
        return false;
    }

    public boolean matches(String name) {
        String text = name.toLowerCase(Locale.ROOT);
        if (parts.size() == 1) {
            return text.equals(parts.getFirst());
        }
        if (!text.startsWith(parts.getFirst())) {
            return false;
        }
        int from = parts.getFirst().length();
        for (String part : parts.subList(1, parts.size() - 1)) {
            int at = text.indexOf(part, from);
            if (at < 0) {
                return false;
            }
            from = at + part.length();
        }
        return text.length() - from >= parts.getLast().length() && text.endsWith(parts.getLast());
    }

    public String pattern() {
        return pattern;
    }

    /** The entries of both lists, each once. */
    public static List<Glob> inEither(List<Glob> first, List<Glob> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    /** The entries of each list that the other has too, or covers with a lone star. */
    public static List<Glob> inBoth(List<Glob> first, List<Glob> second) {
        return inBoth(first, second, (wide, narrow) -> wide.pattern.equals("*"));
    }

    /** The same, where {@code covers} tells whether one pattern matches all that another does. */
    public static List<Glob> inBoth(List<Glob> first, List<Glob> second, BiPredicate<Glob, Glob> covers) {
        BiPredicate<List<Glob>, Glob> has =
                (list, entry) -> list.contains(entry) || list.stream().anyMatch(wide -> covers.test(wide, entry));
        List<Glob> ofFirst =
                first.stream().filter(entry -> has.test(second, entry)).toList();
        return inEither(
                ofFirst,
                second.stream()
                        .filter(entry -> has.test(first, entry) && !has.test(ofFirst, entry))
                        .toList());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Glob glob && pattern.equals(glob.pattern);
    }

    @Override
    public int hashCode() {
        return pattern.hashCode();
    }

    @Override
    public String toString() {
        return pattern;
    }
}
