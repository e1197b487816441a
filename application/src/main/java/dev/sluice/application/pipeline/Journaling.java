package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.answer.AnswerSink;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the journal in step with one write. Its entry is durable before the commit and confirmed after it, so wherever the
 * process ends, the entry is true or says that it does not know. An undo claims the entry of its write in the same way.
 */
final class Journaling {
    private static final Pattern ID = Pattern.compile("u[0-9a-f]{16}");

    private final Stage.Permitted call;
    private final OutboundPorts services;
    private final Journal journal;

    /** Whether a person was told that the write can be undone. */
    private final boolean promised;

    private @Nullable JournalEntry kept;
    private RequiredAccess keptNeeds = RequiredAccess.NONE;
    private @Nullable JournalEntry claimed;
    private Preview.@Nullable Remark obstacle;

    Journaling(Stage.Permitted call, @Nullable ApprovedRows shown, OutboundPorts services) {
        this.call = call;
        this.services = services;
        this.journal = services.journal();
        this.promised = shown != null && shown.undoable();
    }

    static boolean isId(String text) {
        return ID.matcher(text).matches();
    }

    /** It leaves out the account and the options, which may change while the database stays the same. */
    static String identity(ConnectionSpec connection) {
        Endpoint endpoint = connection.endpoint();
        String place = Arrays.asList(
                        endpoint.engine().label(),
                        endpoint.hosts().stream()
                                .map(host -> host.name() + ":" + host.port())
                                .toList(),
                        endpoint.hostaddr(),
                        endpoint.database())
                .toString();
        return HexFormat.of().formatHex(Digests.sha256((place + endpoint.via()).getBytes(UTF_8)));
    }

    /** Why no write on this connection can be undone, if none can. */
    static Optional<String> whyOff(Stage call) {
        if (call.database().undoer().isEmpty()) {
            return Optional.of(
                    "Sluice has no undo for " + call.connection().engine().title() + ".");
        }
        return call.connection().writes().undoDays() == 0 ? Optional.of("undo_days is 0.") : Optional.empty();
    }

    void keep(byte[] images, List<Effect> effects, Set<Access> reached) {
        discard();
        Undo undo = call.call().undo;
        RequiredAccess needs = undo == null ? call.call().needs.and(reached) : undo.needs();
        Instant now = now();
        JournalEntry entry = new JournalEntry(
                "u" + HexFormat.of().toHexDigits(new SecureRandom().nextLong()),
                call.call().caller.identity().qualifiedId(),
                call.connection().name(),
                identity(call.connection()),
                (undo == null ? "" : "undo of " + undo.entry().id() + ": ") + EffectWording.of(effects),
                now,
                now.plus(Duration.ofDays(call.connection().writes().undoDays())),
                JournalEntry.State.WRITING,
                now);
        journal.keep(entry, new JournalContents(call.schema(), needs, images).encode(services.json()));
        kept = entry;
        keptNeeds = needs;
        claim();
    }

    void complete(byte @Nullable [] images) {
        JournalEntry entry = kept;
        if (entry == null || images == null) {
            discard();
            return;
        }
        try {
            journal.replace(entry, new JournalContents(call.schema(), keptNeeds, images).encode(services.json()));
        } catch (Refusal failure) {
            couldNotKeep(failure.getMessage());
        }
    }

    void couldNotKeep(String why) {
        discard();
        obstacle = new Preview.Remark(Preview.Topic.NO_UNDO, null, why);
    }

    void cannotKeep(Preview.Remark why) {
        discard();
        if (promised) {
            throw new UndoPromiseBroken(why);
        }
        obstacle = why;
        claim();
    }

    /** Runs the write, and then records how it ended. */
    OptionalLong around(Supplier<OptionalLong> write, AnswerSink sink) {
        // The person may have approved under another config.
        whyOff(call)
                .filter(_ -> promised)
                .ifPresent(why -> cannotKeep(new Preview.Remark(Preview.Topic.NO_UNDO, null, why)));
        OptionalLong affected;
        try {
            affected = write.get();
        } catch (Refusal failure) {
            throw failed(failure);
        }
        move(claimed, JournalEntry.State.UNDONE);
        move(kept, JournalEntry.State.WRITTEN);
        call.call().undoId = kept == null ? null : kept.id();
        if (obstacle != null) {
            TableName about = obstacle.table();
            sink.note(PreviewReport.note(
                    obstacle, about == null || call.connection().tables().permits(about)));
        }
        return affected;
    }

    private Refusal failed(Refusal failure) {
        if (failure.code() != Code.OUTCOME_UNKNOWN) {
            discard();
            Undo undo = call.call().undo;
            if (undo != null) {
                move(claimed, undo.entry().state());
            }
            return failure;
        }
        if (kept == null) {
            return failure;
        }
        call.call().undoId = kept.id();
        return failure.code().refusal(failure.getMessage() + " If it was applied, its undo id is " + kept.id() + ".");
    }

    private void claim() {
        Undo undo = call.call().undo;
        if (undo != null && claimed == null) {
            JournalEntry next = undo.entry().in(JournalEntry.State.UNDOING, now());
            if (!journal.move(undo.entry(), next)) {
                throw Code.ROWS_CHANGED.refusal(
                        "Nothing was restored: another call has taken up that write meanwhile, and an id serves once.");
            }
            claimed = next;
        }
    }

    private void discard() {
        JournalEntry entry = kept;
        kept = null;
        if (entry != null) {
            record(entry, () -> journal.discard(entry.id()));
        }
    }

    private void move(@Nullable JournalEntry entry, JournalEntry.State state) {
        if (entry != null) {
            record(entry, () -> journal.move(entry, entry.in(state, now())));
        }
    }

    /** The database has decided by now, and the caller must hear that whatever becomes of the journal. */
    private void record(JournalEntry entry, Runnable outcome) {
        try {
            outcome.run();
        } catch (Refusal failure) {
            services.log().warn("The journal will list " + entry.id() + " as unknown. " + failure.getMessage());
        }
    }

    private Instant now() {
        return services.time().now().truncatedTo(ChronoUnit.MILLIS);
    }
}
