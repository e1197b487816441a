package dev.sluice.domain.guard;

import dev.sluice.domain.failure.Code;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What {@code db_health} can be asked about. Without one it gives the worst findings of all. */
public enum Topic {
    ACTIVITY,
    SLOW,
    INDEXES,
    SPACE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static List<String> labels() {
        return Stream.of(values()).map(Topic::label).toList();
    }

    public static Topic labelled(String label) {
        return Stream.of(values())
                .filter(topic -> topic.label().equalsIgnoreCase(label.strip()))
                .findFirst()
                .orElseThrow(() -> Code.BAD_ARGUMENT.refusal("There is no such topic. Give one of "
                        + String.join(", ", labels()) + ", or leave topic out for the worst findings of all."));
    }
}
