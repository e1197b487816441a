package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.Servers;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.PatternDelete;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Deletes by pattern: it finds the keys that SCAN would show or count, and hands them to {@link Writes} as one DEL. */
final class MatchingKeys {
    /** The rules are asked again for each key, and one transaction holds them all. */
    private static final int MOST_KEYS = 2_000;

    private final RedisCall call;
    private final PatternDelete delete;
    private final Function<List<Bytes>, Writes> deleting;

    /** Counts for {@code session:a*}, then {@code session:ab*}, would spell out a masked key's name. */
    private final boolean reachesMasked;

    MatchingKeys(RedisCall call, Servers servers, PatternDelete delete) {
        this.call = call;
        this.delete = delete;
        this.deleting = keys -> new Writes(call, servers, delete.deleting(keys));
        this.reachesMasked = call.maskedKeys().mayCount(delete.pattern().text());
    }

    Preview preview() {
        List<Bytes> keys = find();
        Preview preview = keys.isEmpty()
                ? call.request().startPreview()
                : deleting.apply(keys).preview();
        preview.note(keys.size() + " key(s) match.");
        leftOut().ifPresent(preview::note);
        return preview;
    }

    OptionalLong write() {
        List<Bytes> keys = find();
        leftOut().ifPresent(call.sink()::note);
        if (!keys.isEmpty()) {
            return deleting.apply(keys).write();
        }
        if (call.request().isBound()) {
            throw Preview.rowsChanged();
        }
        call.sink().note("No key matches.");
        return OptionalLong.of(0);
    }

    /** It goes by the pattern alone, so it says nothing of which masked keys exist. */
    private Optional<String> leftOut() {
        return reachesMasked || call.connection().masking().isOff()
                ? Optional.empty()
                : Optional.of("Any masked keys that match stay. Only a pattern such as session:* reaches those.");
    }

    /** In order, so that the same keys are named each time. */
    private List<Bytes> find() {
        Set<Bytes> keys = new TreeSet<>();
        for (Address master : call.session().masters()) {
            String cursor = "0";
            do {
                List<Reply> reply = scan(master, cursor);
                cursor = reply.getFirst().text();
                for (Reply found : reply.getLast().items()) {
                    if (found instanceof Reply.Str(Bytes key)
                            && call.permits(key)
                            && (reachesMasked || !call.masks(key))) {
                        keys.add(key);
                    }
                }
                checkCount(keys.size());
            } while (!cursor.equals("0"));
        }
        keys.stream().filter(call::masks).forEach(this::requireUnnamed);
        return List.copyOf(keys);
    }

    private List<Reply> scan(Address master, String cursor) {
        return Pages.shrinking(
                ScanWalk.LARGEST_COUNT,
                count -> call.session()
                        .send(master, CommandWords.of("SCAN", cursor, "MATCH", delete.pattern(), "COUNT", count))
                        .items());
    }

    private void checkCount(int found) {
        long most = Math.min(MOST_KEYS, call.request().maxAffected());
        if (found > most) {
            throw Code.TOO_MANY_AFFECTED.refusal("More than " + most + " keys match, which is more than one call may"
                    + " delete. Nothing was changed. Narrow the pattern, as in cache:[0-4]*.");
        }
    }

    /** A rule's own refusal would name the key, which the caller has not seen. */
    private void requireUnnamed(Bytes key) {
        try {
            call.request().startPreview().require(Access.to(Permission.DELETE, TableName.of(key.text())), "");
        } catch (Refusal objection) {
            throw objection
                    .code()
                    .refusal("The pattern matches a masked key that may not be deleted. Nothing was changed.");
        }
    }
}
