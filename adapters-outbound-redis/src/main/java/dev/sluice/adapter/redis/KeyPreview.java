package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.Expiry;
import dev.sluice.domain.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a write does to keys as wholes: it removes, sets, expires, renames or copies them. */
final class KeyPreview {
    private final RedisSession session;
    private final Command command;
    private final Findings findings;

    KeyPreview(RedisCall call, Command command, Findings findings) {
        this.session = call.session();
        this.command = command;
        this.findings = findings;
    }

    void read() {
        switch (command.name()) {
            case "DEL", "UNLINK" -> KeyContent.ofEach(session, command.keys()).forEach(this::remove);
            case "DELEX" -> {
                if (comparisonHolds()) {
                    remove(KeyContent.ofEach(session, command.keys()).getFirst());
                }
            }
            case "GETDEL" -> remove(KeyContent.of(session, command.key(), "string"));
            case "SET", "SETNX", "GETSET" -> set(Map.of(command.key(), command.word(2)));
            case "SETEX", "PSETEX" -> set(Map.of(command.key(), command.word(3)));
            case "MSET", "MSETNX", "MSETEX" -> set(pairs());
            case "RENAME", "RENAMENX", "COPY" -> carry();
            case "BITOP" -> combineBits();
            default -> expire();
        }
    }

    /** A collection counts its elements. */
    void remove(KeyContent content) {
        Bytes key = content.key();
        if (content.elements() > 0) {
            findings.touch(
                    key, Change.DELETE, Count.exactly(content.elements()), count -> content.some(session, count));
        } else if (content.exists()) {
            findings.count(key, Change.DELETE, Count.exactly(1), Findings.VALUE);
            findings.sample(key, () -> content.string(session), null);
        }
        if (content.belongsToModule()) {
            findings.unknown(findings.mention(key) + " has a module's type, so what it holds cannot be counted.");
        } else if (content.type().equals("stream") && findings.areShown()) {
            Reply groups = session.send(session.masterOf(key), CommandWords.of("XINFO", "GROUPS", key));
            if (groups instanceof Reply.Err || !groups.items().isEmpty()) {
                findings.irreversible("The consumer groups of " + findings.mention(key) + " go with it.");
            }
        }
    }

    private Map<Bytes, Bytes> pairs() {
        Map<Bytes, Bytes> values = new LinkedHashMap<>();
        if (!command.name().equals("MSETEX")) {
            var _ = command.dataIn(2);
        }
        command.keyPositions().forEach(at -> values.put(command.word(at), command.word(at + 1)));
        return values;
    }

    private void set(Map<Bytes, Bytes> values) {
        boolean atOnce = Expiries.deletesAtOnce(session, command, findings);
        List<KeyContent> contents = command.has("GET") || command.name().equals("GETSET")
                ? List.of(KeyContent.of(session, command.key(), "string"))
                : KeyContent.ofEach(session, command.keys());
        boolean exists = contents.stream().anyMatch(KeyContent::exists);
        boolean onlyNew = command.has("NX") || command.name().endsWith("NX");
        if ((onlyNew && exists)
                || (command.has("XX") && !contents.stream().allMatch(KeyContent::exists))
                || !comparisonHolds()) {
            return;
        }
        for (KeyContent content : contents) {
            Value value = Objects.requireNonNull(values.get(content.key())).value();
            if (!atOnce) {
                overwrite(content, () -> value);
            } else if (content.exists()) {
                remove(content);
            } else {
                findings.count(content.key(), Change.INSERT, Count.atMost(1), Findings.VALUE);
            }
        }
        boolean dropsExpiry = contents.size() == 1
                && !command.has("KEEPTTL")
                && Expiry.setBy(command).isEmpty();
        if (exists && dropsExpiry && findings.areShown() && millisLeft() >= 0) {
            findings.note(findings.mention(command.key()) + " would no longer expire.");
        }
    }

    /** An absent key equals nothing. */
    private boolean comparisonHolds() {
        String option = command.comparison().orElse(null);
        if (option == null) {
            return true;
        }
        Bytes key = command.key();
        Bytes wanted = command.word(command.at(option));
        boolean equal = option.startsWith("IFD")
                ? session.ask(key, "DIGEST", key) instanceof Reply.Str(Bytes digest)
                        && digest.text().equalsIgnoreCase(wanted.text())
                : session.ask(key, "STRLEN", key).number() == wanted.length()
                        && session.ask(key, "GET", key).equals(new Reply.Str(wanted));
        return equal == option.endsWith("EQ");
    }

    private void overwrite(KeyContent content, Supplier<@Nullable Value> value) {
        if (!content.isString()) {
            remove(content);
        }
        Change change = content.isString() ? Change.UPDATE : Change.INSERT;
        findings.count(content.key(), change, Count.exactly(1), Findings.VALUE);
        if (findings.samplesWanted() > 0) {
            findings.sample(content.key(), () -> content.string(session), value.get());
        }
    }

    private void expire() {
        Bytes key = command.key();
        boolean atOnce = Expiries.deletesAtOnce(session, command, findings);
        KeyContent content = command.name().equals("GETEX")
                ? KeyContent.of(session, key, "string")
                : KeyContent.ofEach(session, List.of(key)).getFirst();
        long left = millisLeft();
        boolean persists = command.name().equals("PERSIST") || command.has("PERSIST");
        Optional<Expiry> expiry = Expiry.setBy(command);
        if (!content.exists() || (persists ? left < 0 : expiry.isEmpty() || !conditionsHold(expiry.get(), left))) {
            return;
        }
        if (atOnce) {
            remove(content);
            return;
        }
        if (expiry.isPresent() && (left < 0 || Expiries.millisFromNow(session, key, expiry.get()) < left)) {
            findings.holdToCap(key, content.elements());
        }
        findings.count(key, Change.UPDATE, Count.exactly(1), "expiry");
        if (!findings.areShown()) {
            return;
        }
        findings.note(findings.mention(key) + (left < 0 ? " has no expiry now." : " now expires in " + left + " ms."));
        if (!persists && content.elements() > 0) {
            findings.irreversible(String.format(
                    Locale.ROOT,
                    "When %s expires, its %,d element(s) go with it.",
                    findings.mention(key),
                    content.elements()));
        }
    }

    /** To GT and LT, a key without an expiry lasts for ever. */
    private boolean conditionsHold(Expiry expiry, long left) {
        boolean expires = left >= 0;
        List<Bytes> conditions = command.name().equals("GETEX")
                ? List.of()
                : command.data().subList(1, command.data().size());
        return conditions.stream().allMatch(condition -> switch (condition.keyword()) {
            case "NX" -> !expires;
            case "XX" -> expires;
            case "GT" -> expires && Expiries.millisFromNow(session, command.key(), expiry) > left;
            case "LT" -> !expires || Expiries.millisFromNow(session, command.key(), expiry) < left;
            default -> throw Code.BAD_ARGUMENT.refusal(command.name() + " takes NX, XX, GT or LT after the time.");
        });
    }

    private long millisLeft() {
        return session.ask(command.key(), "PTTL", command.key()).number();
    }

    private void carry() {
        List<KeyContent> contents = KeyContent.ofEach(session, command.keys());
        KeyContent from = contents.getFirst();
        KeyContent to = contents.getLast();
        boolean replaces = command.name().equals("RENAME") || command.has("REPLACE");
        if (!from.exists() && !command.name().equals("COPY")) {
            findings.rejected("there is no key " + findings.mention(from.key()) + ".");
        }
        if (!from.exists() || contents.size() == 1 || (to.exists() && !replaces)) {
            return;
        }
        if (!command.name().equals("COPY")) {
            findings.count(from.key(), Change.UPDATE, Count.exactly(1), "name");
            remove(to);
        } else if (from.isString()) {
            overwrite(to, () -> from.string(session));
        } else {
            remove(to);
            if (from.elements() == 0) {
                findings.count(to.key(), Change.INSERT, Count.exactly(1), Findings.VALUE);
            } else {
                findings.touch(
                        to.key(), Change.INSERT, Count.exactly(from.elements()), count -> from.some(session, count));
            }
        }
    }

    /** The result is as long as the longest source, and an empty one deletes the destination. */
    private void combineBits() {
        KeyContent to = KeyContent.ofEach(session, command.keys()).getFirst();
        if (to.exists()) {
            findings.requireDelete(to.key(), ResultPreview.MAY_DELETE);
        }
        List<Reply> lengths = session.askEach(command.sources(), key -> CommandWords.of("STRLEN", key));
        if (lengths.stream().mapToLong(Reply::number).sum() > 0) {
            overwrite(to, () -> null);
        } else {
            remove(to);
        }
    }
}
