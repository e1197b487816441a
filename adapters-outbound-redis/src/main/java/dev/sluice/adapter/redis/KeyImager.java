package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.ReplyTooLarge;
import dev.sluice.domain.redis.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes images of the keys of one write, which are all on one server. */
final class KeyImager {
    /** A dump is one string, and one exchange holds each key's twice. */
    static final int MOST_BYTES = Reply.LARGEST_STRING;

    private final RedisSession session;
    private final List<Bytes> keys;
    private final Address master;
    private final boolean mayRestore;

    /** Before Redis 7 there is only the time left, which gives the instant to within a millisecond or two. */
    private final boolean knowsInstants;

    KeyImager(RedisSession session, List<Bytes> keys) {
        this.session = session;
        this.keys = keys;
        Bytes key = keys.getFirst();
        this.master = session.masterOf(key);
        this.knowsInstants = session.send(master, CommandWords.of("PEXPIRETIME", key)) instanceof Reply.Int;
        this.mayRestore = session.hasTransactions(master) && isOffered(queueRestore(key));
    }

    Address master() {
        return master;
    }

    /** Whether the account and the server allow RESTORE, and transactions. */
    boolean mayRestore() {
        return mayRestore;
    }

    /** The memory that these keys take, as Redis estimates it. It is asked first, since DUMP holds the server up. */
    long measure(List<Bytes> some) {
        List<Reply> sizes = KeyContent.askAll(
                session,
                keys.getFirst(),
                some.stream()
                        .map(key -> CommandWords.of("MEMORY", "USAGE", key))
                        .toList());
        long bytes = 0;
        for (int i = 0; i < some.size(); i++) {
            bytes += sizes.get(i) instanceof Reply.Err
                    ? KeySize.of(session, some.get(i)).bytes()
                    : sizes.get(i).number();
        }
        return bytes;
    }

    /** The commands whose replies {@link #images} reads. */
    List<List<Bytes>> questions() {
        List<List<Bytes>> questions = new ArrayList<>();
        for (Bytes key : keys) {
            questions.add(CommandWords.of("DUMP", key));
            questions.add(CommandWords.of(knowsInstants ? "PEXPIRETIME" : "PTTL", key));
        }
        if (!knowsInstants) {
            questions.add(CommandWords.of("TIME"));
        }
        return questions;
    }

    /** Empty if a dump was too large, or was refused. */
    Optional<List<KeyImage>> images(List<Reply> replies) {
        if (replies.stream().anyMatch(reply -> reply instanceof Reply.Err || reply instanceof Reply.Skipped)) {
            return Optional.empty();
        }
        long from = knowsInstants ? 0 : millis(replies.getLast());
        List<KeyImage> images = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            long expiry = replies.get(2 * i + 1).number();
            images.add(new KeyImage(keys.get(i), replies.get(2 * i).bytes(), expiry < 0 ? 0 : from + expiry));
        }
        return Optional.of(images);
    }

    Optional<List<KeyImage>> take() {
        try {
            return images(session.peekAll(keys.getFirst(), questions()));
        } catch (ReplyTooLarge larger) {
            return Optional.empty();
        }
    }

    /** The digests of what these images hold. A key that no longer is as its image has none. */
    Map<Bytes, Bytes> contentsOf(List<KeyImage> images) {
        List<KeyImage> present = images.stream().filter(KeyImage::exists).toList();
        List<Reply> types = session.sendAll(
                master,
                present.stream()
                        .map(image -> CommandWords.of("TYPE", image.key()))
                        .toList());
        Map<KeyImage, String> asked = new LinkedHashMap<>();
        List<List<Bytes>> questions = new ArrayList<>();
        for (int i = 0; i < present.size(); i++) {
            KeyImage image = present.get(i);
            String type = types.get(i).text();
            ContentDigest.question(image.key(), type).ifPresent(question -> {
                asked.put(image, type);
                questions.addAll(List.of(question, CommandWords.of("DUMP", image.key())));
            });
        }
        Map<Bytes, Bytes> digests = new HashMap<>();
        try {
            var replies = session.peekAll(keys.getFirst(), questions).iterator();
            asked.forEach((image, type) -> {
                Reply answer = replies.next();
                if (replies.next().equals(new Reply.Str(image.dump()))) {
                    ContentDigest.digest(image, type, answer).ifPresent(digest -> digests.put(image.key(), digest));
                }
            });
        } catch (ReplyTooLarge larger) {
            // The dumps alone are compared then, which can only refuse more.
        }
        return digests;
    }

    boolean isSameExpiry(long one, long other) {
        return Math.abs(one - other) <= (knowsInstants ? 0 : 2);
    }

    /** By the server's clock. */
    long now() {
        return millis(session.ask(keys.getFirst(), "TIME"));
    }

    /** Redis checks the account as it queues a command. The TYPE without a key then makes it discard them all. */
    private Reply queueRestore(Bytes key) {
        List<List<Bytes>> discarded = List.of(
                CommandWords.of("MULTI"),
                CommandWords.of("RESTORE", key, "never", ""),
                CommandWords.of("TYPE"),
                CommandWords.of("EXEC"));
        return session.sendAll(master, discarded).get(1);
    }

    private static long millis(Reply time) {
        return Long.parseLong(time.items().getFirst().text()) * 1000
                + Long.parseLong(time.items().getLast().text()) / 1000;
    }

    private static boolean isOffered(Reply trial) {
        return !trial.failedWith("NOPERM") && !trial.failedWith("ERR unknown command");
    }
}
