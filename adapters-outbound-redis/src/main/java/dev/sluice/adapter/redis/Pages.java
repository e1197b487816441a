package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.ReplyTooLarge;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pages through one key, whatever its type. */
final class Pages {
    /** The next entry's ID, and how many came before it. */
    static final Pattern STREAM_POSITION = Pattern.compile("([0-9]{1,20}-[0-9]{1,20})/([0-9]{1,15})");

    private final RedisCall call;
    private final RedisSession session;
    private final Sink sink;

    Pages(RedisCall call) {
        this.call = call;
        this.session = call.session();
        this.sink = call.sink();
    }

    void page(Bytes key) {
        KeySize size = KeySize.of(session, key);
        if (size.isString() && !call.masks(key)) {
            new StringPages(call).page(key, size.length());
            return;
        }
        if (!begin(key, size)) {
            return;
        }
        switch (size.type()) {
            case "list" ->
                byPosition(
                        size,
                        (first, last) -> Replies.each(
                                session.ask(key, "LRANGE", key, first, last).items(), Replies::plain));
            case "zset" ->
                byPosition(
                        size,
                        (first, last) -> Replies.inTurn(
                                session.ask(key, "ZRANGE", key, first, last, "WITHSCORES")
                                        .items(),
                                Replies::scored));
            case "stream" -> stream(key, size);
            case "hash" -> new Scans(call).whole("HSCAN", key, size);
            case "set" -> new Scans(call).whole("SSCAN", key, size);
            default ->
                throw Code.STATEMENT_REFUSED.refusal("The key's type is " + size.type() + ", which belongs to a module."
                        + " Sluice reads strings, lists, hashes, sets, sorted sets and streams.");
        }
    }

    /** Starts a page, and returns whether there are elements to fetch. */
    boolean begin(Bytes key, KeySize size) {
        sink.put("type", Value.of(size.type()));
        if (!size.isString()) {
            sink.put("length", Value.of(size.length()));
        }
        if (size.type().equals("hash")) {
            sink.beginEntries("items");
        } else {
            sink.beginList("items");
        }
        if (!size.exists()) {
            sink.note("There is no such key in database " + session.database()
                    + ". Find keys with SCAN 0 MATCH pattern.");
            return false;
        }
        if (call.masks(key)) {
            var _ = sink.add(Value.of(Value.MASK));
            return false;
        }
        session.skipLargeStrings();
        return true;
    }

    static String streamPosition(RedisCall call, List<Value> entries, int taken) {
        Matcher position = call.position(STREAM_POSITION);
        long before = position == null ? 0 : Long.parseLong(position.group(2));
        Value id = Objects.requireNonNull(((Value.Obj) entries.get(taken)).get("id"));
        return ((Value.Text) id).text() + "/" + (before + taken);
    }

    /** Fetches fewer and fewer, if the elements turn out larger than Redis estimated. */
    static <T> T shrinking(int count, IntFunction<T> fetch) {
        try {
            return fetch.apply(count);
        } catch (ReplyTooLarge tooMany) {
            if (count == 1) {
                throw Code.TOO_LARGE.refusal("The next elements are too large to fetch, even one at a time. Read around"
                        + " them with the type's own commands.");
            }
            return shrinking(Math.max(1, count / 8), fetch);
        }
    }

    private void byPosition(KeySize size, BiFunction<Long, Long, List<Value>> range) {
        long offset = call.request().offset();
        int reread = sink.rereadLast(offset);
        long first = offset - reread;
        fill(size, reread, window -> range.apply(first, offset + window), (_, taken) -> Long.toString(first + taken));
    }

    private void stream(Bytes key, KeySize size) {
        Matcher position = call.position(STREAM_POSITION);
        String start = position == null ? "-" : position.group(1);
        fill(
                size,
                0,
                window -> Replies.each(
                        session.ask(key, "XRANGE", key, start, "+", "COUNT", window + 1)
                                .items(),
                        Replies::entries),
                (entries, taken) -> streamPosition(call, entries, taken));
    }

    private void fill(
            KeySize size,
            int reread,
            IntFunction<List<Value>> fetch,
            BiFunction<List<Value>, Integer, String> position) {
        record Fetched(int window, List<Value> items) {}
        Fetched fetched = shrinking(size.window(call.limit()), window -> new Fetched(window, fetch.apply(window)));
        int taken = call.offer(fetched.items(), reread, fetched.window());
        if (taken < fetched.items().size()) {
            sink.resumeAt(position.apply(fetched.items(), taken));
        }
    }
}
