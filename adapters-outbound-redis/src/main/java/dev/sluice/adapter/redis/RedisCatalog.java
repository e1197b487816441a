package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.Greeting;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Check;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.KeyNames;
import dev.sluice.domain.redis.MaskedKeys;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Redis has by way of structure: databases, and what is known about a key. Keys are never listed here. */
final class RedisCatalog implements Catalog {
    private static final Pattern KEYSPACE = Pattern.compile("(?m)^db([0-9]+):keys=([0-9]+),expires=([0-9]+)");
    private static final Pattern MEMORY = Pattern.compile("(?m)^used_memory:([0-9]+)");

    private static final int SAMPLED_BYTES = 2_000;
    private static final int SAMPLED_FIELDS = 50;

    private final RedisSession session;
    private final MaskedKeys maskedKeys;
    private final TableRules rules;
    private final boolean onlyThisDatabase;

    RedisCatalog(RedisSession session, ConnectionSpec connection, boolean onlyThisDatabase) {
        this.session = session;
        this.maskedKeys = new MaskedKeys(connection.masking());
        this.rules = connection.tables();
        this.onlyThisDatabase = onlyThisDatabase;
    }

    private record Counts(long keys, @Nullable Long expiring) {
        Counts plus(Counts more) {
            return new Counts(
                    keys + more.keys, expiring == null || more.expiring == null ? null : expiring + more.expiring);
        }
    }

    @Override
    public String howToFindKeys() {
        return "Find keys on a query tool, with SCAN 0 MATCH pattern.";
    }

    @Override
    public CatalogFacts facts(Set<TableName> names) {
        return CatalogFacts.NONE;
    }

    @Override
    public List<Check> healthChecks(ConnectionSpec connection) {
        return new RedisChecks(session, connection).all();
    }

    @Override
    public Overview overview() {
        Map<Integer, Counts> databases = new TreeMap<>(Map.of(session.database(), new Counts(0, 0L)));
        long memory = 0;
        boolean informed = true;
        for (Address master : session.masters()) {
            Reply info = session.send(master, CommandWords.of("INFO"));
            if (info instanceof Reply.Err) {
                informed = false;
                long keys = session.send(master, CommandWords.of("DBSIZE")).number();
                databases.merge(session.database(), new Counts(keys, null), Counts::plus);
                continue;
            }
            KEYSPACE.matcher(info.text())
                    .results()
                    .forEach(line -> databases.merge(
                            Integer.valueOf(line.group(1)),
                            new Counts(Long.parseLong(line.group(2)), Long.valueOf(line.group(3))),
                            Counts::plus));
            memory += MEMORY.matcher(info.text())
                    .results()
                    .mapToLong(line -> Long.parseLong(line.group(1)))
                    .sum();
        }

        Map<String, Value.Obj> schemas = new LinkedHashMap<>();
        databases.forEach((number, counts) -> {
            if (!onlyThisDatabase || number == session.database()) {
                schemas.put(
                        number.toString(),
                        new Fields()
                                .put("keys", counts.keys())
                                .put("expires", counts.expiring())
                                .build());
            }
        });
        Greeting greeting = session.greeting();
        Fields facts = new Fields()
                .put("version", greeting.version())
                .put("replica", !session.isCluster() && greeting.isReplica())
                .put(
                        "cluster_masters",
                        session.isCluster() ? Long.valueOf(session.masters().size()) : null)
                .put("memory_bytes", informed ? Long.valueOf(memory) : null)
                .put("note", informed ? null : "The account may not run INFO, so only this database is counted.");
        return new Overview(facts.build(), schemas);
    }

    @Override
    public List<TableSummary> tables() {
        return List.of();
    }

    @Override
    public List<ColumnMatch> columnsMatching(List<Glob> patterns) {
        return List.of();
    }

    /** Strings and hashes, from the first step of a scan. */
    @Override
    public Map<TableName, Value.Obj> sampleKeys(int most) {
        session.skipLargeStrings();
        List<Bytes> keys = session.masters().stream()
                .flatMap(master ->
                        session
                                .send(master, CommandWords.of("SCAN", 0, "COUNT", most))
                                .items()
                                .getLast()
                                .items()
                                .stream())
                .filter(Reply.Str.class::isInstance)
                .map(Reply::bytes)
                .filter(key -> rules.permits(TableName.of(key.text())) && !maskedKeys.masksKey(key.text()))
                .limit(most)
                .toList();
        // Each key fails one of the two commands for its type, or both.
        List<Reply> strings = session.askEach(keys, key -> CommandWords.of("GETRANGE", key, 0, SAMPLED_BYTES));
        List<Reply> hashes = session.askEach(keys, key -> CommandWords.of("HSCAN", key, 0, "COUNT", SAMPLED_FIELDS));
        Map<TableName, Value.Obj> sample = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Fields fields = new Fields().put("", strings.get(i) instanceof Reply.Str value ? value.text() : null);
            List<Reply> pairs = hashes.get(i) instanceof Reply.Arr step
                    ? step.items().getLast().items()
                    : List.of();
            for (int at = 0; at + 1 < pairs.size(); at += 2) {
                if (pairs.get(at) instanceof Reply.Str field
                        && pairs.get(at + 1) instanceof Reply.Str value
                        && !maskedKeys.masksField(keys.get(i), field.bytes(), Column.Kind.TEXT)) {
                    fields.put(field.text(), value.text());
                }
            }
            sample.put(TableName.of(keys.get(i).text()), fields.build());
        }
        return sample;
    }

    @Override
    public Optional<TableDetail> describe(TableName name) {
        Bytes key = KeyNames.key(name.name());
        // The rules were asked about the name as it was written, which for binary data is not the key.
        if (!rules.permits(TableName.of(key.text()))) {
            return Optional.empty();
        }
        KeySize size = KeySize.of(session, key);
        if (!size.exists()) {
            return Optional.empty();
        }
        long ttl = session.ask(key, "PTTL", key).number();
        Fields extras = new Fields().put("ttl_ms", ttl < 0 ? Value.NULL : Value.of(ttl));
        if (maskedKeys.masksKey(key.text())) {
            // Memory and encoding would tell a secret's length, and whether it is a number.
            extras.put("length", size.isString() ? null : Long.valueOf(size.length()))
                    .put("masked", true);
        } else {
            Reply encoding = session.send(session.masterOf(key), CommandWords.of("OBJECT", "ENCODING", key));
            extras.put("memory_bytes", size.reported() ? Long.valueOf(size.bytes()) : null)
                    .put("encoding", encoding instanceof Reply.Str ? encoding.text() : null)
                    .put("length", size.length());
        }
        TableSummary summary = new TableSummary(name, size.type(), null, null, null);
        return Optional.of(
                new TableDetail(summary, List.of(), List.of(), List.of(), List.of(), List.of(), extras.build(), null));
    }
}
