package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.value.Value;
import java.math.BigDecimal;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a write does that is the same whatever the key holds: a push, an increment, a change of bytes. The key is read only
 * for the sample, so other clients can use it as they like meanwhile.
 */
final class AdditionPreview {
    private static final int MIB = 1 << 20;

    private final RedisCall call;
    private final RedisSession session;
    private final Command command;
    private final Findings findings;
    private final Bytes key;

    AdditionPreview(RedisCall call, Command command, Findings findings) {
        this.call = call;
        this.session = call.session();
        this.command = command;
        this.findings = findings;
        this.key = command.word(1);
    }

    void read() {
        if (Set.of("INCRBY", "DECRBY", "HINCRBY").contains(command.name())) {
            var _ = command.number(command.words().size() - 1);
        }
        switch (command.name()) {
            case "LPUSH", "RPUSH" -> push();
            case "HINCRBY", "HINCRBYFLOAT" -> increment("HGET", command.word(2), command.word(3), Replies::oneField);
            case "ZINCRBY" -> increment("ZSCORE", command.word(3), command.word(2), Replies::scored);
            default -> changeString();
        }
    }

    void push() {
        findings.count(key, Change.INSERT, Count.exactly(command.data().size()), Findings.ELEMENT);
        if (findings.areShown()) {
            var _ = KeyContent.of(session, key, "list");
            command.data().forEach(value -> findings.sample(key, () -> null, value.value()));
        }
    }

    private void increment(String getter, Bytes member, Bytes step, BiFunction<Reply, Reply, Value> shape) {
        findings.count(key, Change.WRITE, Count.exactly(1), Findings.ELEMENT);
        if (findings.areShown()) {
            Reply name = new Reply.Str(member);
            Reply old = session.peek(key, getter, key, member);
            String sum = sum(old instanceof Reply.Nil ? "0" : old.text(), step.text(), false);
            findings.sample(
                    key,
                    () -> old instanceof Reply.Nil ? null : shape.apply(name, old),
                    sum == null ? null : shape.apply(name, new Reply.Str(Bytes.of(sum))));
        }
    }

    private void changeString() {
        var _ = Expiries.deletesAtOnce(session, command, findings);
        findings.count(key, Change.WRITE, Count.exactly(1), Findings.VALUE);
        if (findings.areShown()) {
            Value old = KeyContent.of(session, key, "string").string(session);
            findings.sample(key, () -> old, call.masks(key) ? null : after(old));
            cautionOnPadding();
        }
    }

    /** Redis fills a string up to the offset, so a large id taken for a bit's offset can allocate 512 MB. */
    private void cautionOnPadding() {
        long offset = switch (command.name()) {
            case "SETBIT" -> command.number(2) / Byte.SIZE;
            case "SETRANGE" -> command.number(2);
            default -> 0;
        };
        long padding = offset > MIB ? offset - session.ask(key, "STRLEN", key).number() : 0;
        if (padding > MIB) {
            findings.irreversible(findings.mention(key) + " grows by " + padding / MIB + " MiB of zeros.");
        }
    }

    /** Null where only Redis can work it out. */
    private @Nullable Value after(@Nullable Value old) {
        if (command.name().equals("INCREX")) {
            return null;
        }
        if (command.name().startsWith("INCR") || command.name().startsWith("DECR")) {
            String sum = sum(
                    old == null ? "0" : old instanceof Value.Text(String text) ? text : "",
                    command.data().isEmpty() ? "1" : command.word(2).text(),
                    command.name().startsWith("DECR"));
            return sum == null ? null : Value.of(sum);
        }
        if (command.name().equals("APPEND") && command.word(2).value() instanceof Value.Text(String more)) {
            return old == null
                    ? Value.of(more)
                    : old instanceof Value.Text(String text) && !text.endsWith(Value.CUT)
                            ? Value.of(text + more)
                            : null;
        }
        return null;
    }

    private static @Nullable String sum(String number, String step, boolean subtracts) {
        String decimal = "-?[0-9]{1,20}(\\.[0-9]{1,20})?";
        if (!number.matches(decimal) || !step.matches(decimal)) {
            return null;
        }
        BigDecimal amount = new BigDecimal(step);
        return new BigDecimal(number)
                .add(subtracts ? amount.negate() : amount)
                .stripTrailingZeros()
                .toPlainString();
    }
}
