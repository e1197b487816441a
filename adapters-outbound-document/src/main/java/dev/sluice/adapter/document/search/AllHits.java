package dev.sluice.adapter.document.search;

import dev.sluice.adapter.common.link.FixedDeadline;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams a search's hits, each whole, from a scroll: the one kind of snapshot that both servers have in every version. */
final class AllHits {
    private static final String SCROLL = "/_search/scroll";
    private static final String KEEP_ALIVE = "1m";
    private static final int BATCH = 1_000;
    private static final int LARGEST_HIT = 16 << 20;

    private final SearchClient http;
    private final Deadline deadline;
    private final Consumer<Value.Obj> summaries;
    private final Predicate<Value> taker;
    private @Nullable String scrollId;
    private long left;
    private long skip;

    /**
     * @param most the body's own size, which bounds all batches together
     * @param summaries takes all of a reply but its hits
     * @param taker takes a hit, and says whether it wants another
     */
    AllHits(SearchClient http, Deadline deadline, long most, Consumer<Value.Obj> summaries, Predicate<Value> taker) {
        this.http = http;
        this.deadline = deadline;
        this.left = most;
        this.summaries = summaries;
        this.taker = taker;
    }

    /**
     * Runs the search of a first page, and on from there.
     *
     * @return false if more hits may exist, because the server scrolls no such search
     */
    boolean read(String path, Value.Obj body) {
        long size = SearchPage.count(body, "size", 0);
        if (size == 0
                || Stream.of("search_after", "collapse", "rescore", "knn").anyMatch(key -> body.get(key) != null)) {
            return batch(path, body) < size || left == 0;
        }
        // A scroll takes no from, and must count its hits.
        skip = SearchPage.count(body, "from", 0);
        Value first = Trees.with(body, "from", Value.of(0));
        first = Trees.with(first, "size", Value.of(Math.min(size, BATCH)));
        first = Trees.with(first, "track_total_hits", Value.of(true));
        try {
            long hits = batch(path + "&scroll=" + KEEP_ALIVE, first);
            while (hits > 0 && left > 0) {
                hits = batch(
                        SCROLL,
                        new Fields()
                                .put("scroll", KEEP_ALIVE)
                                .put("scroll_id", scrollId)
                                .build());
            }
            return true;
        } finally {
            release();
        }
    }

    private long batch(String path, Value body) {
        return http.send(new SearchClient.Call("POST", path, body), deadline, reply -> {
            JsonStream in = reply.successfulBody();
            Fields summary = new Fields();
            long hits = members(in, summary);
            in.finish();
            summaries.accept(summary.build());
            return hits;
        });
    }

    /** The reply and its {@code hits} are both objects, and the latter has the list under the same name. */
    private long members(JsonStream in, Fields summary) throws IOException {
        long hits = 0;
        in.enter('{');
        while (in.hasNext()) {
            String key = in.key();
            if (key.equals("hits")) {
                hits = in.isAtArray() ? list(in) : members(in, summary);
            } else {
                Value value = in.parse(in.wholeText(LARGEST_HIT));
                scrollId = key.equals("_scroll_id") ? Trees.text(value) : scrollId;
                summary.put(key, value);
            }
        }
        return hits;
    }

    private long list(JsonStream in) throws IOException {
        long hits = 0;
        in.enter('[');
        for (; in.hasNext(); hits++) {
            if (left == 0 || skip-- > 0) {
                in.skip();
            } else {
                left = taker.test(in.parse(in.wholeText(LARGEST_HIT))) ? left - 1 : 0;
            }
        }
        return hits;
    }

    private void release() {
        if (scrollId == null) {
            return;
        }
        try {
            var _ = http.fetch(
                    new SearchClient.Call("DELETE", SCROLL, Trees.object("scroll_id", Value.of(scrollId))),
                    new FixedDeadline("The server", Duration.ofMillis(500)));
        } catch (Refusal _) {
            // The server drops it after KEEP_ALIVE.
        }
    }
}
