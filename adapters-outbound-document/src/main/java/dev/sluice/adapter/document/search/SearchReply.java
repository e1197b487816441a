package dev.sluice.adapter.document.search;

import dev.sluice.domain.document.search.SearchOperation;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is kept of a search's reply. Hits stay text until they are used, which takes far less memory than trees. */
final class SearchReply {
    /** Once this much of a page is kept, or this much has arrived, the remaining hits are left to the next page. */
    private static final int MOST_KEPT = 4 << 20;

    private static final int MOST_SCANNED = 64 << 20;

    private static final int SMALLEST_BUDGET = 256 * 1024;

    /** JSON may spend six characters on one, as an escape. */
    private static final int LONGEST_ESCAPE = 6;

    private final Fields summary = new Fields();
    private final List<Map<String, String>> hits = new ArrayList<>();
    private final JsonStream in;
    private final SearchPage page;
    private final String bucketsAfter;
    private final int longest;
    private final int budget;
    private boolean leftHits;
    private long hitBytes;

    /** @param bucketsAfter the key of the last bucket that earlier pages showed of the one histogram; mostly empty */
    SearchReply(JsonStream in, SearchPage page, String bucketsAfter, int maxChars) throws IOException {
        this.bucketsAfter = bucketsAfter;
        this.in = in;
        this.page = page;
        this.longest = (int) Math.min(MOST_KEPT, (long) maxChars * LONGEST_ESCAPE);
        this.budget = Math.max(SMALLEST_BUDGET, longest);
        in.enter('{');
        while (in.hasNext()) {
            String key = in.key();
            if (key.equals("aggregations") && !bucketsAfter.isEmpty()) {
                summary.put(key, laterBuckets());
            } else if (!key.equals("hits")) {
                summary.put(key, value());
            } else if (!readHits()) {
                return;
            }
        }
        in.finish();
    }

    /** All but the hits, with the keys of {@code hits} itself, such as {@code total}, among the rest. */
    Value.Obj summary() {
        return summary.build();
    }

    int hitCount() {
        return hits.size();
    }

    /** The bytes that a hit took to send, on average. There must be one. */
    long bytesPerHit() {
        return hitBytes / hits.size();
    }

    /** Whether the reply had more hits than were kept. */
    boolean leftHits() {
        return leftHits;
    }

    @Nullable
    Value part(int hit, String key) {
        String text = hits.get(hit).get(key);
        return text == null ? null : in.parse(text);
    }

    /** Returns whether the rest of the reply is worth reading. */
    private boolean readHits() throws IOException {
        in.enter('{');
        while (in.hasNext()) {
            String key = in.key();
            if (!key.equals("hits")) {
                summary.put(key, value());
            } else if (!readList()) {
                if (!page.hasSummaries()) {
                    return false;
                }
                in.leave();
            }
        }
        return true;
    }

    private boolean readList() throws IOException {
        in.enter('[');
        long kept = 0;
        for (long seen = 0; in.hasNext(); seen++) {
            if (seen < page.passed()) {
                in.skip();
            } else if (hits.size() > page.reread() && (kept > MOST_KEPT || in.bytesRead() > MOST_SCANNED)) {
                leftHits = true;
                return false;
            } else {
                long before = in.bytesRead();
                kept += readHit();
                hitBytes += in.bytesRead() - before;
            }
        }
        return true;
    }

    private long readHit() throws IOException {
        Map<String, String> hit = new HashMap<>();
        long size = 0;
        in.enter('{');
        while (in.hasNext()) {
            String key = in.key();
            String text = in.text(longest, budget);
            hit.put(key, text);
            size += text.length();
        }
        hits.add(hit);
        return size;
    }

    /** The histogram is left without buckets if that key is no longer among them. */
    private Value laterBuckets() throws IOException {
        Fields aggregations = new Fields();
        in.enter('{');
        while (in.hasNext()) {
            String name = in.key();
            Fields histogram = new Fields();
            in.enter('{');
            while (in.hasNext()) {
                String key = in.key();
                histogram.put(key, key.equals(SearchOperation.BUCKETS) ? bucketsPastKey() : value());
            }
            aggregations.put(name, histogram.build());
        }
        return aggregations.build();
    }

    private @Nullable Value bucketsPastKey() throws IOException {
        List<Value> buckets = new ArrayList<>();
        boolean found = false;
        long kept = 0;
        in.enter('[');
        while (in.hasNext()) {
            if (kept > longest) {
                in.leave();
                buckets.add(Value.of(Value.CUT));
                break;
            }
            String bucket = in.text(longest, budget);
            if (found) {
                buckets.add(in.parse(bucket));
                kept += bucket.length();
            } else {
                found = bucketsAfter.equals(Trees.text(in.parse(bucket), "key"));
            }
        }
        return found ? new Value.Arr(buckets) : null;
    }

    private Value value() throws IOException {
        return in.parse(in.text(longest, budget));
    }
}
