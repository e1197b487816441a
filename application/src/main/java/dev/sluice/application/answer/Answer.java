package dev.sluice.application.answer;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The end of a call. */
public sealed interface Answer {
    /**
     * A result, masked and bounded.
     *
     * @param count how many items the body's list has
     * @param unit what the items are, in the plural; null if the body has no list
     * @param masked the names whose values were masked
     */
    record Data(
            Value.Obj body, int count, @Nullable String unit, Extent extent, List<String> masked, List<String> notes)
            implements Answer {}

    record Failure(Code code, String message) implements Answer {}

    /** The same answer, which also says this. */
    default Answer noting(String note) {
        return switch (this) {
            case Failure failure -> new Failure(failure.code(), failure.message() + " " + note);
            case Data data -> {
                Fields body = new Fields();
                List<Value> shown = new ArrayList<>();
                for (Value.Field field : data.body().fields()) {
                    if (field.name().equals("notes") && field.value() instanceof Value.Arr(List<Value> earlier)) {
                        shown.addAll(earlier);
                    } else {
                        body.put(field.name(), field.value());
                    }
                }
                shown.add(Value.of(note));
                yield new Data(
                        body.put("notes", new Value.Arr(shown)).build(),
                        data.count(),
                        data.unit(),
                        data.extent(),
                        data.masked(),
                        Stream.concat(data.notes().stream(), Stream.of(note)).toList());
            }
        };
    }

    /** How much of the result an answer holds. */
    enum Extent {
        WHOLE,
        /** All of it is in a file, and the answer has its start. */
        EXPORTED,
        /** Every item is there, but long values are cut. */
        VALUES_CUT,
        /** A cursor leads on. */
        MORE,
        /** Something is missing, and no cursor leads to it. */
        PARTIAL
    }
}
