package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Reply;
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

    boolean hasAnyFlag(String letters) {
        return get("flags").chars().anyMatch(flag -> letters.indexOf(flag) >= 0);
    }
}
