package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Gives a command's reply the shape that its row names. */
final class Shapes {
    /** Lines of INFO that name other hosts, or the server's files. */
    private static final Pattern PLACES =
            Pattern.compile("(master_host|slave[0-9]+|listener[0-9]+|executable|config_file):.*");

    private static final Pattern KEYSPACE = Pattern.compile("db([0-9]+)[:_].*");

    private final RedisCall call;
    private final Command command;

    Shapes(RedisCall call, Command command) {
        this.call = call;
        this.command = command;
    }

    Value of(Reply reply) {
        return switch (command.spec().shape()) {
            case PLAIN, KEY, SUM -> Replies.plain(reply);
            // Sorted, so that a second page continues the first.
            case SET ->
                new Value.Arr(reply.items().stream()
                        .sorted(Comparator.comparing(Reply::bytes))
                        .map(Replies::plain)
                        .toList());
            case MAP -> command.name().equals("HGETALL") ? Replies.fields(reply.items()) : Replies.maps(reply);
            case PAIRS -> pairs(reply);
            case BY_KEY -> byKey(reply.items());
            case BY_FIELD -> byField(reply);
            case VALUES -> new Value.Arr(Replies.inTurn(reply.items(), this::fieldValue));
            case ENTRIES -> Replies.entries(reply);
            case SLOW_LOG -> new ServerReports(call.connection()).slowLog(reply);
            case CLIENTS -> new ServerReports(call.connection()).clients(reply);
            case SETTINGS -> new ServerReports(call.connection()).settings(reply);
            case REPORT -> Value.of(reply.text().lines().filter(this::mayShow).collect(Collectors.joining("\n")));
        };
    }

    private Value pairs(Reply reply) {
        if (command.has("WITHVALUES")) {
            return new Value.Arr(Replies.inTurn(reply.items(), Replies::oneField));
        }
        return command.has("WITHSCORES") || command.name().startsWith("ZPOP")
                ? new Value.Arr(Replies.inTurn(reply.items(), Replies::scored))
                : Replies.plain(reply);
    }

    /** The command's mask plan takes the key's name off again. */
    private Value byKey(List<Reply> values) {
        List<Bytes> keys = command.keys();
        return new Value.Arr(IntStream.range(0, values.size())
                .<Value>mapToObj(i -> new Fields()
                        .put(keys.get(i).text(), Replies.plain(values.get(i)))
                        .build())
                .toList());
    }

    private Value byField(Reply reply) {
        List<Bytes> names = command.data();
        if (!(reply instanceof Reply.Arr(List<Reply> values))) {
            return fieldValue(new Reply.Str(names.getFirst()), reply);
        }
        return new Value.Arr(IntStream.range(0, values.size())
                .mapToObj(i -> fieldValue(new Reply.Str(names.get(i)), values.get(i)))
                .toList());
    }

    /** A value without its field's name, masked while it still has it. Under a masked key, the plan hides it all. */
    private Value fieldValue(Reply name, Reply value) {
        if (call.masks(command.key())) {
            return Replies.plain(value);
        }
        Value.Obj masked = (Value.Obj) call.sink().maskStored(Replies.oneField(name, value));
        return masked.fields().getFirst().value();
    }

    private boolean mayShow(String line) {
        Matcher keyspace = KEYSPACE.matcher(line);
        return !PLACES.matcher(line).matches()
                && (!keyspace.matches() || call.connection().tables().permitsSchema(keyspace.group(1)));
    }
}
