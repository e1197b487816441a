package dev.sluice.bootstrap.config;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** What to say about a key that does not belong where it is. */
final class KeyAdvice {
    private KeyAdvice() {}

    static String on(String key, List<String> valid) {
        String folded = fold(key);
        for (String candidate : valid) {
            if (fold(candidate).equals(folded)) {
                return "Did you mean " + candidate + "?";
            }
        }
        if (Set.of("readonly", "writable", "allowwrites", "permissions").contains(folded)) {
            return "A connection's access says what it may do: access = [\"read\"] is read-only.";
        }
        if (Set.of("host", "hostname", "port", "database", "dbname", "dsn", "uri", "engine", "type", "sslmode")
                .contains(folded)) {
            return "That is part of a connection's url, as in url = \"postgres://app@host:5432/shop?sslmode=require\".";
        }
        if (ConfigLoader.KEYS.contains(key) && !ConnectionReader.KEYS.contains(key)) {
            return "It belongs at the top of the file, before any [table].";
        }
        if (LimitsReader.KEYS.contains(key)) {
            return "It belongs under [limits], or in a connection's limits = { " + key + " = ... }.";
        }
        if (ConnectionReader.KEYS.contains(key)) {
            return "It belongs under [connections.NAME].";
        }
        return valid.stream()
                .filter(candidate -> isNear(folded, fold(candidate)))
                .min(Comparator.comparingInt(candidate -> distance(folded, fold(candidate))))
                .map(nearest -> "Did you mean " + nearest + "?")
                .orElse("The keys here are " + String.join(", ", valid) + ".");
    }

    private static boolean isNear(String key, String candidate) {
        return distance(key, candidate) <= Math.max(2, candidate.length() / 3)
                || (key.length() > 2 && (key.startsWith(candidate) || candidate.startsWith(key)));
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }

    private static String fold(String key) {
        return key.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }
}
