package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.Session;
import dev.sluice.adapter.redis.link.Words;
import dev.sluice.domain.redis.Bytes;
import java.util.List;
import java.util.Map;

/**
 * One key, measured.
 *
 * @param length in elements, or in bytes for a string
 * @param bytes the memory that it takes, which Redis estimates from a few elements
 */
record KeySize(String type, long length, long bytes) {
    /** What a reply is planned to hold. The link allows twice as much, since sizes are estimates. */
    static final int PLANNED_BYTES = Reply.LARGEST_REPLY / 2;

    /** The most elements to ask for at once, so that the server is never held for long. */
    private static final int LARGEST_BATCH = 2_001;

    private static final Map<String, String> LENGTH_COMMANDS = Map.of(
            "string", "STRLEN", "list", "LLEN", "hash", "HLEN", "set", "SCARD", "zset", "ZCARD", "stream", "XLEN");

    static KeySize of(Session session, Bytes key) {
        List<Reply> replies = session.sendAll(
                session.masterOf(key), List.of(Words.of("TYPE", key), Words.of("MEMORY", "USAGE", key)));
        String type = replies.getFirst().text();
        long bytes = replies.getLast().number();
        String command = LENGTH_COMMANDS.get(type);
        return new KeySize(
                type, command == null ? 0 : session.ask(key, command, key).number(), bytes);
    }

    boolean exists() {
        return !type.equals("none");
    }

    boolean isString() {
        return type.equals("string");
    }

    /** A string has none, which leaves it to the server to say that the type is wrong. */
    long elements() {
        return isString() ? 0 : length;
    }

    long elementBytes() {
        return elements() == 0 ? 0 : bytes / length;
    }

    /** How many elements of a page to show. With the one that tells whether more follow, they fit a reply. */
    int window(int limit) {
        long fitting = Math.min(LARGEST_BATCH, PLANNED_BYTES / Math.max(1, elementBytes()));
        return Math.clamp(fitting - 1, 1, Math.max(1, limit));
    }
}
