package dev.sluice.domain.name;

import java.util.List;
import java.util.Locale;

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

    @Override
    public String toString() {
        return pattern;
    }
}
