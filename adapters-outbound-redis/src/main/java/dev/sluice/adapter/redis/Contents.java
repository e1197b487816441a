package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Sizing;
import dev.sluice.domain.redis.CommandSpec.Use;
import dev.sluice.domain.value.Value;
import java.util.Optional;

/**
 * Looks inside a value before a command takes it apart. Masking by key needs JSON whole: a range of its bytes, or a
 * document with one byte changed, would show what GET hides.
 */
final class Contents {
    private static final int HEAD_BYTES = 64;
    private static final int CHUNK_BYTES = 256 << 10;

    /** Enough for a key that straddles two chunks, with every letter escaped. */
    private static final int OVERLAP_BYTES = 4 << 10;

    private final RedisCall call;
    private final RedisSession session;

    Contents(RedisCall call) {
        this.call = call;
        this.session = call.session();
    }

    void checkSliceable(Command command, Bounded bounded) {
        if (command.use() != Use.SLICES || call.connection().masking().isOff()) {
            return;
        }
        long last = Long.MAX_VALUE;
        if (command.spec().sizing() == Sizing.SUBSTRING) {
            long stop = Long.parseLong(bounded.words().get(3).text());
            last = stop < 0 ? last : stop;
        }
        for (Bytes key : command.sources()) {
            String type = command.name().equals("DUMP")
                    ? session.ask(key, "TYPE", key).text()
                    : "string";
            if (!type.equals("string")) {
                checkDumpable(key, type);
            } else if (mayBeJson(key)) {
                checkUpTo(key, last, "Read it whole, with GET or as target, and replace it whole, with SET.");
            }
        }
    }

    boolean mayBeJson(Bytes key) {
        byte[] head =
                session.ask(key, "GETRANGE", key, 0, HEAD_BYTES - 1).bytes().array();
        for (byte b : head) {
            if (b < 0 || b > ' ') {
                return b == '{' || b == '[' || b == '"';
            }
        }
        // A bitmap often starts with zeros, and JSON never does.
        return head.length == HEAD_BYTES && head[0] != 0;
    }

    /** Refuses if a masked key starts anywhere up to this byte, since its value may reach any later one. */
    void checkUpTo(Bytes key, long last, String instead) {
        for (long first = 0; first <= last; first += CHUNK_BYTES) {
            long stop = Math.min(last, first + CHUNK_BYTES + OVERLAP_BYTES);
            Bytes chunk = session.ask(key, "GETRANGE", key, first, stop).bytes();
            Optional<String> name = call.maskedKeys().maskedJsonKey(key, chunk.text());
            if (name.isPresent()) {
                throw Masking.refusal(null, name.get(), "reached by bytes in the JSON that this key holds", instead);
            }
            if (chunk.length() <= CHUNK_BYTES) {
                return;
            }
        }
    }

    private void checkDumpable(Bytes key, String type) {
        Value contents = switch (type) {
            case "none" -> Value.NULL;
            case "hash" -> Replies.fields(session.ask(key, "HGETALL", key).items());
            case "list" -> Replies.plain(session.ask(key, "LRANGE", key, 0, Measures.MOST_COMBINED));
            case "zset" -> Replies.plain(session.ask(key, "ZRANGE", key, 0, Measures.MOST_COMBINED));
            case "set" -> Replies.plain(session.ask(key, "SMEMBERS", key));
            // A stream's dump keeps deleted entries, which no command shows.
            default -> throw undumpable("cannot be checked for masked fields");
        };
        if (!call.sink().mask(contents).equals(contents)) {
            throw undumpable("would hold masked fields");
        }
    }

    private static Refusal undumpable(String why) {
        return Code.MASKED_COLUMN.refusal("This key's dump " + why + ". Give the key as target to read it, or use COPY."
                + " A person can turn masking off with unmask = [\"*\"].");
    }
}
