package dev.sluice.domain.document.mongo;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.stream.Stream;

/** The steps from a document's root to one of its values. */
record FieldPath(List<String> steps) {
    static final FieldPath ROOT = new FieldPath(List.of());

    /** A path is matched once for each value below it, so its length multiplies the guard's work. */
    private static final int LONGEST = 1_000;

    static FieldPath of(String dotted) {
        return ROOT.resolve(dotted);
    }

    FieldPath resolve(String dotted) {
        return dotted.isEmpty() ? this : plus(List.of(dotted.split("\\.", Limits.MAX_NESTING + 1)));
    }

    /** One step down, to a key that may itself hold dots. */
    FieldPath child(String key) {
        return plus(List.of(key));
    }

    boolean isRoot() {
        return steps.isEmpty();
    }

    String last() {
        return steps.getLast();
    }

    FieldPath parent() {
        return first(steps.size() - 1);
    }

    FieldPath first(int count) {
        return new FieldPath(steps.subList(0, count));
    }

    /** The path as masking sees it, in which the elements of an array share the array's name. */
    FieldPath withoutPositions() {
        return new FieldPath(steps.stream().filter(step -> !isPosition(step)).toList());
    }

    /** A document is no array, so the first step is a name even if it is all digits. */
    FieldPath beforeAnyPosition() {
        return isRoot()
                ? this
                : first(1
                        + (int) steps.stream()
                                .skip(1)
                                .takeWhile(step -> !isPosition(step))
                                .count());
    }

    /** The aggregation expression that reads it. Unlike {@code $CURRENT}, {@code $ROOT} cannot be rebound. */
    Value reference() {
        return Value.of(isRoot() ? "$$ROOT" : "$$ROOT." + this);
    }

    @Override
    public String toString() {
        return String.join(".", steps);
    }

    private FieldPath plus(List<String> more) {
        List<String> longer = Stream.concat(steps.stream(), more.stream()).toList();
        if (longer.size() > Limits.MAX_NESTING
                || longer.stream().mapToInt(String::length).sum() > LONGEST) {
            throw Code.TOO_LARGE.refusal(
                    "A field path has more than " + Limits.MAX_NESTING + " parts or " + LONGEST + " characters.");
        }
        return new FieldPath(longer);
    }

    private static boolean isPosition(String step) {
        return step.equals("$") || step.startsWith("$[") || step.chars().allMatch(c -> c >= '0' && c <= '9');
    }
}
