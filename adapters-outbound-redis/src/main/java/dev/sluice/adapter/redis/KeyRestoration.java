package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.KeyJournal.KeyChange;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.ReplyTooLarge;
import dev.sluice.application.pipeline.ChangedSince;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Gatherers;

/** Puts the keys of one write back as they were, if they still are as it left them. */
final class KeyRestoration {
    private static final int MOST_WATCHES = 3;

    /** Redis's estimate of a key's size differs from one look to the next. One this far past the limit has grown. */
    private static final int SURELY_GROWN = 8 * KeyImager.MOST_BYTES;

    private final RedisCall call;
    private final RedisSession session;
    private final KeyJournal journal;
    private final KeyImager imager;

    KeyRestoration(RedisCall call, KeyJournal journal) {
        this.call = call;
        this.session = call.session();
        this.journal = journal;
        session.skipLargeStrings();
        this.imager = new KeyImager(session, journal.keys());
    }

    Preview preview() {
        var _ = requireUnchanged();
        return describe();
    }

    OptionalLong restore() {
        JournaledWrite write = new JournaledWrite(call, imager, false);
        for (int attempt = 0; attempt < MOST_WATCHES; attempt++) {
            if (!session.watch(imager.master(), journal.keys())) {
                throw Code.PERMISSION_DENIED.refusal("Nothing was restored: an undo needs WATCH and MULTI, which the"
                        + " account or the server does not allow, or the keys are moving between servers.");
            }
            List<KeyImage> current = requireUnchanged();
            Preview preview = describe();
            preview.confirm();
            List<List<Bytes>> commands = commands();
            if (attempt == 0) {
                write.begin(current, effects());
            }
            if (send(write, commands)) {
                lapsedNote().ifPresent(call.sink()::note);
                return preview.affected();
            }
        }
        throw changedSince(journal.keys());
    }

    private boolean send(JournaledWrite write, List<List<Bytes>> commands) {
        Optional<List<Reply>> replies;
        try {
            replies = write.send(commands, true);
        } catch (ReplyTooLarge applied) {

            return true;
        }
        // A transaction goes on after a command that fails.
        if (replies.isPresent() && replies.get().stream().anyMatch(Reply.Err.class::isInstance)) {
            throw Code.OUTCOME_UNKNOWN.refusal("Redis did not take a key back, as when the server is older than the one"
                    + " that was written to. It keeps any others that it took. Read the keys.");
        }
        return replies.isPresent();
    }

    /** Gives the keys as they are now. */
    private List<KeyImage> requireUnchanged() {
        if (!imager.mayRestore()) {
            throw Code.PERMISSION_DENIED.refusal(
                    "Nothing was restored: the account or the server does not allow RESTORE and MULTI on these keys.");
        }
        List<KeyImage> current = (imager.measure(journal.keys()) > SURELY_GROWN
                        ? Optional.<List<KeyImage>>empty()
                        : imager.take())
                .orElseThrow(() -> changedSince(journal.keys()));
        if (journal.changes().getFirst().after() == null) {
            boolean untouched = current.equals(
                    journal.changes().stream().map(KeyChange::before).toList());
            throw untouched
                    ? Code.ROWS_CHANGED.refusal(
                            "Nothing was restored: the write was interrupted, and its keys are as they were before it.")
                    : Code.OUTCOME_UNKNOWN.refusal("Nothing was restored: the write was interrupted before its result"
                            + " was kept, so what it did cannot be told from later work. Read the keys.");
        }
        Map<Bytes, Bytes> contents = imager.contentsOf(current);
        List<Bytes> changed = new ArrayList<>();
        for (int i = 0; i < current.size(); i++) {
            KeyImage now = current.get(i);
            KeyImage.Print left =
                    Objects.requireNonNull(journal.changes().get(i).after());
            if (!isAsLeft(now.print(contents.get(now.key())), left) && !hasExpiredAsLeft(now, left)) {
                changed.add(now.key());
            }
        }
        if (!changed.isEmpty()) {
            throw changedSince(changed);
        }
        return current;
    }

    private boolean isAsLeft(KeyImage.Print now, KeyImage.Print left) {
        return imager.isSameExpiry(now.expires(), left.expires())
                && (now.dump().equals(left.dump())
                        || (left.contents() != null && left.contents().equals(now.contents())));
    }

    /** A wrong EXPIRE is often noticed only once the key has gone. */
    private boolean hasExpiredAsLeft(KeyImage now, KeyImage.Print left) {
        return !now.exists() && left.expires() != 0 && left.expires() <= imager.now();
    }

    private Preview describe() {
        Preview preview = call.request().startPreview();
        for (Effect effect : effects()) {
            var _ = preview.alias(effect.table().name());
            preview.add(effect);
        }
        journal.keys().forEach(key -> preview.bind(TableName.of(key.name()), Value.of("undo")));
        lapsedNote().ifPresent(preview::note);
        return preview;
    }

    private List<Effect> effects() {
        return journal.effects().stream()
                .map(done -> new Effect(1, done.table(), opposite(done.change()), done.count(), done.unit(), false))
                .toList();
    }

    private static Effect.Change opposite(Effect.Change change) {
        return switch (change) {
            case INSERT -> Effect.Change.DELETE;
            case DELETE -> Effect.Change.INSERT;
            case WRITE -> Effect.Change.UPDATE;
            default -> change;
        };
    }

    private List<List<Bytes>> commands() {
        List<List<Bytes>> commands = new ArrayList<>();
        for (KeyChange change : journal.changes()) {
            KeyImage before = change.before();
            if (!before.exists()) {
                commands.add(CommandWords.of("DEL", before.key()));
                continue;
            }
            commands.add(
                    CommandWords.of("RESTORE", before.key(), before.expires(), before.dump(), "REPLACE", "ABSTTL"));
            if (journal.issuedId() && !hasLapsed(before)) {
                // A reader that has seen the id would pass over another entry that got it.
                lastId(before.key()).ifPresent(id -> commands.add(CommandWords.of("XSETID", before.key(), id)));
            }
        }
        return commands;
    }

    private Optional<Bytes> lastId(Bytes stream) {
        return session.peek(stream, "XINFO", "STREAM", stream).items().stream()
                .gather(Gatherers.windowFixed(2))
                .filter(pair -> pair.getFirst().text().equals("last-generated-id"))
                .map(pair -> pair.getLast().bytes())
                .findFirst();
    }

    private Optional<String> lapsedNote() {
        return journal.changes().stream()
                .map(KeyChange::before)
                .filter(this::hasLapsed)
                .findFirst()
                .map(image ->
                        mention(image.key()) + " would have expired by now without the write, so it is left absent.");
    }

    private boolean hasLapsed(KeyImage image) {
        return image.expires() != 0 && image.expires() <= imager.now();
    }

    private ChangedSince changedSince(List<Bytes> keys) {
        return new ChangedSince(
                (keys.size() == 1 ? "1 key has" : keys.size() + " keys have") + " changed since the write.",
                keys.stream()
                        .limit(ChangedSince.MOST_KEYS)
                        .map(this::mention)
                        .map(name -> new Preview.Sample(TableName.of(name), Value.of(name), null))
                        .toList());
    }

    private String mention(Bytes key) {
        return call.masks(key) ? call.maskedKeys().label(key.text()) : key.name();
    }
}
