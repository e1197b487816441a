package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Shape;
import dev.sluice.domain.redis.CommandSpec.Sizing;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Runs one read command. */
final class Reads {
    private static final String REPLY = "reply";
    private static final int RANDOM_KEY_DRAWS = 50;

    /** On a cluster these are sent key by key, since their keys may be anywhere. */
    private static final Set<String> SPREAD = Set.of("MGET", "EXISTS", "TOUCH");

    private static final Set<String> OF_ONE_SERVER = Set.of("INFO", "MEMORY", "SLOWLOG", "CLIENT", "CONFIG", "LATENCY");

    private final RedisCall call;
    private final RedisSession session;
    private final Sink sink;

    Reads(RedisCall call) {
        this.call = call;
        this.session = call.session();
        this.sink = call.sink();
    }

    void read(Command command) {
        if (command.spec().sizing() == Sizing.SCAN) {
            new Scans(call).run(command);
            return;
        }
        Bounded bounded = new CommandNarrower(call, command).bound();
        new Contents(call).checkSliceable(command, bounded);
        Reply reply = send(command, bounded.words()).orThrow();
        bounded.reportNarrowing(reply, sink);
        if (bounded.narrowedTo() > 0 && reply instanceof Reply.Str(Bytes range)) {
            sink.put(
                    REPLY,
                    StringPages.firstPiece(range.array(), false, sink.room() - REPLY.length() - 3)
                            .value());
            return;
        }

        Value value = new Shapes(call, command).of(reply);
        boolean repeatable =
                command.spec().sizing() != Sizing.RANDOM && command.spec().sizing() != Sizing.COUNTED;
        // A stream's cursor holds an entry's ID, which a masked key must not show.
        boolean hidden = command.spec().sizing() == Sizing.ENTRIES && call.masks(command.key());
        if (repeatable && !hidden && value instanceof Value.Arr(List<Value> items)) {
            list(command, bounded, items);
            return;
        }
        sink.put(REPLY, value);
        if (command.name().equals("GET") && sink.room() < Value.CUT.length()) {
            sink.note("Give the key as target with no query, to page through all of it.");
        }
    }

    private void list(Command command, Bounded bounded, List<Value> items) {
        sink.beginList(REPLY);
        int taken = call.offer(items, bounded.reread(), bounded.window());
        if (taken == items.size()) {
            return;
        }
        long shown = taken - bounded.reread();
        sink.resumeAt(
                command.spec().sizing() == Sizing.ENTRIES
                        ? Pages.streamPosition(call, items, taken)
                        : Long.toString(call.request().offset() + shown));
        if (!call.request().exports()) {
            sink.note("The reply was narrowed to " + shown + (shown == 1 ? " item" : " items")
                    + ". next_cursor continues it.");
        }
    }

    private Reply send(Command command, List<Bytes> words) {
        Shape shape = command.spec().shape();
        if (shape == Shape.KEY) {
            return randomKey(words);
        }
        if (shape == Shape.SUM) {
            return sum(session.masters().stream()
                    .map(master -> session.send(master, words))
                    .toList());
        }
        if (session.isCluster() && SPREAD.contains(command.name())) {
            return shape == Shape.BY_KEY
                    ? new Reply.Arr(session.askEach(command.keys(), key -> CommandWords.of("MGET", key)).stream()
                            .map(one -> one.items().getFirst())
                            .toList())
                    : sum(session.askEach(command.keys(), key -> CommandWords.of(command.name(), key)));
        }
        if (session.isCluster()
                && OF_ONE_SERVER.contains(command.spec().nameWords().getFirst())
                && command.keys().isEmpty()) {
            sink.note("This describes one of the cluster's " + session.masters().size() + " masters.");
        }
        return session.send(call.masterFor(command), respelt(command, words));
    }

    private List<Bytes> respelt(Command command, List<Bytes> words) {
        List<Bytes> sent = new ArrayList<>(words);
        if (command.spec().shape() == Shape.VALUES) {
            // HVALS would give values without the names that say which are masked.
            sent.set(0, Bytes.of("HGETALL"));
        } else if (command.name().equals("SORT")) {
            sent.set(0, session.greeting().readOnlySort());
        }
        return sent;
    }

    private Reply randomKey(List<Bytes> words) {
        List<Address> masters = new ArrayList<>(session.masters());
        Collections.shuffle(masters);
        boolean hidden = false;
        for (Address master : masters) {
            for (Reply drawn : session.sendAll(master, Collections.nCopies(RANDOM_KEY_DRAWS, words))) {
                if (drawn.orThrow() instanceof Reply.Str(Bytes key)) {
                    if (call.permits(key) && !call.masks(key)) {
                        return drawn;
                    }
                    hidden = true;
                }
            }
        }
        if (hidden) {
            sink.incomplete("No key that was drawn may be shown. SCAN finds those that may.");
        }
        return new Reply.Nil();
    }

    private static Reply sum(List<Reply> counts) {
        return new Reply.Int(counts.stream().mapToLong(Reply::number).sum());
    }
}
