package dev.sluice.adapter.document.search;

import dev.sluice.application.answer.PageContinuity;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.document.search.SearchOperation;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lists, page by page, the buckets of histograms that one answer cannot hold. The documents follow the last of them. */
final class BucketPages {
    private static final String BUCKETS = SearchOperation.BUCKETS;
    private static final Value CUT = Value.of(Value.CUT);

    private final Value.Obj body;
    private final Sink sink;

    BucketPages(Value.Obj body, Sink sink) {
        this.body = body;
        this.sink = sink;
    }

    /** Puts the aggregations into the answer, less the longest histograms if they do not fit. Returns where those start. */
    Optional<BucketPosition> putWhatFits(Value aggregations) {
        List<Value.Field> asked = BucketPosition.aggregations(body);
        List<Integer> longestFirst = IntStream.range(0, asked.size())
                .filter(place -> BucketPosition.isHistogram(asked.get(place)))
                .boxed()
                .sorted(Comparator.comparingInt(
                        place -> -bucketsOf(aggregations, asked.get(place)).size()))
                .toList();
        List<Integer> paged = new ArrayList<>();
        Value rest = aggregations;
        for (int place : longestFirst) {
            Value.Field histogram = asked.get(place);
            List<Value> buckets = bucketsOf(rest, histogram);
            if (!buckets.isEmpty() && (buckets.contains(CUT) || !sink.fits(SearchOperation.AGGREGATIONS, rest))) {
                Value result = Objects.requireNonNull(Trees.at(rest, histogram.name()));
                rest = Trees.with(rest, histogram.name(), Trees.with(result, BUCKETS, Value.of("(paged)")));
                paged.add(place);
            }
        }
        sink.put(SearchOperation.AGGREGATIONS, rest);
        return paged.isEmpty() ? Optional.empty() : Optional.of(new BucketPosition(paged, ""));
    }

    /** The search for a later page: one histogram, and no hits. */
    Value.Obj bodyFor(BucketPosition position) {
        Value.Field histogram = position.histogram(body);
        Value.Obj narrowed = body;
        for (String key : List.of("aggregations", "suggest", "from", "search_after", "sort", "rescore", "collapse")) {
            narrowed = Trees.with(narrowed, key, null);
        }
        return Trees.with(
                Trees.with(narrowed, "size", Value.of(0)), "aggs", Trees.object(histogram.name(), histogram.value()));
    }

    /** @param aggregations of a reply in which this histogram's buckets start at the position */
    void list(BucketPosition position, Value aggregations) {
        Value.Field histogram = position.histogram(body);
        if (!(Trees.at(aggregations, histogram.name(), BUCKETS) instanceof Value.Arr(List<Value> buckets))) {
            throw PageContinuity.stale();
        }
        sink.note("buckets is a page of the histogram " + histogram.name() + ". A wider interval gives fewer.");
        sink.beginList(BUCKETS);
        String last = position.after();
        for (Value bucket : buckets) {
            if (bucket.equals(CUT) || !sink.add(bucket)) {
                sink.resumeAt(new BucketPosition(position.histograms(), last).encode());
                return;
            }
            last = Objects.requireNonNullElse(Trees.text(bucket, "key"), last);
        }
        position.nextHistogram()
                .map(BucketPosition::encode)
                .or(() -> SearchPage.count(body, "size", 1) > 0 ? Optional.of(HitPosition.FIRST) : Optional.empty())
                .ifPresent(sink::resumeAt);
    }

    private static List<Value> bucketsOf(Value aggregations, Value.Field histogram) {
        return Trees.items(aggregations, histogram.name(), BUCKETS);
    }
}
