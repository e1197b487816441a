package dev.sluice.adapter.document.search;

import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a page starts. The server counts off at most 10,000 hits, so a deep page starts from the sort values of an
 * earlier hit instead. Nothing is kept on the server between pages.
 *
 * @param given how many documents earlier pages held
 * @param skip how many hits to pass over: from the start, or those that tie with the first one after {@code after}
 */
record HitPosition(long given, long skip, @Nullable Value after) {
    /** The default of {@code index.max_result_window}. */
    static final int WINDOW = 10_000;

    /** The cursor of the first documents, where buckets have come before them. */
    static final String FIRST = "0";

    private static final Pattern DEEP = Pattern.compile("([0-9]{1,15})(?:,([0-9]{1,9})(\\[.*]))?", Pattern.DOTALL);

    /** Where the body itself starts, moved on by a cursor. */
    static HitPosition of(Value.Obj body, @Nullable String cursor, Json json) {
        long from = SearchPage.count(body, "from", 0);
        Value after = body.get("search_after");
        if (cursor == null) {
            return new HitPosition(0, from, after);
        }
        Matcher parts = DEEP.matcher(cursor);
        if (!parts.matches()) {
            throw Code.BAD_ARGUMENT.refusal("This cursor does not belong to this query. Leave it out to start again.");
        }
        long given = Long.parseLong(parts.group(1));
        return parts.group(2) == null
                ? new HitPosition(given, from + given, after)
                : new HitPosition(given, Long.parseLong(parts.group(2)), json.parse(parts.group(3)));
    }

    /**
     * The position after some hits of this page.
     *
     * @param sorts the sort values of the hits that were read again, then of those taken, then of any more
     */
    HitPosition past(int reread, int taken, List<Value> sorts) {
        int end = reread + taken;
        if (after != null || skip + taken >= WINDOW / 2) {
            // search_after passes over every hit with the same values, so it can start only where they change.
            // It starts early enough for the next page to read the end of this one again.
            for (int next = end - Math.min(taken, Sink.MOST_REREAD); taken > 0 && next > 0; next--) {
                Value last = sorts.get(next - 1);
                if (!Trees.items(last).isEmpty() && !last.equals(sorts.get(next))) {
                    return new HitPosition(given + taken, (long) end - next, last);
                }
            }
        }
        return new HitPosition(given + taken, skip + taken, after);
    }

    String encode(Json json) {
        return after == null ? Long.toString(given) : given + "," + skip + json.write(after);
    }
}
