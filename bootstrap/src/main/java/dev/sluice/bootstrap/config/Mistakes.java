package dev.sluice.bootstrap.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects mistakes, so that one start-up reports them all. */
final class Mistakes {
    /** A file or a variable, and the line in it; 0 for the whole. */
    record Place(String origin, int line) {
        @Override
        public String toString() {
            return line == 0 ? origin : origin + ":" + line;
        }

        /** For an answer, which does not tell the model where the config is. */
        String withoutFolder() {
            return toString().substring(origin.lastIndexOf('/') + 1);
        }
    }

    /** {@code closes} names the one connection that it closes, and is null if it spoils the whole config. */
    private record Mistake(
            Place place, String text, @Nullable String closes) {
        String brief() {
            return place.withoutFolder() + ": " + text;
        }
    }

    private final List<Mistake> found = new ArrayList<>();
    private @Nullable String connection;

    void add(Place place, String text) {
        found.add(new Mistake(place, text, null));
    }

    /** The text is sound, but a variable or a file that it names is not there. */
    void addMissing(Place place, String text) {
        found.add(new Mistake(place, text, connection));
    }

    /** Reads a connection, and gives nothing if something that it needs is missing. */
    <T> Optional<T> within(String name, Supplier<Optional<T>> reader) {
        int before = found.size();
        connection = name;
        Optional<T> read = reader.get();
        connection = null;
        return read.filter(_ -> found.subList(before, found.size()).stream().allMatch(own -> own.closes() == null));
    }

    /** Why each closed connection is closed. */
    Map<String, String> closed() {
        Map<String, String> closed = new LinkedHashMap<>();
        for (Mistake mistake : found) {
            if (mistake.closes() != null) {
                closed.putIfAbsent(mistake.closes(), mistake.brief());
            }
        }
        return closed;
    }

    /** Unless all that was found is what single connections miss. */
    void throwIfAny() {
        if (found.stream().anyMatch(mistake -> mistake.closes() == null)) {
            throw exception();
        }
    }

    ConfigException exception() {
        List<Mistake> sorted = found.stream()
                .sorted(Comparator.comparing(
                                (Mistake mistake) -> mistake.place().origin())
                        .thenComparingInt(mistake -> mistake.place().line()))
                .toList();
        Mistake first = sorted.stream()
                .filter(mistake -> mistake.closes() == null)
                .findFirst()
                .orElse(sorted.getFirst());
        return new ConfigException(
                sorted.stream()
                        .map(mistake -> mistake.place() + ": " + mistake.text())
                        .distinct()
                        .toList(),
                first.brief());
    }
}
