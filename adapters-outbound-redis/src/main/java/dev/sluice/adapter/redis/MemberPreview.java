package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.Expiry;
import dev.sluice.domain.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a write does to the fields or members that it names. Whether a value would differ is never looked at. */
final class MemberPreview {
    private final RedisCall call;
    private final RedisSession session;
    private final Command command;
    private final Findings findings;

    /**
     * What becomes of a member, by whether it is there; null if it is left alone.
     *
     * @param sure false if a condition that is not read could spare one that is there
     */
    private record Fate(@Nullable Change absent, @Nullable Change present, boolean sure) {
        static final Fate ADDED = new Fate(Change.INSERT, null, true);
        static final Fate REMOVED = new Fate(null, Change.DELETE, true);
        static final Fate SET = new Fate(Change.INSERT, Change.UPDATE, true);
    }

    MemberPreview(RedisCall call, Command command, Findings findings) {
        this.call = call;
        this.session = call.session();
        this.command = command;
        this.findings = findings;
    }

    /** Whether an exact count would say if a guess at something masked was right. A dry run could try guess after guess. */
    static boolean concernsSecrets(RedisCall call, Bytes key, List<Bytes> members) {
        return call.masks(key)
                || members.stream()
                        .anyMatch(member -> call.maskedKeys()
                                .maskedJsonKey(key, member.text())
                                .isPresent());
    }

    void read() {
        Bytes key = command.key();
        switch (command.name()) {
            case "HSET", "HMSET" -> apply(key, "hash", named(2, 0, 1), Fate.SET);
            case "HSETNX" -> apply(key, "hash", named(2, 0, 1), Fate.ADDED);
            case "HSETEX" -> setExpiring();
            case "HDEL", "HGETDEL" -> apply(key, "hash", named(1, 0, 0), Fate.REMOVED);
            case "SADD" -> apply(key, "set", named(1, 0, 0), Fate.ADDED);
            case "SREM" -> apply(key, "set", named(1, 0, 0), Fate.REMOVED);
            case "SMOVE" -> move();
            case "ZADD" -> apply(key, "zset", named(2, 1, 0), scoring());
            case "GEOADD" -> apply(key, "zset", named(3, 2, 2), scoring());
            case "ZREM" -> apply(key, "zset", named(1, 0, 0), Fate.REMOVED);
            default -> expireFields();
        }
    }

    /** Each member with its new value, from groups of arguments. Of two with one name the last wins, unless only new ones are set. */
    private Map<Bytes, Bytes> named(int groupSize, int memberAt, int valueAt) {
        Map<Bytes, Bytes> members = new LinkedHashMap<>();
        for (List<Bytes> group : command.dataIn(groupSize)) {
            members.merge(group.get(memberAt), group.get(valueAt), (first, last) -> command.has("NX") ? first : last);
        }
        return members;
    }

    private Fate scoring() {
        return new Fate(
                command.has("XX") ? null : Change.INSERT,
                command.has("NX") ? null : Change.UPDATE,
                !command.has("GT") && !command.has("LT"));
    }

    private void move() {
        Bytes to = command.word(2);
        Map<Bytes, Bytes> member = Map.of(command.word(3), command.word(3));
        if (!to.equals(command.key())) {
            apply(command.key(), "set", member, Fate.REMOVED);
        }
        if (findings.total(Change.DELETE) > 0) {
            apply(to, "set", member, Fate.ADDED);
        }
    }

    /** FNX and FXX set all the fields or none. */
    private void setExpiring() {
        Bytes key = command.key();
        Map<Bytes, Bytes> values = named(2, 0, 1);
        List<Bytes> fields = List.copyOf(values.keySet());
        boolean atOnce = Expiries.deletesAtOnce(session, command, findings);
        if ((command.has("FNX") || command.has("FXX")) && !concernsSecrets(call, key, fields)) {
            List<Reply> found = KeyContent.askAll(
                    session,
                    key,
                    fields.stream()
                            .map(field -> CommandWords.of("HEXISTS", key, field))
                            .toList());
            if (found.stream().anyMatch(reply -> (reply.number() > 0) == command.has("FNX"))) {
                return;
            }
        }
        apply(key, "hash", values, new Fate(Change.INSERT, atOnce ? Change.DELETE : Change.UPDATE, true));
    }

    private void expireFields() {
        boolean persists = command.name().equals("HPERSIST") || command.has("PERSIST");
        if (!persists && Expiry.setBy(command).isEmpty()) {
            return;
        }
        boolean atOnce = Expiries.deletesAtOnce(session, command, findings);
        boolean sure = !persists && Stream.of("NX", "XX", "GT", "LT").noneMatch(command::has);
        apply(command.key(), "hash", named(1, 0, 0), new Fate(null, atOnce ? Change.DELETE : Change.UPDATE, sure));
        if (!persists && !atOnce) {
            findings.irreversible("The fields are deleted when they expire.");
        }
    }

    private void apply(Bytes key, String type, Map<Bytes, Bytes> values, Fate fate) {
        List<Bytes> members = List.copyOf(values.keySet());
        if (concernsSecrets(call, key, members)) {
            applyUnseen(key, type, members.size(), fate);
            return;
        }
        String test = switch (type) {
            case "hash" -> "HEXISTS";
            case "set" -> "SISMEMBER";
            default -> "ZSCORE";
        };
        List<Reply> found = KeyContent.askAll(
                session,
                key,
                members.stream()
                        .map(member -> CommandWords.of(test, key, member))
                        .toList());
        for (int i = 0; i < members.size(); i++) {
            Bytes member = members.get(i);
            Reply reply = found.get(i);
            boolean present = reply instanceof Reply.Str || reply.number() > 0;
            Change change = present ? fate.present() : fate.absent();
            if (change == null) {
                continue;
            }
            findings.count(key, change, present && !fate.sure() ? Count.atMost(1) : Count.exactly(1), Findings.ELEMENT);
            findings.bind(key, Value.of(change + " " + member.name()));
            if (findings.samplesWanted() > 0) {
                findings.sample(
                        key,
                        () -> present ? shown(type, member, stored(key, type, member, reply)) : null,
                        change == Change.DELETE
                                ? null
                                : after(type, member, Objects.requireNonNull(values.get(member))));
            }
        }
    }

    /** Goes by the number of elements alone, which may be read of any key. */
    private void applyUnseen(Bytes key, String type, int named, Fate fate) {
        long elements = KeyContent.of(session, key, type).elements();
        Change change = fate.absent() == null ? fate.present() : fate.present() == null ? fate.absent() : Change.WRITE;
        long most = fate.absent() == null && elements == 0 ? 0 : named;
        if (change != null && most > 0) {
            findings.count(key, change, Count.atMost(most), Findings.ELEMENT);
            findings.unknown("Which of the named elements are in " + findings.mention(key)
                    + " was not looked up, since that is masked.");
        }
    }

    private Reply stored(Bytes key, String type, Bytes member, Reply tested) {
        if (!type.equals("hash")) {
            return tested;
        }
        long length = session.ask(key, "HSTRLEN", key, member).number();
        return length > Reply.LARGEST_STRING ? new Reply.Skipped(length) : session.peek(key, "HGET", key, member);
    }

    private @Nullable Value after(String type, Bytes member, Bytes value) {
        if (command.has("FIELDS") && !command.name().equals("HSETEX")) {
            return null;
        }
        boolean computed = command.name().equals("GEOADD") || command.has("INCR");
        return computed ? member.value() : shown(type, member, new Reply.Str(value));
    }

    private static Value shown(String type, Bytes member, Reply value) {
        return switch (type) {
            case "hash" -> Replies.oneField(new Reply.Str(member), value);
            case "zset" -> Replies.scored(new Reply.Str(member), value);
            default -> member.value();
        };
    }
}
