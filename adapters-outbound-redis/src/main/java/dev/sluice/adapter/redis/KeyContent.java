package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A key that a write names, as it is now.
 *
 * @param elements zero for a string
 */
record KeyContent(Bytes key, String type, long elements) {
    /** So many short replies fit one exchange, and hold the server for a millisecond or so. */
    private static final int MOST_QUESTIONS = 2_000;

    /** Redis 8's collections, which are counted and never read element by element. */
    private static final Map<String, String> ONLY_COUNTED = Map.of("array", "ARCOUNT", "vectorset", "VCARD");

    /** A key that the command needs to be absent or of this type. Otherwise Redis gives the error that the write would. */
    static KeyContent of(RedisSession session, Bytes key, String type) {
        String lengthCommand = Objects.requireNonNull(KeySize.LENGTH_COMMANDS.get(type));
        List<Reply> replies = session.sendAll(
                session.masterOf(key), List.of(CommandWords.of("TYPE", key), CommandWords.of(lengthCommand, key)));
        long length = replies.getLast().number();
        return new KeyContent(key, replies.getFirst().text(), type.equals("string") ? 0 : length);
    }

    /** Each distinct key of one command, in their order. */
    static List<KeyContent> ofEach(RedisSession session, List<Bytes> named) {
        List<Bytes> keys = named.stream().distinct().toList();
        List<Reply> types = askAll(
                session,
                keys.getFirst(),
                keys.stream().map(key -> CommandWords.of("TYPE", key)).toList());
        Map<Bytes, List<Bytes>> questions = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            String lengthCommand = countCommand(types.get(i).text());
            if (lengthCommand != null) {
                questions.put(keys.get(i), CommandWords.of(lengthCommand, keys.get(i)));
            }
        }
        var lengths = askAll(session, keys.getFirst(), List.copyOf(questions.values()))
                .iterator();
        List<KeyContent> contents = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            long elements = questions.containsKey(keys.get(i)) ? lengths.next().number() : 0;
            contents.add(new KeyContent(keys.get(i), types.get(i).text(), elements));
        }
        return contents;
    }

    /** Puts any number of questions with short answers to one key's master. */
    static List<Reply> askAll(RedisSession session, Bytes key, List<List<Bytes>> questions) {
        List<Reply> replies = new ArrayList<>();
        for (int from = 0; from < questions.size(); from += MOST_QUESTIONS) {
            int to = Math.min(questions.size(), from + MOST_QUESTIONS);
            replies.addAll(session.sendAll(session.masterOf(key), questions.subList(from, to)));
        }
        return replies;
    }

    private static @Nullable String countCommand(String type) {
        return type.equals("string") ? null : KeySize.LENGTH_COMMANDS.getOrDefault(type, ONLY_COUNTED.get(type));
    }

    /** Up to so many of its elements, for a sample and for an approval to bind to. */
    List<StoredElements.Element> some(RedisSession session, int count) {
        return ONLY_COUNTED.containsKey(type) ? List.of() : new StoredElements(session, key).any(type, count);
    }

    boolean exists() {
        return !type.equals("none");
    }

    boolean isString() {
        return type.equals("string");
    }

    boolean belongsToModule() {
        return exists() && !isString() && countCommand(type) == null;
    }

    /** Its value, for a sample; null unless it is a string. It is read whole, since JSON is masked whole. */
    @Nullable
    Value string(RedisSession session) {
        if (!isString()) {
            return null;
        }
        long length = session.ask(key, "STRLEN", key).number();
        return Replies.plain(length > Reply.LARGEST_STRING ? new Reply.Skipped(length) : session.peek(key, "GET", key));
    }
}
