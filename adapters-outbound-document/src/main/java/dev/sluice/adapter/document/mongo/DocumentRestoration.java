package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.ServerAddress;
import dev.sluice.adapter.document.mongo.DocumentImages.DocumentImage;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.ChangedSince;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Puts the documents of one write back as they were, if they still are as it left them. */
final class DocumentRestoration {
    private final MongoExchange exchange;
    private final Approved request;
    private final DocumentImages images;
    private final TableName collection;
    private final FromBson fromBson;

    /** One document's way from what it is to what it was. Null stands for none. */
    private record Step(
            BsonValue id,
            @Nullable RawBsonDocument from,
            @Nullable RawBsonDocument to) {
        Step reversed() {
            return new Step(id, to, from);
        }
    }

    DocumentRestoration(MongoExchange exchange, Approved request, DocumentImages images, Json json) {
        this.exchange = exchange;
        this.request = request;
        this.images = images;
        this.collection = images.collection();
        this.fromBson = new FromBson(
                json,
                request.connection().limits().maxChars(),
                request.connection().masking());
    }

    Preview preview() {
        requireCollection();
        List<Step> steps = steps();
        Preview preview = describe(steps);
        // The order in which they were found could be that of an index on a masked field.
        steps.stream()
                .sorted(Comparator.comparing(step -> DocumentImages.keyOf(step.id())))
                .limit(preview.samplesWanted())
                .forEach(step -> preview.sample(new Preview.Sample(collection, shown(step.from()), shown(step.to()))));
        if (steps.size() > 1 && exchange.isStandalone()) {
            preview.irreversible(null, "There are no transactions here, so a failure halfway may leave a part done.");
        }
        return preview;
    }

    OptionalLong restore() {
        requireCollection();
        if (exchange.isStandalone()) {
            oneAtATime(confirmed());
        } else if (!inTransaction(false) && !inTransaction(true)) {
            throw takenSince();
        }
        return OptionalLong.of(images.changes().size());
    }

    /**
     * False if a unique index stands in the way.
     *
     * @param removesFirst whether to remove all the documents before any is put back. That gets past an index whose values
     *     the write has moved from one of them to another.
     */
    private boolean inTransaction(boolean removesFirst) {
        return LockWait.retrying(exchange.progress, () -> {
            exchange.startTransaction();
            try {
                List<Step> steps = confirmed();
                List<Step> gone = steps.stream()
                        .filter(step -> step.from() != null && (removesFirst || step.to() == null))
                        .map(step -> new Step(step.id(), step.from(), null))
                        .toList();
                List<Step> added = steps.stream()
                        .filter(step -> step.to() != null && (removesFirst || step.from() == null))
                        .map(step -> new Step(step.id(), null, step.to()))
                        .toList();
                List<Step> replaced = steps.stream()
                        .filter(step -> !removesFirst && step.from() != null && step.to() != null)
                        .toList();
                for (List<Step> alike : List.of(gone, replaced, added)) {
                    if (!alike.isEmpty()
                            && !applied(exchange.command(database(), command(alike, false)), alike.size())) {
                        return false;
                    }
                }
                keep(steps);
                exchange.progress.beginLastingChange();
                exchange.session.commitTransaction();
                return true;
            } finally {
                exchange.abortAnyTransaction();
            }
        });
    }

    /** Each step holds only while its document is as it was seen. If one fails, those before it are taken back. */
    private void oneAtATime(List<Step> steps) {
        keep(steps);
        List<Step> done = new ArrayList<>();
        try {
            for (Step step : steps) {
                if (!take(step)) {
                    takeBack(done);
                    var _ = steps();
                    throw takenSince();
                }
                done.add(step);
            }
        } catch (MongoCommandException error) {
            if (NonTransactionalWrite.wasRejected(error.getErrorCode())) {
                takeBack(done);
            }
            throw error;
        }
    }

    private void takeBack(List<Step> done) {
        while (!done.isEmpty()) {
            if (!take(done.getLast().reversed())) {
                throw MongoErrors.outcomeUnknown("Documents changed while the undo ran, and it stopped halfway.");
            }
            done.removeLast();
        }
        exchange.progress.changedNothing();
    }

    private boolean take(Step step) {
        return applied(NonTransactionalWrite.send(exchange, database(), command(List.of(step), true), false), 1);
    }

    /** @param steps all of one kind */
    private BsonDocument command(List<Step> steps, boolean guarded) {
        Function<Step, BsonDocument> match = step -> new BsonDocument(
                "q",
                guarded
                        ? DocumentImages.exactly(Objects.requireNonNull(step.from()))
                        : DocumentImages.withId(step.id()));
        Step kind = steps.getFirst();
        if (kind.from() == null) {
            return command("insert", "documents", steps, step -> Objects.requireNonNull(step.to()));
        }
        if (kind.to() == null) {
            return command("delete", "deletes", steps, step -> match.apply(step).append("limit", new BsonInt32(1)));
        }
        // A plain replacement would read a field that starts with $ as an operator.
        return command(
                "update",
                "updates",
                steps,
                step -> match.apply(step)
                        .append(
                                "u",
                                new BsonArray(List.of(new BsonDocument(
                                        "$replaceWith",
                                        new BsonDocument("$literal", Objects.requireNonNull(step.to())))))));
    }

    private BsonDocument command(String name, String list, List<Step> steps, Function<Step, BsonDocument> item) {
        return new BsonDocument(name, new BsonString(collection.name()))
                .append(list, new BsonArray(steps.stream().map(item).toList()));
    }

    /** False for a document that did not match, and for a duplicate key. */
    private static boolean applied(BsonDocument reply, int expected) {
        if (reply.get("writeErrors") instanceof BsonArray errors && !errors.isEmpty()) {
            MongoCommandException error =
                    new MongoCommandException(errors.getFirst().asDocument(), new ServerAddress());
            if (error.getErrorCode() != MongoErrors.DUPLICATE_KEY) {
                throw error;
            }
            return false;
        }
        return reply.getNumber("n").intValue() == expected;
    }

    private List<Step> confirmed() {
        List<Step> steps = steps();
        describe(steps).confirm();
        return steps;
    }

    /** The last change comes first. It refuses unless every document is as the write left it. */
    private List<Step> steps() {
        Map<String, RawBsonDocument> current = DocumentImages.read(exchange, collection, images.ids())
                .orElseThrow(() -> new ChangedSince("The documents have grown since the write.", List.of()));
        List<Step> steps = new ArrayList<>();
        List<BsonValue> changed = new ArrayList<>();
        for (DocumentImage image : images.changes().reversed()) {
            RawBsonDocument now = current.get(DocumentImages.keyOf(image.id()));
            steps.add(new Step(image.id(), now, image.before()));
            if (!DocumentImages.digest(now).equals(image.after())) {
                changed.add(image.id());
            }
        }
        if (!images.complete() || steps.isEmpty()) {
            throw Code.OUTCOME_UNKNOWN.refusal("Nothing was restored: the write was interrupted before its result was"
                    + " kept, so what it did cannot be told from later work. Read the documents.");
        }
        if (!changed.isEmpty()) {
            throw changedSince(changed);
        }
        return steps;
    }

    private Preview describe(List<Step> steps) {
        Preview preview = request.startPreview();
        imagesOf(steps).effects().forEach(preview::add);
        steps.forEach(step -> preview.bind(collection, Value.of(DocumentImages.keyOf(step.id()))));
        return preview;
    }

    private void keep(List<Step> steps) {
        DocumentImages own = imagesOf(steps);
        request.keep(own.encode(), own.effects(), Set.of());
    }

    private DocumentImages imagesOf(List<Step> steps) {
        return new DocumentImages(
                collection,
                true,
                steps.stream()
                        .map(step -> new DocumentImage(step.id(), step.from(), DocumentImages.digest(step.to())))
                        .toList());
    }

    /** An insert would quietly make it again, without its indexes. */
    private void requireCollection() {
        if (new CollectionInfo(exchange).isMissing(collection)) {
            throw new ChangedSince("The collection has been dropped or renamed since the write.", List.of());
        }
    }

    private static ChangedSince takenSince() {
        return new ChangedSince(
                "Another document now holds a value that a unique index lets only one have.", List.of());
    }

    private ChangedSince changedSince(List<BsonValue> ids) {
        return new ChangedSince(
                (ids.size() == 1 ? "1 document has" : ids.size() + " documents have") + " changed since the write.",
                ids.stream()
                        .sorted(Comparator.comparing(DocumentImages::keyOf))
                        .limit(ChangedSince.MOST_KEYS)
                        .map(id -> new Preview.Sample(collection, shown(new BsonDocument("_id", id)), null))
                        .toList());
    }

    private @Nullable Value shown(@Nullable BsonDocument document) {
        return document == null ? null : fromBson.document(document);
    }

    private String database() {
        return Objects.requireNonNull(collection.schema());
    }
}
