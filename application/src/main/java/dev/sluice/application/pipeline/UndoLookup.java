package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Finds the write that a call wants taken back, and refuses an id that cannot serve here and now. */
final class UndoLookup {
    /** After its own deadline, how long an undo's commit may still be on its way. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Journal journal;
    private final Timekeeper time;
    private final Json json;

    UndoLookup(OutboundPorts services) {
        this.journal = services.journal();
        this.time = services.time();
        this.json = services.json();
    }

    /** What does the undo need? What its write needed, which the rules then hold against today's policy. */
    Stage.Judged judge(Stage.Admitted call, String id) {
        Request request = call.request();
        ConnectionSpec connection = call.connection();
        if (request.query() != null
                || request.target() != null
                || !request.params().isEmpty()) {
            throw Code.BAD_ARGUMENT.refusal("undo stands in place of query, params and target. Leave those out.");
        }
        if (connection.writes().undoDays() == 0) {
            throw Code.PERMISSION_DENIED.refusal("Undo is off on " + connection.name()
                    + ". Only a person can change that, in the connection's undo_days.");
        }
        Identity person = call.call().caller.identity();
        JournalEntry entry = Optional.of(id)
                .filter(Journaling::isId)
                .flatMap(journal::find)
                .filter(found -> person.isLocal() || found.owner().equals(person.qualifiedId()))
                .orElseThrow(UndoLookup::unknown);
        Undoer undoer = call.database()
                .undoer()
                .filter(_ -> entry.database().equals(Journaling.identity(connection)))
                .orElseThrow(() -> Code.BAD_ARGUMENT.refusal("That write was made on another database, through "
                        + entry.connection() + ". An id serves only on the database that it came from."));
        requireUsable(entry, connection);
        JournalContents contents = JournalContents.decode(journal.contents(id).orElseThrow(UndoLookup::unknown), json);
        String schema = contents.schema();
        if (schema != null && !connection.tables().permitsSchema(schema)) {
            throw connection.tables().schemaRefusal(schema);
        }
        Undo undo = new Undo(entry, contents, undoer);
        call.call().undo = undo;
        call.call().needs = undo.needs();
        return call.call().reach(new Stage.Judged(call, undo, null));
    }

    private void requireUsable(JournalEntry entry, ConnectionSpec connection) {
        Instant now = time.now();
        if (entry.state() == JournalEntry.State.UNDONE) {
            throw Code.BAD_ARGUMENT.refusal("That write was undone at " + entry.changed()
                    + ", and an id serves once. To apply it again, undo the undo by its own id.");
        }
        Instant underTodaysPolicy =
                entry.written().plus(Duration.ofDays(connection.writes().undoDays()));
        Instant expires = Collections.min(List.of(entry.expires(), underTodaysPolicy));
        if (!now.isBefore(expires)) {
            throw Code.BAD_ARGUMENT.refusal("That id expired at " + expires
                    + ", after the connection's undo_days. The write cannot be undone.");
        }
        // Once the claim is older than any call, only the rows can tell whether it was committed.
        Duration claimed = Duration.between(
                now, entry.changed().plusMillis(connection.limits().timeoutMs()).plus(GRACE));
        if (entry.state() == JournalEntry.State.UNDOING && claimed.isPositive()) {
            throw Code.OUTCOME_UNKNOWN.refusal("Another call is undoing that write, or was interrupted at its commit."
                    + " This one changed nothing. Repeat it in " + (claimed.toSeconds() + 1) + " s to find out.");
        }
    }

    private static Refusal unknown() {
        return Code.BAD_ARGUMENT.refusal(
                "The journal has no write with that id. It is the undo field of a write's answer,"
                        + " and is removed after undo_days. A person can list recent ones with `sluice undo`.");
    }
}
