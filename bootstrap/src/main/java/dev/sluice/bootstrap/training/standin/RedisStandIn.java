package dev.sluice.bootstrap.training.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Redis, in RESP2. The key {@code sample} is a string, and any other is a hash. */
final class RedisStandIn {
    private RedisStandIn() {}

    static void serve(Peer peer) throws IOException {
        peer.startTls();
        while (true) {
            List<String> words = new ArrayList<>();
            for (int left = count(peer); left > 0; left--) {
                words.add(peer.read(count(peer)));
                peer.readLine();
            }
            peer.write(encode(answer(words)).getBytes(UTF_8));
        }
    }

    private static Object answer(List<String> words) {
        return switch (words.getFirst()) {
            case "AUTH", "SELECT" -> "OK";
            case "HELLO" ->
                List.of("server", "redis", "version", "8.0.0", "proto", 2, "mode", "standalone", "role", "master");
            case "INFO" -> "used_memory:1\r\ndb0:keys=2,expires=0\r\n";
            case "TYPE" -> words.contains("sample") ? "string" : "hash";
            case "GET", "GETRANGE", "OBJECT" -> "trained";
            case "HGETALL", "LRANGE" -> List.of("name", "trained", "password", "b");
            case "HSCAN" -> List.of("0", List.of("name", "trained", "password", "b"));
            case "SCAN" -> List.of("0", List.of("sample", "trained"));
            // The rest ask for a length, a size or a time to live.
            default -> 7;
        };
    }

    private static String encode(Object reply) {
        return switch (reply) {
            case List<?> items ->
                "*" + items.size() + "\r\n"
                        + items.stream().map(RedisStandIn::encode).collect(Collectors.joining());
            case String text -> "$" + text.length() + "\r\n" + text + "\r\n";
            default -> ":" + reply + "\r\n";
        };
    }

    private static int count(Peer peer) throws IOException {
        return Integer.parseInt(peer.readLine().substring(1));
    }
}
