package dev.sluice.application.pipeline;

import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.value.Value;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One call, and how far it has come. The stages write here only what an exit must know, to be worded and audited. */
final class Call {
    final Request request;
    final Caller caller;
    final String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());

    /** The connection that it names, whether or not it was let in. */
    @Nullable
    Database database;

    /** The modes that the request is judged under. Null stands for the engine's defaults, as a guess. */
    @Nullable
    SessionModes modes;

    /** The catalog's replies that its read is judged on, and that the store can confirm. */
    final Set<CatalogReply> unconfirmed = new LinkedHashSet<>();

    /** Whether any of those was kept from an earlier call. */
    boolean onKeptFacts;

    /** Those on which its last try failed; none on its first. */
    Set<CatalogReply> rejected = Set.of();

    /** What the operation needs, with whatever more the catalog or the data has shown. */
    RequiredAccess needs = RequiredAccess.NONE;

    /** The part of that which its text does not show. */
    final Set<Access> found = new LinkedHashSet<>();

    @Nullable
    ApprovalRecord approval;

    /** The id of the session that it stops, which its redacted text does not show. */
    @Nullable
    String session;

    OptionalLong affected = OptionalLong.empty();

    /** Whether a write was handed to the store, after which an unexpected fault leaves its outcome unknown. */
    boolean writeSent;

    /** The write that it takes back, once the journal has given it. */
    @Nullable
    Undo undo;

    /** The id by which its own write can be taken back. */
    @Nullable
    String undoId;

    /** The path of the file that it has written. */
    @Nullable
    Value exported;

    private @Nullable Stage stage;

    Call(Request request, Caller caller) {
        this.request = request;
        this.caller = caller;
    }

    <S extends Stage> S reach(S next) {
        stage = next;
        return next;
    }

    /** The last stage that it reached; null before the gates. */
    @Nullable
    Stage stage() {
        return stage;
    }
}
