package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of CLIENT LIST. No value in it can hold a space. */
record ListedClient(Map<String, String> fields) {
    static List<ListedClient> allIn(Reply list) {
        return list.text().lines().map(ListedClient::of).toList();
    }

    private static ListedClient of(String line) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String pair : line.split(" ", -1)) {
            String[] parts = pair.split("=", 2);
            fields.putIfAbsent(parts[0], parts.length == 2 ? parts[1] : "");
        }
        return new ListedClient(fields);
    }

    String get(String name) {
        return fields.getOrDefault(name, "");
    }

    @Nullable
    Long number(String name) {
        return get(name).matches("[0-9]{1,18}") ? Long.valueOf(get(name)) : null;
    }

    /** A number where it is one, and null where it is missing or empty. */
    @Nullable
    Value value(String name) {
        String text = get(name);
        return text.isEmpty() ? null : text.matches("0|-?[1-9][0-9]*") ? new Value.Num(text) : Value.of(text);
    }

    /** A link of replication, or the one that asked for this list. */
    boolean isServersOwn() {
        return hasAnyFlag("SM")
                || (get("cmd").equals("client|list") && get("idle").equals("0"));
    }

    boolean isBlocked() {
        return hasAnyFlag("b");
    }

    boolean hasAnyFlag(String letters) {
        return get("flags").chars().anyMatch(flag -> letters.indexOf(flag) >= 0);
    }
}
