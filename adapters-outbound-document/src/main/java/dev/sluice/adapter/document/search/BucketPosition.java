package dev.sluice.adapter.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a page of buckets starts. It goes by a bucket's key, since a range such as {@code now-1d} loses its first buckets
 * between pages.
 *
 * @param histograms those that are still to be shown, by their places among the body's aggregations
 * @param after the key of the last bucket shown of the first; empty at its start
 */
record BucketPosition(List<Integer> histograms, String after) {
    private static final Set<String> TYPES = Set.of("histogram", "date_histogram", "auto_date_histogram");
    private static final Pattern FORM = Pattern.compile("h([0-9]{1,6}(?:,[0-9]{1,6})*+):([-+.0-9E]{0,40})");

    /** Empty if the cursor leads to documents. */
    static Optional<BucketPosition> of(@Nullable String cursor, Value.Obj body) {
        Matcher parts = FORM.matcher(cursor == null ? "" : cursor);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<Integer> places =
                Stream.of(parts.group(1).split(",")).map(Integer::valueOf).toList();
        List<Value.Field> all = aggregations(body);
        if (!places.stream().allMatch(place -> place < all.size() && isHistogram(all.get(place)))) {
            throw Code.BAD_ARGUMENT.refusal("This cursor does not belong to this query. Leave it out to start again.");
        }
        return Optional.of(new BucketPosition(places, parts.group(2)));
    }

    static List<Value.Field> aggregations(Value.Obj body) {
        return Stream.of("aggs", "aggregations")
                .flatMap(key -> Trees.fields(body, key).stream())
                .toList();
    }

    /** A keyed one gives its buckets as an object, and not as a list. */
    static boolean isHistogram(Value.Field aggregation) {
        return Trees.fields(aggregation.value()).stream()
                .anyMatch(type -> TYPES.contains(type.name()) && !"true".equals(Trees.text(type.value(), "keyed")));
    }

    Value.Field histogram(Value.Obj body) {
        return aggregations(body).get(histograms.getFirst());
    }

    Optional<BucketPosition> nextHistogram() {
        return histograms.size() == 1
                ? Optional.empty()
                : Optional.of(new BucketPosition(histograms.subList(1, histograms.size()), ""));
    }

    String encode() {
        return histograms.stream().map(String::valueOf).collect(Collectors.joining(",", "h", ":" + after));
    }
}
