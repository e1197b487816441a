package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.redis.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Digests what a key holds, however Redis has laid it out. A dump will not do alone: the same hash gives another after a
 * restart, a failover or a RESTORE.
 */
final class ContentDigest {
    /** The rest of XINFO is counters, and the shape of the stream's tree. */
    private static final Set<String> OF_A_STREAM = Set.of("entries", "groups");

    private ContentDigest() {}

    /** The command that reads it all; empty for a module's type. */
    static Optional<List<Bytes>> question(Bytes key, String type) {
        return Optional.ofNullable(
                switch (type) {
                    case "string" -> CommandWords.of("GET", key);
                    case "list" -> CommandWords.of("LRANGE", key, 0, -1);
                    case "set" -> CommandWords.of("SMEMBERS", key);
                    case "hash" -> CommandWords.of("HGETALL", key);
                    case "zset" -> CommandWords.of("ZRANGE", key, 0, -1, "WITHSCORES");
                    case "stream" -> CommandWords.of("XINFO", "STREAM", key, "FULL", "COUNT", 0);
                    default -> null;
                });
    }

    /** Empty if the answer does not hold it all. */
    static Optional<Bytes> digest(KeyImage image, String type, Reply answer) {
        if (!isWhole(answer) || (type.equals("hash") && hasExpiringFields(image))) {
            return Optional.empty();
        }
        Stream<Bytes> parts = switch (type) {
            case "set" -> answer.items().stream().map(ContentDigest::digest).sorted();
            case "hash" ->
                pairs(answer).map(pair -> digest(new Reply.Arr(pair))).sorted();
            case "stream" ->
                pairs(answer)
                        .filter(pair -> OF_A_STREAM.contains(pair.getFirst().text()))
                        .map(pair ->
                                pair.getFirst().text().equals("groups") ? withoutLag(pair.getLast()) : pair.getLast())
                        .map(ContentDigest::digest);
            default -> Stream.of(digest(answer));
        };
        MessageDigest whole = KeyImage.sha256();
        whole.update(Bytes.of(type).array());
        parts.forEach(part -> whole.update(part.array()));
        return Optional.of(new Bytes(whole.digest()));
    }

    /** HGETALL does not show when fields expire. A dump's first byte is its type, and these are the plain hashes. */
    private static boolean hasExpiringFields(KeyImage image) {
        return !Set.of(4, 13, 16).contains((int) image.dump().array()[0]);
    }

    /** A group's lag is worked out from the stream's counters. */
    private static Reply withoutLag(Reply groups) {
        return new Reply.Arr(groups.items().stream()
                .flatMap(ContentDigest::pairs)
                .filter(pair -> !pair.getFirst().text().equals("lag"))
                .flatMap(List::stream)
                .toList());
    }

    private static Stream<List<Reply>> pairs(Reply map) {
        return map.items().stream().gather(Gatherers.windowFixed(2));
    }

    private static boolean isWhole(Reply reply) {
        return switch (reply) {
            case Reply.Err _, Reply.Skipped _ -> false;
            case Reply.Arr(List<Reply> items) -> items.stream().allMatch(ContentDigest::isWhole);
            case Reply.Str _, Reply.Int _, Reply.Nil _ -> true;
        };
    }

    private static Bytes digest(Reply reply) {
        MessageDigest digest = KeyImage.sha256();
        feed(digest, reply);
        return new Bytes(digest.digest());
    }

    /** Each part follows its length, so that ["ab", "c"] differs from ["a", "bc"]. */
    private static void feed(MessageDigest digest, Reply reply) {
        if (reply instanceof Reply.Arr(List<Reply> items)) {
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(~items.size()).array());
            items.forEach(item -> feed(digest, item));
        } else {
            Bytes bytes = reply instanceof Reply.Int(long number) ? Bytes.of(number) : reply.bytes();
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length()).array());
            digest.update(bytes.array());
        }
    }
}
