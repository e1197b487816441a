package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.KeyJournal.KeyChange;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.ReplyTooLarge;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Sends a write between two images of its keys, in one transaction, so that no other client's work gets into either.
 *
 * <p>Redis has no moment between a write and its commit. So the keys as they are go into the journal first, and the entry
 * is completed afterwards. One that a kill leaves incomplete restores nothing, and says so.
 */
final class JournaledWrite {
    private static final String TOO_LARGE = "Its keys hold more than the 1 MiB that is kept of a Redis write.";
    private static final String UNREADABLE = "Its keys hold more than 1 MiB, or the account may not DUMP them.";

    private final RedisCall call;
    private final Approved request;
    private final KeyImager imager;
    private final boolean issuesId;
    private List<Effect> effects = List.of();

    JournaledWrite(RedisCall call, KeyImager imager, boolean issuesId) {
        this.call = call;
        this.request = call.request();
        this.imager = imager;
        this.issuesId = issuesId;
    }

    /** What is known of a command before it runs. */
    sealed interface Prospect {
        record Possible(JournaledWrite write, List<KeyImage> before) implements Prospect {}

        record Impossible(String why) implements Prospect {}
    }

    /** It only reads. */
    static Prospect consider(RedisCall call, Command command) {
        if (command.isScript()) {
            return new Prospect.Impossible("What a script changes is not kept.");
        }
        List<Bytes> named = command.keys().stream().distinct().toList();
        Integer destination = command.destination();
        // Only a command that deletes takes anything from its sources.
        List<Bytes> changed =
                destination == null || command.spec().permissions().contains(Permission.DELETE)
                        ? named
                        : List.of(command.word(destination));
        KeyImager imager = new KeyImager(call.session(), changed);
        if (!imager.mayRestore()) {
            return new Prospect.Impossible("The account or the server does not allow RESTORE and MULTI.");
        }
        // What the cap lets a command take from its sources is little, but a string is copied whole.
        boolean copies = Set.of("COPY", "BITOP").contains(command.name());

        if (imager.measure(copies ? named : changed) + growth(command) > KeyImager.MOST_BYTES) {
            return new Prospect.Impossible(TOO_LARGE);
        }
        JournaledWrite write = new JournaledWrite(call, imager, command.name().equals("XADD"));
        return imager.take()
                .<Prospect>map(before -> new Prospect.Possible(write, before))
                .orElse(new Prospect.Impossible(UNREADABLE));
    }

    /** Makes the keys as they are durable, or refuses. */
    void begin(List<KeyImage> before, List<Effect> effects) {
        this.effects = effects;
        request.keep(
                encode(before.stream().map(image -> new KeyChange(image, null)).toList()), effects, Set.of());
    }

    /**
     * Runs the commands, and completes the entry.
     *
     * @return their replies; empty if nothing ran, because a watched key has changed or the keys have moved
     */
    Optional<List<Reply>> send(List<List<Bytes>> writes, boolean watched) {
        List<List<Bytes>> questions = imager.questions();
        List<List<Bytes>> commands = new ArrayList<>(questions);
        commands.addAll(writes);
        commands.addAll(questions);
        Optional<List<Reply>> answered;
        try {
            answered = call.session().transact(imager.master(), commands, watched);
        } catch (ReplyTooLarge applied) {
            request.couldNotKeep(TOO_LARGE);
            throw applied;
        }
        return answered.map(replies -> {
            int end = questions.size() + writes.size();
            complete(
                    imager.images(replies.subList(0, questions.size())),
                    imager.images(replies.subList(end, replies.size())));
            return replies.subList(questions.size(), end);
        });
    }

    private void complete(Optional<List<KeyImage>> before, Optional<List<KeyImage>> after) {
        if (before.isEmpty() || after.isEmpty()) {
            request.couldNotKeep(TOO_LARGE);
            return;
        }
        if (before.equals(after) && effects.stream().allMatch(Effect::isNothing)) {
            request.completeKept(null);
            return;
        }
        Map<Bytes, Bytes> contents = contentsOf(after.get());
        List<KeyChange> changes = new ArrayList<>();
        for (int i = 0; i < before.get().size(); i++) {
            KeyImage was = before.get().get(i);
            KeyImage left = after.get().get(i);
            // One that was set to what it held stays in, or the lack of an undo id would confirm a guess at a masked
            // value.
            if (was.exists() || left.exists()) {
                changes.add(new KeyChange(was, left.print(contents.get(left.key()))));
            }
        }
        request.completeKept(changes.isEmpty() ? null : encode(changes));
    }

    /** The write has been applied, and its caller must hear that whatever becomes of this. */
    private Map<Bytes, Bytes> contentsOf(List<KeyImage> images) {
        try {
            return imager.contentsOf(images);
        } catch (Refusal unanswered) {
            return Map.of();
        }
    }

    private byte[] encode(List<KeyChange> changes) {
        return new KeyJournal(effects, issuesId, changes).encode();
    }

    /** The most that a command's own words add. */
    private static long growth(Command command) {
        long words = command.words().stream().mapToLong(Bytes::length).sum();
        return switch (command.name()) {
            case "SETRANGE" -> words + Math.clamp(command.number(2), 0, Integer.MAX_VALUE);
            case "SETBIT" -> words + command.number(2) / Byte.SIZE;
            default -> words;
        };
    }
}
