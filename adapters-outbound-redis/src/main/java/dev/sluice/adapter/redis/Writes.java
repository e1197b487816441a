package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.ReplyTooLarge;
import dev.sluice.adapter.redis.link.Servers;
import dev.sluice.adapter.redis.link.Session;
import dev.sluice.application.port.Sink;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Effect;
import dev.sluice.domain.redis.Expiry;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs one write command, once, or says what it would do. */
final class Writes {
    /** Their reply is zero when they did nothing, whatever their row says that they count. */
    private static final Set<String> CONDITIONAL = Set.of("SETNX", "MSETNX", "HSETNX", "LPUSHX", "RPUSHX");

    private static final Set<String> COUNTING = Set.of("SADD", "XDEL", "XACK");
    private static final int MOST_KEYS_DESCRIBED = 20;

    private final RedisCall call;
    private final Servers servers;
    private final Session session;
    private final Sink sink;

    Writes(RedisCall call, Servers servers) {
        this.call = call;
        this.servers = servers;
        this.session = call.session();
        this.sink = call.sink();
    }

    OptionalLong write(Command command) {
        session.skipLargeStrings();
        checkHiddenDelete(command);
        Bounded bounded = new Sizer(call, command).bound();
        new Contents(call).checkSliceable(command, bounded);
        OptionalLong forecast = new Forecast(call, command).count(bounded);
        forecast.ifPresent(call.request()::checkAffected);
        new Removal(call, command).checkShowable();
        if (call.request().dryRun()) {
            rehearse(command, forecast);
            return forecast;
        }

        Reply reply;
        try {
            reply = send(command, bounded.words());
        } catch (ReplyTooLarge applied) {
            sink.incomplete("The write was applied, but its reply was too large to show.");
            return forecast;
        }
        bounded.reportNarrowing(reply, sink);
        sink.put("reply", new Shapes(call, command).of(reply));
        if (forecast.isEmpty()) {
            sink.note("What a script changes cannot be counted, so max_affected_rows did not apply.");
            return forecast;
        }
        return OptionalLong.of(affected(command, reply, forecast.getAsLong()));
    }

    /** Two ways to delete that the guard cannot see, having neither a clock nor the data. */
    private void checkHiddenDelete(Command command) {
        if (call.connection().access().contains(Permission.DELETE)) {
            return;
        }
        Optional<Expiry> expiry = Expiry.setBy(command).filter(Expiry::absolute);
        if (expiry.isPresent()) {
            long seconds = Long.parseLong(
                    session.ask(command.key(), "TIME").items().getFirst().text());
            if (expiry.get().deletesAtOnce(TimeUnit.SECONDS.toMillis(seconds + 1))) {
                throw needsDelete("This expiry is not in the future, so it deletes at once.", "Give a later time.");
            }
        }
        Integer destination = command.destination();
        if (destination != null
                && (command.spec().effect() == Effect.STORED || command.name().equals("BITOP"))) {
            Bytes key = command.word(destination);
            if (session.ask(key, "EXISTS", key).number() > 0) {
                throw needsDelete("An empty result would delete the destination.", "Store into a new key.");
            }
        }
    }

    private Refusal needsDelete(String why, String instead) {
        return Code.PERMISSION_DENIED.refusal(
                why + " That needs delete, which " + call.connection().name() + " does not allow. " + instead);
    }

    private void rehearse(Command command, OptionalLong forecast) {
        if (forecast.isEmpty()) {
            sink.note("Redis cannot roll back, so the script did not run. What it would change cannot be known.");
            return;
        }
        sink.note("Redis cannot roll back, so nothing ran. affected is the most keys or elements that the command would"
                + " touch now; whether Redis accepts it, and what changes meanwhile, cannot be known.");
        if (command.spec().effect() == Effect.KEYS) {
            describe(command.keys(), "deleted");
        } else if (command.destination() != null
                && (command.spec().effect() == Effect.STORED
                        || command.name().equals("RENAME")
                        || command.has("REPLACE"))) {
            describe(List.of(command.word(command.destination())), "replaced");
        } else if (Set.of("SET", "SETEX", "PSETEX", "MSET").contains(command.name()) && !command.has("NX")) {
            describe(command.keys(), "replaced");
        }
    }

    /** A key counts as one row however much it holds, so the person who approves is told how much that is. */
    private void describe(List<Bytes> keys, String fate) {
        long elements = keys.stream()
                .distinct()
                .limit(MOST_KEYS_DESCRIBED)
                .mapToLong(key -> KeySize.of(session, key).elements())
                .sum();
        if (elements > 0) {
            sink.note("What would be " + fate + " holds " + (keys.size() > MOST_KEYS_DESCRIBED ? "at least " : "")
                    + elements + " elements.");
        }
    }

    private Reply send(Command command, List<Bytes> words) {
        Address master = call.masterFor(command);
        if (!command.isScript()) {
            return session.write(master, words, false).orThrow();
        }
        if (command.keys().isEmpty() && session.isCluster()) {
            sink.note("Without a key, this went to one of the cluster's masters only.");
        }
        Reply reply;
        try {
            reply = session.write(master, words, true);
        } catch (Refusal unanswered) {
            if (unanswered.code() == Code.OUTCOME_UNKNOWN) {
                servers.stopScript(master, command.name().startsWith("FCALL") ? "FUNCTION" : "SCRIPT");
            }
            throw unanswered;
        }
        if (reply instanceof Reply.Err(String message) && mayHaveRun(command, message)) {
            throw Code.OUTCOME_UNKNOWN.refusal("The script failed, and Redis keeps whatever it had changed by then."
                    + " Check the data before trying again. Redis said: " + message);
        }
        return reply.orThrow();
    }

    private static boolean mayHaveRun(Command command, String error) {
        boolean neverStarted = !error.contains(" script: ")
                && Stream.of("NOSCRIPT", "NOPERM", "CROSSSLOT", "ERR Error compiling", "ERR Function not found")
                        .anyMatch(error::startsWith);
        return !neverStarted
                && !command.name().endsWith("_RO")
                && !command.name().endsWith("LOAD");
    }

    /** The server's own count where its reply is one, and else the forecast. */
    private long affected(Command command, Reply reply, long forecast) {
        if (Forecast.concernsSecrets(call, command)) {
            return forecast;
        }
        if (command.name().equals("SET") && command.has("GET")) {
            boolean existed = !(reply instanceof Reply.Nil);
            return command.has(existed ? "NX" : "XX") ? 0 : 1;
        }
        if (reply instanceof Reply.Nil) {
            return command.name().equals("GETSET") ? 1 : 0;
        }
        if (!(reply instanceof Reply.Int(long number))) {
            return switch (command.name()) {
                case "XCLAIM" -> reply.items().size();
                case "XAUTOCLAIM" -> reply.items().get(1).items().size();
                case "XREADGROUP" ->
                    reply.items().stream()
                            .mapToLong(
                                    stream -> stream.items().getLast().items().size())
                            .sum();
                default -> forecast;
            };
        }
        if (COUNTING.contains(command.name())
                || command.has("CH")
                || (command.name().equals("ZADD") && command.has("NX"))) {
            return number;
        }
        return switch (command.spec().effect()) {
            case KEYS, MEMBERS, SELECTED, STORED -> number;
            case EXISTING -> number > 0 ? 1 : 0;
            case NONE, ONE, EACH, PAIRS, TRIPLES, UNKNOWN ->
                number == 0 && CONDITIONAL.contains(command.name()) ? 0 : forecast;
        };
    }
}
