package dev.sluice.domain.guard;

import dev.sluice.domain.failure.Code;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The values of {@code export}. A label is also its files' extension. */
public enum ExportFormat {
    CSV,
    JSONL;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static List<String> labels() {
        return Stream.of(values()).map(ExportFormat::label).toList();
    }

    public static ExportFormat labelled(String label) {
        return Stream.of(values())
                .filter(format -> format.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> Code.BAD_ARGUMENT.refusal(
                        "export must be " + String.join(" or ", labels()) + ". Sluice chooses the file's path."));
    }
}
