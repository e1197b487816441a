package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.KeyPatterns;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Estimates memory by key pattern. SCAN goes by the keys' hashes, so its first pages are a fair sample. */
final class KeySample {
    private static final int MOST_KEYS = 2_000;
    /** Bounds how long one exchange holds the server. */
    private static final int KEYS_AT_ONCE = 250;
    /** After mass deletion a page may be empty. */
    private static final int MOST_PAGES = 100;

    private static final int MASKED_STEP = 4_096;

    private final RedisSession session;
    private final TableRules rules;
    private final KeyPatterns patterns;

    /** @param standsFor how many keys of its server there are for each in the sample */
    private record Sampled(String key, long bytes, double standsFor) {}

    KeySample(RedisSession session, ConnectionSpec connection) {
        this.session = session;
        this.rules = connection.tables();
        this.patterns = new KeyPatterns(connection.masking());
    }

    List<Value.Obj> byPattern() {
        List<Sampled> sample = new ArrayList<>();
        for (Address master : session.masters()) {
            sample.addAll(from(
                    master, Math.max(KEYS_AT_ONCE, MOST_KEYS / session.masters().size())));
        }
        Map<String, String> folded =
                patterns.fold(sample.stream().map(Sampled::key).toList());
        return sample.stream()
                .collect(Collectors.groupingBy(key -> Objects.requireNonNull(folded.get(key.key()))))
                .entrySet()
                .stream()
                .map(alike -> row(alike.getKey(), alike.getValue()))
                .toList();
    }

    private Value.Obj row(String pattern, List<Sampled> keys) {
        double bytes =
                keys.stream().mapToDouble(key -> key.bytes() * key.standsFor()).sum();
        // The size of a lone masked key would tell its secret's length.
        boolean masked = patterns.isMasked(keys.getFirst().key());
        return new Fields()
                .put("pattern", pattern)
                .put("sampled_keys", keys.size())
                .put(
                        "estimated_keys",
                        Math.round(keys.stream().mapToDouble(Sampled::standsFor).sum()))
                .put(
                        "estimated_bytes",
                        masked ? Math.ceilDiv(Math.round(bytes), MASKED_STEP) * MASKED_STEP : Math.round(bytes))
                .build();
    }

    private List<Sampled> from(Address master, int most) {
        Map<Bytes, Long> sizes = new HashMap<>();
        Set<Bytes> seen = new HashSet<>();
        String cursor = "0";
        int pages = 0;
        do {
            List<Reply> page = session.send(master, CommandWords.of("SCAN", cursor, "COUNT", KEYS_AT_ONCE))
                    .items();
            cursor = page.getFirst().text();
            List<Bytes> keys = page.getLast().items().stream().map(Reply::bytes).toList();
            seen.addAll(keys);
            measure(
                    master,
                    keys.stream()
                            .filter(key -> rules.permits(TableName.of(key.text())))
                            .toList(),
                    sizes);
        } while (!cursor.equals("0") && seen.size() < most && ++pages < MOST_PAGES);
        double standsFor = cursor.equals("0")
                ? 1
                : (double) session.send(master, CommandWords.of("DBSIZE")).number() / seen.size();
        return sizes.entrySet().stream()
                .map(key -> new Sampled(key.getKey().text(), key.getValue(), standsFor))
                .toList();
    }

    private void measure(Address master, List<Bytes> keys, Map<Bytes, Long> sizes) {
        List<Reply> replies = session.sendAll(
                master,
                keys.stream()
                        .map(key -> CommandWords.of("MEMORY", "USAGE", key))
                        .toList());
        for (int i = 0; i < keys.size(); i++) {
            // SCAN lists keys that the account's ACL closes too.
            boolean closed = replies.get(i) instanceof Reply.Err(String message)
                    && message.startsWith("NOPERM")
                    && message.contains("key");
            if (!closed) {
                sizes.put(keys.get(i), replies.get(i).number());
            }
        }
    }
}
