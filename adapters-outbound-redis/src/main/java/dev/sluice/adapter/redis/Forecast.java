package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.Session;
import dev.sluice.adapter.redis.link.Words;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Sizing;
import dev.sluice.domain.redis.CommandSpec.Use;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/** Counts beforehand the keys or elements that a write would affect, since Redis cannot roll one back. */
final class Forecast {
    private static final int ENTRY_BATCH = 200;

    private final RedisCall call;
    private final Session session;
    private final Command command;

    Forecast(RedisCall call, Command command) {
        this.call = call;
        this.session = call.session();
        this.command = command;
    }

    /** Never less than the write would affect now. Empty for a script. */
    OptionalLong count(Bounded bounded) {
        int data = command.data().size();
        return switch (command.spec().effect()) {
            case UNKNOWN -> OptionalLong.empty();
            case NONE -> OptionalLong.of(0);
            case ONE -> OptionalLong.of(conditionFails() ? 0 : 1);
            case EXISTING -> OptionalLong.of(existing(List.of(command.key())));
            case KEYS -> OptionalLong.of(existing(command.keys()));
            case EACH -> OptionalLong.of(data);
            case PAIRS -> OptionalLong.of(data / 2);
            case TRIPLES -> OptionalLong.of(data / 3);
            case MEMBERS -> OptionalLong.of(members());
            case SELECTED -> OptionalLong.of(selected(bounded));
            case STORED -> OptionalLong.of(stored());
        };
    }

    /** Asked only for a dry run, or once a person has approved a write that would change nothing. */
    private boolean conditionFails() {
        boolean ifAbsent = command.has("NX") || command.name().equals("SETNX");
        return (call.request().dryRun() || call.request().maxAffected() == 0)
                && (ifAbsent || command.has("XX"))
                && ifAbsent == (existing(List.of(command.key())) > 0);
    }

    private long existing(List<Bytes> keys) {
        List<Bytes> words = Words.of("EXISTS");
        words.addAll(new LinkedHashSet<>(keys));
        return session.send(session.masterOf(keys.getFirst()), words).number();
    }

    /** Whether a masked member exists is not told: a dry run could try guess after guess. */
    private long members() {
        Bytes key = command.key();
        List<Bytes> members = command.data().stream().distinct().toList();
        if (members.size() > Measures.MOST_COMBINED || concernsSecrets(call, command)) {
            return members.size();
        }
        String test = Map.of("HDEL", "HEXISTS", "SREM", "SISMEMBER").getOrDefault(command.name(), "ZSCORE");
        return session
                .sendAll(
                        session.masterOf(key),
                        members.stream()
                                .map(member -> Words.of(test, key, member))
                                .toList())
                .stream()
                .filter(found -> found instanceof Reply.Str || found.number() > 0)
                .count();
    }

    /** Whether an exact count would say if a guess at a masked member was right. */
    static boolean concernsSecrets(RedisCall call, Command command) {
        boolean namesMembers =
                command.spec().use() == Use.SHOWS && command.spec().sizing() == Sizing.FIXED;
        return namesMembers
                && (call.masks(command.key())
                        || command.data().stream()
                                .anyMatch(member -> call.secrets()
                                        .maskedJsonKey(command.key(), member.text())
                                        .isPresent()));
    }

    private long selected(Bounded bounded) {
        Bytes key = command.key();
        return switch (command.name()) {
            case "LTRIM" -> {
                long length = ask("LLEN", key);
                yield length - Span.in(command, 2, length).count();
            }
            case "LREM" -> occurrences(key);
            case "ZREMRANGEBYRANK" -> Span.in(command, 2, ask("ZCARD", key)).count();
            case "ZREMRANGEBYSCORE" -> ask("ZCOUNT", key, command.word(2), command.word(3));
            case "ZREMRANGEBYLEX" -> ask("ZLEXCOUNT", key, command.word(2), command.word(3));
            case "XADD" -> 1 + trimmed(key, 1);
            case "XTRIM" -> trimmed(key, 0);
            case "XREADGROUP", "XAUTOCLAIM" -> {
                long each = bounded.narrowedTo() > 0
                        ? bounded.narrowedTo()
                        : command.number("COUNT", Sizer.defaultCount(command));
                yield command.sources().stream()
                        .mapToLong(stream -> Math.min(each, ask("XLEN", stream)))
                        .sum();
            }
            default ->
                new Measures(call, command)
                        .sizes().stream()
                                .filter(KeySize::exists)
                                .findFirst()
                                .map(size -> Math.min(Math.max(0, Measures.popCount(command)), size.elements()))
                                .orElse(0L);
        };
    }

    /** Counts no further than it takes to know that the cap is passed. */
    private long occurrences(Bytes key) {
        long count = command.number(2);
        long wanted = count == 0 ? Long.MAX_VALUE : Math.abs(Math.max(count, -Long.MAX_VALUE));
        int most = (int) Math.min(wanted, Math.min(call.request().maxAffected(), Measures.MOST_COMBINED) + 1);
        int found = session.ask(key, "LPOS", key, command.word(3), "COUNT", most)
                .items()
                .size();
        return found > Measures.MOST_COMBINED ? Math.min(wanted, ask("LLEN", key)) : found;
    }

    private long trimmed(Bytes key, int added) {
        long trimmed = 0;
        if (command.has("MAXLEN")) {
            trimmed = Math.max(0, ask("XLEN", key) + added - Math.max(0, command.number("MAXLEN", 0)));
        } else if (command.has("MINID")) {
            trimmed = entriesBefore(key, command.word(command.at("MINID")).text());
        }
        long limit = command.number("LIMIT", 0);
        return limit > 0 ? Math.min(limit, trimmed) : trimmed;
    }

    /** Redis cannot count a range of entries, so they are fetched. */
    private long entriesBefore(Bytes key, String id) {
        if (id.matches("0+(-0+)?")) {
            return 0;
        }
        String end = "(" + (id.contains("-") ? id : id + "-0");
        String start = "-";
        long count = 0;
        while (count <= call.request().maxAffected()) {
            String from = start;
            List<Reply> entries = Pages.shrinking(
                    ENTRY_BATCH,
                    batch -> session.ask(key, "XRANGE", key, from, end, "COUNT", batch)
                            .items());
            if (entries.isEmpty()) {
                break;
            }
            count += entries.size();
            start = "(" + entries.getLast().items().getFirst().text();
        }
        return count;
    }

    private long stored() {
        long elements = Measures.drawnFrom(command, new Measures(call, command).sizes()).stream()
                .mapToLong(KeySize::elements)
                .sum();
        if (command.name().equals("ZRANGESTORE")) {
            int low = command.has("REV") ? 4 : 3;
            elements = command.rangesByValue()
                    ? ask(
                            command.has("BYLEX") ? "ZLEXCOUNT" : "ZCOUNT",
                            command.key(),
                            command.word(low),
                            command.word(7 - low))
                    : Span.in(command, 3, elements).count();
        }
        long stored = Math.min(Measures.limited(command, elements), command.number("COUNT", Long.MAX_VALUE));
        // Storing nothing deletes the destination.
        return stored > 0 ? stored : existing(List.of(command.word(Objects.requireNonNull(command.destination()))));
    }

    private long ask(String name, Bytes key, Bytes... more) {
        List<Bytes> words = Words.of(name, key);
        words.addAll(List.of(more));
        return session.send(session.masterOf(key), words).number();
    }
}
