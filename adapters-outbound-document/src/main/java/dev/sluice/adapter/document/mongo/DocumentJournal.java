package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.connection.ServerDescription;
import dev.sluice.adapter.document.mongo.DocumentCommands.Prepared;
import dev.sluice.adapter.document.mongo.DocumentImages.DocumentImage;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.document.mongo.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Keeps the documents of an insert, update or delete, as they were and as it leaves them. */
final class DocumentJournal {
    private static final String TOO_LARGE = "Its documents hold more than the 6 MiB that is kept of a MongoDB write.";

    /** A document that changes so many times between a read and the write after it is a busy one. */
    private static final int MOST_TRIES = 3;

    private final MongoCall call;
    private final MongoExchange exchange;
    private final Approved request;
    private final DocumentCommands commands;
    private final Op op;

    /** What the server's privileges say, which cannot be asked inside a transaction. */
    private final Optional<MongoPrivileges> privileges;

    /** Why a write outside a transaction has turned out not to be undoable. */
    private @Nullable String setback;

    private long bytesLeft;

    DocumentJournal(MongoCall call, DocumentCommands commands, Op op) {
        this.call = call;
        this.exchange = call.exchange;
        this.request = call.request;
        this.commands = commands;
        this.op = op;
        this.privileges = MongoPrivileges.of(exchange);
    }

    /** Why it could not be undone, as far as reading tells. */
    Optional<String> foresee(Prepared prepared, BsonDocument options) {
        return obstacleOf(options)
                .or(() -> obstacleOf(prepared))
                .or(() -> exchange.isStandalone() ? tooSlow(prepared) : Optional.empty())
                .or(() -> read(prepared.ids()).isEmpty() ? Optional.of(TOO_LARGE) : Optional.empty());
    }

    /**
     * Runs the write in the open transaction, whose snapshot holds nobody else's work, and keeps its images.
     *
     * @param newIds those of the documents that it adds, once it has run
     */
    long inTransaction(Prepared prepared, LongSupplier write, List<BsonValue> newIds) {
        Optional<String> obstacle = obstacleOf(prepared);
        Optional<Map<String, RawBsonDocument>> before = obstacle.isPresent() ? Optional.empty() : read(prepared.ids());
        long affected = write.getAsLong();
        request.checkAffected(affected);
        if (affected == 0) {
            return 0;
        }
        List<BsonValue> ids =
                Stream.concat(prepared.ids().stream(), newIds.stream()).toList();
        Optional<Map<String, RawBsonDocument>> after = before.flatMap(_ -> read(ids));
        if (after.isEmpty()) {
            request.cannotKeep(null, obstacle.orElse(TOO_LARGE));
            return affected;
        }
        // Documents that it left as they were stay in: an undo's count would otherwise confirm a guess at a masked
        // value.
        List<DocumentImage> changes = new ArrayList<>();
        for (BsonValue id : ids) {
            String key = DocumentImages.keyOf(id);
            changes.add(new DocumentImage(
                    id,
                    before.orElseThrow().get(key),
                    DocumentImages.digest(after.get().get(key))));
        }
        keep(new DocumentImages(call.target, true, changes));
        return affected;
    }

    /**
     * Keeps the documents as they are, and then runs the write.
     *
     * @param plainly sends it as one command
     */
    long withoutTransaction(Prepared prepared, LongSupplier plainly, List<BsonValue> newIds) {
        Optional<String> obstacle = obstacleOf(new CollectionInfo(exchange).options(call.target))
                .or(() -> obstacleOf(prepared))
                .or(() -> tooSlow(prepared));
        Optional<Map<String, RawBsonDocument>> before =
                obstacle.isPresent() ? Optional.empty() : read(op == Op.INSERT ? newIds : prepared.ids());
        if (before.isEmpty()) {
            request.cannotKeep(null, obstacle.orElse(TOO_LARGE));
            return plainly.getAsLong();
        }
        if (op == Op.INSERT) {
            // An id that is taken fails the insert, and its document is not this write's to remove.
            keep(new DocumentImages(
                    call.target,
                    true,
                    prepared.inserted().stream()
                            .map(DocumentJournal::asStored)
                            .filter(added ->
                                    !before.get().containsKey(DocumentImages.keyOf(TouchedDocuments.idOf(added))))
                            .map(added -> image(null, added))
                            .toList()));
            return plainly.getAsLong();
        }
        return oneAtATime(prepared, List.copyOf(before.get().values()), newIds);
    }

    /**
     * Only findAndModify says, in the same instant, what it has left. A read after the write could hold someone else's
     * change too, which the undo would then overwrite.
     */
    private long oneAtATime(Prepared prepared, List<RawBsonDocument> found, List<BsonValue> newIds) {
        Effect.Change change = prepared.isUpsert()
                ? Effect.Change.INSERT
                : op == Op.DELETE ? Effect.Change.DELETE : Effect.Change.UPDATE;
        request.keep(
                new DocumentImages(
                                call.target,
                                false,
                                found.stream().map(old -> image(old, null)).toList())
                        .encode(),
                List.of(new Effect(
                        1, call.target, change, Effect.Count.exactly(prepared.expected()), "document", false)),
                Set.of());
        List<DocumentImage> done = new ArrayList<>();
        bytesLeft = DocumentImages.MOST_BYTES;
        try {
            if (prepared.isUpsert()) {
                done.add(upsert(newIds));
            }
            for (RawBsonDocument document : found) {
                change(document, done.isEmpty()).ifPresent(done::add);
            }
        } catch (MongoCommandException error) {
            // The part that is done can still be taken back.
            if (!done.isEmpty() && NonTransactionalWrite.wasRejected(error.getErrorCode())) {
                complete(done);
            }
            throw error;
        }
        complete(done);
        return done.size();
    }

    private DocumentImage upsert(List<BsonValue> newIds) {
        BsonDocument reply = NonTransactionalWrite.send(call, commands.upsertOne(), true);
        RawBsonDocument left = left(reply);
        if (BsonBoolean.TRUE.equals(reply.getDocument("lastErrorObject").get("updatedExisting"))) {
            setback = "A matching document appeared just before the write, and was not kept.";
        } else {
            newIds.add(TouchedDocuments.idOf(left));
        }
        return image(null, left);
    }

    /** Empty if the document no longer matches. */
    private Optional<DocumentImage> change(RawBsonDocument first, boolean isFirst) {
        BsonDocument byId = DocumentImages.withId(TouchedDocuments.idOf(first));
        RawBsonDocument seen = first;
        for (int tries = 0; tries <= MOST_TRIES && seen != null; tries++) {
            boolean busy = tries == MOST_TRIES;
            if (busy) {
                giveUpOnBusyDocument(isFirst);
            }
            BsonDocument reply = NonTransactionalWrite.send(
                    call, commands.changeOne(busy ? byId : DocumentImages.exactly(seen)), isFirst);
            if (reply.isDocument("value")) {

                return Optional.of(image(seen, op == Op.DELETE ? null : left(reply)));
            }
            seen = commands.findOne(byId);
        }
        return Optional.empty();
    }

    /** While nothing is done, a person who was promised an undo can still be asked again. */
    private void giveUpOnBusyDocument(boolean nothingIsDone) {
        setback = "A document is changing too often for it to be kept.";
        if (nothingIsDone) {
            exchange.progress.changedNothing();
            request.cannotKeep(null, setback);
        }
    }

    private RawBsonDocument left(BsonDocument reply) {
        RawBsonDocument document = DocumentImages.raw(reply.getDocument("value"));
        bytesLeft -= DocumentImages.sizeOf(document);
        setback = bytesLeft < 0 ? TOO_LARGE : setback;
        return document;
    }

    private void complete(List<DocumentImage> done) {
        if (setback != null) {
            request.couldNotKeep(setback);
        } else {
            request.completeKept(done.isEmpty() ? null : new DocumentImages(call.target, true, done).encode());
        }
    }

    private void keep(DocumentImages images) {
        request.keep(images.encode(), images.effects(), Set.of());
    }

    private Optional<Map<String, RawBsonDocument>> read(List<BsonValue> ids) {
        return DocumentImages.read(exchange, call.target, ids);
    }

    private static Optional<String> obstacleOf(BsonDocument options) {
        return BsonBoolean.TRUE.equals(options.get("capped")) || options.containsKey("timeseries")
                ? Optional.of("Documents cannot be put back in a capped collection or a time series.")
                : Optional.empty();
    }

    private Optional<String> obstacleOf(Prepared prepared) {
        String opposite = prepared.found() == null ? "remove" : op == Op.DELETE ? "insert" : "update";
        long added = prepared.inserted().stream()
                .mapToLong(document -> DocumentImages.sizeOf(DocumentImages.raw(document)))
                .sum();
        return Stream.of("find", opposite)
                .filter(action -> privileges
                        .filter(held -> !held.allow(action, call.target))
                        .isPresent())
                .findFirst()
                .map(action -> "The account lacks the privilege " + action + ", which the undo would need.")
                .or(() -> added > DocumentImages.MOST_BYTES ? Optional.of(TOO_LARGE) : Optional.empty());
    }

    /** A write that runs out of time halfway would be worse than one without an undo. */
    private Optional<String> tooSlow(Prepared prepared) {
        long roundTrip = exchange.servers().stream()
                .mapToLong(ServerDescription::getRoundTripTimeNanos)
                .max()
                .orElse(0);
        long each = roundTrip + TimeUnit.MILLISECONDS.toNanos(1);
        long allowed =
                TimeUnit.MILLISECONDS.toNanos(request.connection().limits().timeoutMs()) / 4;
        return prepared.expected() > 1 && each * prepared.expected() > allowed
                ? Optional.of(
                        "Without transactions an undo takes a round trip for each document, which would be too slow.")
                : Optional.empty();
    }

    private static DocumentImage image(@Nullable RawBsonDocument before, @Nullable RawBsonDocument after) {
        BsonValue id = TouchedDocuments.idOf(Objects.requireNonNull(before == null ? after : before));
        return new DocumentImage(id, before, DocumentImages.digest(after));
    }

    /** The server puts {@code _id} first. */
    private static RawBsonDocument asStored(BsonDocument document) {
        BsonDocument stored = new BsonDocument("_id", TouchedDocuments.idOf(document));
        stored.putAll(document);
        return DocumentImages.raw(stored);
    }
}
