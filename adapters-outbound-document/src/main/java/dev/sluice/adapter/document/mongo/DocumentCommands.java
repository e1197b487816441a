package dev.sluice.adapter.document.mongo;

import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.document.mongo.MaskedQuery;
import dev.sluice.domain.document.mongo.MongoQuery;
import dev.sluice.domain.document.mongo.Op;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonObjectId;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Finds the documents of an insert, update or delete, and builds a command that can touch no others. It only reads. */
final class DocumentCommands {
    /** The ids travel in the command, which may not pass 16 MB. */
    private static final int MOST_ID_BYTES = 10 << 20;

    private final MongoCall call;
    private final MaskedQuery masked;
    private final MongoQuery query;

    /**
     * A command that is ready to send.
     *
     * @param expected the documents that it should affect
     * @param inserted the documents of an insert
     * @param found a filter for the documents that it changes; null if it adds documents instead
     */
    record Prepared(
            BsonDocument command,
            long expected,
            List<BsonDocument> inserted,
            @Nullable BsonDocument found) {
        /** Those of the documents that it changes. */
        List<BsonValue> ids() {
            return found == null ? List.of() : found.getDocument("_id").getArray("$in");
        }

        boolean isUpsert() {
            return found == null && inserted.isEmpty();
        }
    }

    DocumentCommands(MongoCall call, MaskedQuery masked) {
        this.call = call;
        this.masked = masked;
        this.query = masked.query();
    }

    /** Gives the preview its effect and its keys. */
    Prepared prepare(Preview preview) {
        TouchedDocuments touched = new TouchedDocuments(call, call.target, preview);
        if (query.op() == Op.INSERT) {
            return insert(touched);
        }
        if (masked.picksByChance()) {
            preview.unknown(null, "The filter picks documents by chance, and will pick others.");
        }
        BsonArray ids = matches(touched, preview.worthReading());
        if (ids.isEmpty() && query.flag("upsert")) {
            return upsert(touched, preview);
        }
        touched.add(
                query.op() == Op.DELETE ? Effect.Change.DELETE : Effect.Change.UPDATE,
                masked.picksByChance() ? Effect.Count.atMost(ids.size()) : Effect.Count.exactly(ids.size()));
        ids.forEach(touched::bind);
        BsonDocument found = new BsonDocument("_id", new BsonDocument("$in", ids));
        call.tryOut(call.target, List.of(new BsonDocument("$match", found)), masked.trial());
        return new Prepared(command(filterAnd(found), query.flag("many"), false), ids.size(), List.of(), found);
    }

    void sample(Prepared prepared, Preview preview) {
        BsonDocument found = prepared.found();
        TouchedDocuments touched = new TouchedDocuments(call, call.target, preview);
        if (found != null && query.op() == Op.UPDATE) {
            touched.sampleUpdated(found, masked.updateAsStages());
        } else if (found != null) {
            touched.sample(found, Integer.MAX_VALUE);
        } else if (query.op() == Op.INSERT) {
            // As they were given: an _id that Sluice makes up will be another when the write runs.
            query.list("documents").stream()
                    .limit(preview.samplesWanted())
                    .map(document ->
                            call.fromBson.document(call.toBson.value(document).asDocument()))
                    .forEach(document -> preview.sample(new Preview.Sample(call.target, null, document)));
        }
    }

    /** The update or delete with the caller's own filter. */
    BsonDocument asWritten() {
        return command(filter(), query.flag("many"), query.flag("upsert"));
    }

    /** The update or delete for the one document that also meets a condition, in the form that gives the document back. */
    BsonDocument changeOne(BsonDocument condition) {
        return findAndModify(filterAnd(condition));
    }

    BsonDocument upsertOne() {
        return findAndModify(upsertFilter()).append("upsert", BsonBoolean.TRUE);
    }

    @Nullable
    RawBsonDocument findOne(BsonDocument condition) {
        return call.exchange
                .collection(call.target)
                .find(call.exchange.session, filterAnd(condition), RawBsonDocument.class)
                .maxTime(call.exchange.millisLeft(), TimeUnit.MILLISECONDS)
                .first();
    }

    private BsonDocument findAndModify(BsonDocument filter) {
        BsonDocument command = call.command("findAndModify").append("query", filter);
        return query.op() == Op.DELETE
                ? command.append("remove", BsonBoolean.TRUE)
                : withUpdate(command, "update").append("new", BsonBoolean.TRUE);
    }

    private Prepared insert(TouchedDocuments touched) {
        List<BsonDocument> documents = call.toBson.documents(query.list("documents"));
        touched.add(Effect.Change.INSERT, Effect.Count.exactly(documents.size()));
        documents.forEach(document -> document.putIfAbsent("_id", new BsonObjectId()));
        BsonDocument command = call.command("insert").append("documents", new BsonArray(documents));
        return new Prepared(command, documents.size(), documents, null);
    }

    /** A person who approved a new document has approved no change to one that appears at the last moment. */
    private Prepared upsert(TouchedDocuments touched, Preview preview) {

        touched.add(Effect.Change.INSERT, Effect.Count.exactly(1));
        touched.bind(noDocument());
        preview.unknown(null, "Nothing matches, so the server builds a new document from the filter and the update.");
        return new Prepared(command(upsertFilter(), false, true), 1, List.of(), null);
    }

    private BsonDocument upsertFilter() {
        return call.request.isBound() ? filterAnd(noDocument()) : filter();
    }

    private static BsonDocument noDocument() {
        return new BsonDocument("_id", new BsonDocument("$exists", BsonBoolean.FALSE));
    }

    private BsonArray matches(TouchedDocuments touched, long worthReading) {
        BsonArray ids = new BsonArray();
        AtomicLong bytes = new AtomicLong();
        touched.forEachId(filter(), query.flag("many") ? worthReading : 2, match -> {
            if (bytes.addAndGet(match.getByteBuffer().remaining()) > MOST_ID_BYTES) {
                throw Code.TOO_LARGE.refusal("filter matches more than " + ids.size()
                        + " documents, too many for one write. Work in batches.");
            }
            ids.add(TouchedDocuments.idOf(match));
        });
        if (ids.size() > 1 && !query.flag("many")) {
            throw call.request.isBound()
                    ? Preview.rowsChanged()
                    : Code.TOO_MANY_AFFECTED.refusal(
                            "filter matches more than one document, and nothing was changed."
                                    + " Narrow it to one, or pass \"many\": true to mean them all, as updateMany and deleteMany do.");
        }
        return ids;
    }

    private BsonDocument command(BsonDocument filter, boolean many, boolean upsert) {
        BsonDocument change = new BsonDocument("q", filter);
        if (query.op() == Op.DELETE) {
            change.put("limit", new BsonInt32(many ? 0 : 1));
            return call.command("delete").append("deletes", new BsonArray(List.of(change)));
        }
        withUpdate(change, "u")
                .append("multi", BsonBoolean.valueOf(many))
                .append("upsert", BsonBoolean.valueOf(upsert));
        return call.command("update").append("updates", new BsonArray(List.of(change)));
    }

    private BsonDocument withUpdate(BsonDocument change, String key) {
        change.append(key, call.toBson.value(Objects.requireNonNull(query.body().get("update"))));
        Value arrayFilters = query.body().get("arrayFilters");
        return arrayFilters == null ? change : change.append("arrayFilters", call.toBson.value(arrayFilters));
    }

    private BsonDocument filterAnd(BsonDocument condition) {
        return new BsonDocument("$and", new BsonArray(List.of(filter(), condition)));
    }

    private BsonDocument filter() {
        return call.toBson.document(query.object("filter"));
    }
}
