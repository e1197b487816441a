package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.KeyPatterns;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the servers say of themselves, as rows for health checks. No address, argument or whole key name gets into one. */
final class RedisReports {
    private static final int SLOW_LOG_ENTRIES = 128;
    private static final Pattern NUMBER = Pattern.compile("0|[1-9][0-9]*");

    private final RedisSession session;
    private final TableRules rules;
    private final KeyPatterns patterns;
    private final Map<List<Object>, Reply> asked = new HashMap<>();

    private record SlowCommand(String outline, long secondsAgo, long micros) {}

    RedisReports(RedisSession session, ConnectionSpec connection) {
        this.session = session;
        this.rules = connection.tables();
        this.patterns = new KeyPatterns(connection.masking());
    }

    List<Value.Obj> info(Function<Value.Obj, Stream<Value.Obj>> rows) {
        return fromEachMaster(
                master -> rows.apply(pairs(ask(master, "INFO").text().lines(), ":")));
    }

    /** From lines such as {@code slave0:ip=…,state=online,lag=0}. */
    static Stream<Value.Obj> replicas(Value.Obj info) {
        return info.fields().stream()
                .filter(line -> line.name().matches("slave[0-9]+"))
                .map(line -> {
                    Value.Obj replica = pairs(
                            Stream.of(Objects.requireNonNull(Trees.text(line.value()))
                                    .split(",", -1)),
                            "=");
                    return new Fields()
                            .put("replica", line.name())
                            .put("state", replica.get("state"))
                            .put("seconds_silent", replica.get("lag"))
                            .build();
                });
    }

    /** Those of the call's database that can be ended. */
    List<Value.Obj> clients(Predicate<ListedClient> wanted) {
        return fromEachMaster(master -> ListedClient.allIn(ask(master, "CLIENT", "LIST")).stream()
                .filter(client -> client.get("db").equals(String.valueOf(session.database())))
                .filter(client -> !client.isServersOwn() && wanted.test(client))
                .map(client -> new Fields()
                        .put("session", client.value("id"))
                        .put("name", client.value("name"))
                        .put("user", client.value("user"))
                        .put("command", client.value("cmd"))
                        .put("age_seconds", client.value("age"))
                        .put("idle_seconds", client.value("idle"))
                        .put("memory_bytes", client.value("tot-mem"))
                        .put("unread_bytes", client.value("omem"))
                        .put(Check.FIX, "CLIENT KILL ID " + client.get("id"))
                        .build()));
    }

    /** The log does not say which database a key was in, so where any is closed it shows no key. */
    List<Value.Obj> slowLog(Duration within) {
        Predicate<String> isOpen = key -> rules.schemas().isEmpty() && rules.permits(TableName.of(key));
        return fromEachMaster(master -> {
            long now = Long.parseLong(ask(master, "TIME").items().getFirst().text());
            return ask(master, "SLOWLOG", "GET", SLOW_LOG_ENTRIES).items().stream()
                    .map(Reply::items)
                    .map(entry -> new SlowCommand(
                            patterns.outline(
                                    entry.get(3).items().stream()
                                            .map(Reply::bytes)
                                            .toList(),
                                    isOpen),
                            now - entry.get(1).number(),
                            entry.get(2).number()))
                    .filter(command -> command.secondsAgo() <= within.toSeconds())
                    .collect(Collectors.groupingBy(SlowCommand::outline))
                    .values()
                    .stream()
                    .map(RedisReports::summary);
        });
    }

    List<Value.Obj> latency() {
        return fromEachMaster(master -> ask(master, "LATENCY", "LATEST").items().stream()
                .map(Reply::items)
                .map(event -> new Fields()
                        .put("event", event.get(0).text())
                        .put("latest_ms", event.get(2).number())
                        .put("longest_ms", event.get(3).number())
                        .build()));
    }

    /** False where the server will not say, as hosted ones do not. */
    boolean isOff(String setting, String off) {
        return session.masters().stream()
                .map(master -> session.send(master, CommandWords.of("CONFIG", "GET", setting)))
                .anyMatch(reply -> reply instanceof Reply.Arr(List<Reply> pair)
                        && pair.size() == 2
                        && pair.getLast().text().equals(off));
    }

    /** The log has the latest first. */
    private static Value.Obj summary(List<SlowCommand> alike) {
        return new Fields()
                .put(Check.STATEMENT, alike.getFirst().outline())
                .put("calls", alike.size())
                .put("total_ms", alike.stream().mapToLong(SlowCommand::micros).sum() / 1_000)
                .put(
                        "longest_ms",
                        alike.stream().mapToLong(SlowCommand::micros).max().orElseThrow() / 1_000)
                .put("last_seconds_ago", alike.getFirst().secondsAgo())
                .build();
    }

    /** A cluster's masters are told apart by their places in its list, since an address is not shown. */
    private List<Value.Obj> fromEachMaster(Function<Address, Stream<Value.Obj>> rows) {
        List<Value.Obj> all = new ArrayList<>();
        List<Address> masters = session.masters();
        for (int place = 0; place < masters.size(); place++) {
            Value number = session.isCluster() ? Value.of(place + 1) : null;
            rows.apply(masters.get(place)).forEach(row -> all.add(Trees.with(row, "master", number)));
        }
        return all;
    }

    private Reply ask(Address master, Object... words) {
        return asked.computeIfAbsent(List.of(master, List.of(words)), _ -> session.send(master, CommandWords.of(words)))
                .orThrow();
    }

    private static Value.Obj pairs(Stream<String> pairs, String separator) {
        Fields fields = new Fields();
        pairs.map(pair -> pair.split(separator, 2))
                .filter(pair -> pair.length == 2 && !pair[1].isEmpty())
                .forEach(pair -> fields.put(
                        pair[0], NUMBER.matcher(pair[1]).matches() ? new Value.Num(pair[1]) : Value.of(pair[1])));
        return fields.build();
    }
}
