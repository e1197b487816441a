package dev.sluice.domain.name;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Ranks names by how likely a guess was meant for them. */
public final class Nearest {
    private static final int FAR = Integer.MAX_VALUE;

    private Nearest() {}

    private record Ranked<T>(T item, int distance) {}

    /** The items whose names resemble the guess, the nearest first. */
    public static <T> List<T> to(String guess, Collection<T> items, Function<T, String> name) {
        String wanted = plain(guess);
        return items.stream()
                .map(item -> new Ranked<>(item, distance(wanted, plain(name.apply(item)))))
                .filter(ranked -> ranked.distance() != FAR)
                .sorted(Comparator.<Ranked<T>>comparingInt(Ranked::distance)
                        .thenComparing(ranked -> name.apply(ranked.item())))
                .map(Ranked::item)
                .toList();
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "");
    }

    private static int distance(String guess, String name) {
        int lengths = Math.abs(guess.length() - name.length());
        if (Math.min(guess.length(), name.length()) >= 3 && (name.contains(guess) || guess.contains(name))) {
            return lengths;
        }
        int tolerance = Math.max(2, Math.max(guess.length(), name.length()) / 3);
        int edits = lengths > tolerance ? FAR : edits(guess, name);
        return edits <= tolerance ? edits : FAR;
    }

    /** The Levenshtein distance. */
    private static int edits(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = costs[j + 1];
                costs[j + 1] = Math.min(replace, Math.min(costs[j], diagonal) + 1);
            }
        }
        return costs[to.length()];
    }
}
