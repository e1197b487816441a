package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Reach;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What a write affected: what its preview counted, put right by the reply where that tells more. */
final class AffectedCount {
    /** Their reply is the number of elements that they affected. SPOP's is when it was sent as SREM. */
    private static final Set<String> COUNTING = Set.of(
            "SADD",
            "SREM",
            "SPOP",
            "HDEL",
            "HSETNX",
            "ZREM",
            "LREM",
            "XDEL",
            "XACK",
            "XNACK",
            "XTRIM",
            "ZREMRANGEBYRANK",
            "ZREMRANGEBYSCORE",
            "ZREMRANGEBYLEX",
            "XGROUP CREATECONSUMER");

    /** Their reply is zero when they did nothing. */
    private static final Set<String> CONDITIONAL = Set.of(
            "SETNX",
            "MSETNX",
            "MSETEX",
            "HSETEX",
            "DELEX",
            "LPUSHX",
            "RPUSHX",
            "DEL",
            "UNLINK",
            "RENAMENX",
            "COPY",
            "SMOVE",
            "PERSIST",
            "EXPIRE",
            "PEXPIRE",
            "EXPIREAT",
            "PEXPIREAT");

    private AffectedCount() {}

    static long of(RedisCall call, Command command, Reply reply, Findings findings, long previewed) {
        String name = command.name();
        if (command.spec().reach() == Reach.MEMBERS
                && MemberPreview.concernsSecrets(call, command.key(), command.data())) {
            return previewed;
        }
        if (name.equals("SET") && command.has("GET")) {
            return command.has(reply instanceof Reply.Nil ? "XX" : "NX") ? 0 : previewed;
        }
        return switch (reply) {
            case Reply.Nil _ -> name.equals("GETSET") ? previewed : 0;
            case Reply.Int(long stored)
            when command.spec().reach() == Reach.RESULT -> findings.total(Change.DELETE) + stored;
            case Reply.Int(long count) when COUNTING.contains(name) -> count;
            case Reply.Int(long done) when done == 0 && CONDITIONAL.contains(name) -> 0;
            case Reply.Arr(List<Reply> items) ->
                switch (name) {
                    // For each ID, 1 says that its entry went. XACKDEL says 2 of one that it only acknowledged.
                    case "XDELEX" -> Collections.frequency(items, new Reply.Int(1));
                    case "XACKDEL" ->
                        2L * Collections.frequency(items, new Reply.Int(1))
                                + Collections.frequency(items, new Reply.Int(2));
                    case "XCLAIM" -> items.size();
                    case "XAUTOCLAIM" -> items.get(1).items().size();
                    case "XREADGROUP" ->
                        items.stream()
                                .mapToLong(stream ->
                                        stream.items().getLast().items().size())
                                .sum();
                    default -> previewed;
                };
            default -> previewed;
        };
    }
}
