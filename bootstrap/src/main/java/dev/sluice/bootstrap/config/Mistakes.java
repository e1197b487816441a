package dev.sluice.bootstrap.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Collects mistakes, so that one start-up reports them all. */
final class Mistakes {
    /** A file or a variable, and the line in it; 0 for the whole. */
    record Place(String origin, int line) {
        @Override
        public String toString() {
            return line == 0 ? origin : origin + ":" + line;
        }
    }

    private record Mistake(Place place, String text) {}

    private final List<Mistake> found = new ArrayList<>();

    void add(Place place, String text) {
        found.add(new Mistake(place, text));
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            throw exception();
        }
    }

    ConfigException exception() {
        return new ConfigException(found.stream()
                .sorted(Comparator.comparing(
                                (Mistake mistake) -> mistake.place().origin())
                        .thenComparingInt(mistake -> mistake.place().line()))
                .map(mistake -> mistake.place() + ": " + mistake.text())
                .distinct()
                .toList());
    }
}
