package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Sizing;
import dev.sluice.domain.value.Weight;
import java.util.Comparator;
import java.util.List;

/** What a command removes and returns is lost unless the answer shows it whole, so it is read and measured first. */
final class Removal {
    /** For the reply's label, and the names of masked fields. */
    private static final int SLACK_CHARS = 100;

    private static final String POP_FEWER =
            "Pop fewer at a time, or read them as target first and remove them with LTRIM, SREM or ZREMRANGEBYRANK.";

    private final RedisCall call;
    private final RedisSession session;
    private final Command command;

    Removal(RedisCall call, Command command) {
        this.call = call;
        this.session = call.session();
        this.command = command;
    }

    void checkShowable() {
        if (command.spec().sizing() == Sizing.POP) {
            checkPop();
        } else if (command.name().equals("HGETDEL") && !call.masks(command.key())) {
            List<Bytes> read = CommandWords.of("HMGET", command.key());
            read.addAll(command.data());
            check(chars(session.send(call.masterFor(command), read).orThrow()), "Read them first, then use HDEL.");
        } else if (takesString() && !call.masks(command.key())) {
            check(
                    chars(session.ask(command.key(), "GET", command.key())),
                    "Read it as target first, then use a plain DEL or SET.");
        }
    }

    void checkDrawn(Reply members) {
        check(chars(members), POP_FEWER);
    }

    private boolean takesString() {
        return switch (command.name()) {
            case "GETDEL", "GETSET" -> true;
            case "SET" -> command.has("GET") && !command.has("NX");
            default -> false;
        };
    }

    /** Of several keys, the first that exists is popped. A masked key shows nothing, however little is popped. */
    private void checkPop() {
        long count = Measures.popCount(command);
        for (Bytes key : command.sources()) {
            KeySize size = KeySize.of(session, key);
            if (size.exists()) {
                if (count > 0 && !call.masks(key)) {
                    check(key.length() + poppedChars(key, size, Math.min(count, size.length())), POP_FEWER);
                }
                return;
            }
        }
    }

    private long poppedChars(Bytes key, KeySize size, long count) {
        long first = command.popsFromEnd() ? -count : 0;
        long last = first + count - 1;
        return switch (size.type()) {
            case "list" -> chars(session.ask(key, "LRANGE", key, first, last));
            case "zset" -> chars(session.ask(key, "ZRANGE", key, first, last, "WITHSCORES"));
            // Redis chooses the members, so the largest count. A large set is left to SetDraw.
            case "set" ->
                session.ask(key, "SRANDMEMBER", key, Math.max(count, size.window(Integer.MAX_VALUE))).items().stream()
                        .map(Removal::chars)
                        .sorted(Comparator.reverseOrder())
                        .limit(count)
                        .mapToLong(Long::longValue)
                        .sum();
            default -> 0;
        };
    }

    /** Each element is counted with a comma and a bracket. */
    private static long chars(Reply reply) {
        if (reply instanceof Reply.Arr(List<Reply> items)) {
            return items.stream().mapToLong(Removal::chars).sum();
        }
        return reply instanceof Reply.Skipped(long length) ? length : Weight.of(Replies.plain(reply)) + 2L;
    }

    private void check(long chars, String instead) {
        if (chars > Math.min(call.sink().room() - SLACK_CHARS, Reply.LARGEST_STRING)) {
            throw Code.TOO_LARGE.refusal(command.name() + " could remove more than an answer can show (max_chars), and"
                    + " the rest would be lost. Nothing was changed. " + instead);
        }
    }
}
