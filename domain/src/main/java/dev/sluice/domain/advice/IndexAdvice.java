package dev.sluice.domain.advice;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;

/** The value of {@code index_advice} in an answer. It holds names and costs, and no value of the query or the table. */
public final class IndexAdvice {
    public static final String KEY = "index_advice";
    public static final String INDEXES = "indexes";

    private IndexAdvice() {}

    /** With the planner's costs for the whole statement, in its own units. */
    public static Value tested(List<String> statements, double before, double after) {
        return new Fields()
                .put(INDEXES, Value.texts(statements))
                .put("cost_before", (long) Math.ceil(before))
                .put("cost_after", (long) Math.ceil(after))
                .put("gain", "As the planner expects it, with hypothetical indexes. Nothing was built.")
                .build();
    }

    /** Empty if there is no index to propose. */
    public static Optional<Value> untested(List<Value> indexes, String reasoning) {
        return indexes.isEmpty()
                ? Optional.empty()
                : Optional.of(new Fields()
                        .put(INDEXES, new Value.Arr(indexes))
                        .put("gain", "Untested: " + reasoning + " Nothing was built.")
                        .build());
    }
}
