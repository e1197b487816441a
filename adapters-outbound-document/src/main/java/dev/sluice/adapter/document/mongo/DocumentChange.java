package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.MongoCommandException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.ServerAddress;
import com.mongodb.TransactionOptions;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCursor;
import com.mongodb.connection.ServerType;
import dev.sluice.domain.document.mongo.Op;
import dev.sluice.domain.document.mongo.Query;
import dev.sluice.domain.document.mongo.Screened;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;

/**
 * An insert, update or delete. It first finds the documents that it will touch, and then touches no others, so the cap
 * holds without a transaction too.
 */
final class DocumentChange {
    /** IllegalOperation and OperationNotSupportedInTransaction, as for a capped or time series collection. */
    private static final Set<Integer> NOT_IN_A_TRANSACTION = Set.of(20, 263);

    /** FailedToParse, ConflictingUpdateOperators and EmptyFieldName, which come before any document is touched. */
    private static final Set<Integer> MALFORMED = Set.of(9, 40, 56);

    /** The ids travel in the command, which may not pass 16 MB. */
    private static final int MOST_ID_BYTES = 10 << 20;

    private final Task task;
    private final Exchange exchange;
    private final Screened screened;
    private final Query query;
    private final List<BsonValue> newIds = new ArrayList<>();

    /** A command that is ready to send, and the documents that it should affect. */
    private record Prepared(BsonDocument command, long expected) {}

    DocumentChange(Task task, Screened screened) {
        this.task = task;
        this.exchange = task.exchange;
        this.screened = screened;
        this.query = screened.query();
    }

    long run() {
        long affected = inTransaction().orElseGet(this::withoutTransaction);
        if (affected == 0) {
            task.requireTarget();
        }
        if (!task.request.dryRun() && !newIds.isEmpty()) {
            task.sink.beginList("documents");
            var _ = newIds.stream().allMatch(id -> task.sink.add(task.fromBson.document(new BsonDocument("_id", id))));
        }
        return affected;
    }

    /** Empty where the deployment or the collection has no transactions. */
    private OptionalLong inTransaction() {
        if (exchange.servers().stream().anyMatch(server -> server.getType() == ServerType.STANDALONE)) {
            return OptionalLong.empty();
        }
        ClientSession session = exchange.session;
        session.startTransaction(TransactionOptions.builder()
                .readPreference(ReadPreference.primary())
                .readConcern(ReadConcern.LOCAL)
                .build());
        try {
            Prepared prepared = prepare();
            long affected = prepared.expected() == 0
                    ? 0
                    : affected(exchange.command(Objects.requireNonNull(task.target.schema()), prepared.command()));
            task.request.checkAffected(affected);
            if (task.request.dryRun()) {
                task.sink.note("The write ran in a transaction, which was rolled back.");
            } else if (affected > 0) {
                exchange.progress.beginLastingChange();
                session.commitTransaction();
            }
            return OptionalLong.of(affected);
        } catch (MongoCommandException error) {
            if (exchange.progress.mayHaveWritten() || !NOT_IN_A_TRANSACTION.contains(error.getErrorCode())) {
                throw error;
            }
            return OptionalLong.empty();
        } finally {
            exchange.abortAnyTransaction();
        }
    }

    private long withoutTransaction() {
        Prepared prepared = prepare();
        if (task.request.dryRun()) {
            task.sink.note("There are no transactions here, so the documents were only counted. A duplicate key, a"
                    + " validator or a field's type may still stop the write, after it has changed some of them.");
            return prepared.expected();
        }
        return prepared.expected() == 0
                ? 0
                : affected(Lasting.send(task, prepared.command(), prepared.expected() == 1), prepared);
    }

    private Prepared prepare() {
        newIds.clear();
        BsonString name = new BsonString(task.target.name());
        if (query.op() == Op.INSERT) {
            List<BsonDocument> documents = task.toBson.documents(query.list("documents"));
            task.request.checkAffected(documents.size());
            for (BsonDocument document : documents) {
                newIds.add(document.computeIfAbsent("_id", _ -> new BsonObjectId()));
            }
            return new Prepared(
                    new BsonDocument("insert", name).append("documents", new BsonArray(documents)), documents.size());
        }
        BsonDocument filter = task.toBson.document(query.object("filter"));
        BsonArray ids = matches(filter);
        BsonDocument found = new BsonDocument("_id", new BsonDocument("$in", ids));
        boolean inserts = ids.isEmpty() && query.flag("upsert");
        long expected = inserts ? 1 : ids.size();
        task.request.checkAffected(expected);
        BsonDocument change = new BsonDocument(
                "q", inserts ? filter : new BsonDocument("$and", new BsonArray(List.of(filter, found))));
        if (query.op() == Op.DELETE) {
            change.put("limit", new BsonInt32(ids.size() > 1 ? 0 : 1));
            return new Prepared(
                    new BsonDocument("delete", name).append("deletes", new BsonArray(List.of(change))), expected);
        }
        task.tryOut(task.target, List.of(new BsonDocument("$match", found)), screened.trial());
        change.append("u", task.toBson.value(Objects.requireNonNull(query.body().get("update"))))
                .append("multi", BsonBoolean.valueOf(ids.size() > 1))
                .append("upsert", BsonBoolean.valueOf(inserts));
        Value arrayFilters = query.body().get("arrayFilters");
        if (arrayFilters != null) {
            change.put("arrayFilters", task.toBson.value(arrayFilters));
        }
        return new Prepared(
                new BsonDocument("update", name).append("updates", new BsonArray(List.of(change))), expected);
    }

    private BsonArray matches(BsonDocument filter) {
        long most = query.flag("many") ? task.request.maxAffected() : 1;
        BsonArray ids = new BsonArray();
        long bytes = 0;
        try (MongoCursor<RawBsonDocument> cursor = exchange.collection(task.target)
                .find(exchange.session, filter, RawBsonDocument.class)
                .projection(new BsonDocument("_id", new BsonInt32(1)))
                .limit((int) Math.min(most, MOST_ID_BYTES) + 1)
                .batchSize(10_000)
                .maxTime(exchange.millisLeft(), MILLISECONDS)
                .cursor()) {
            while (bytes <= MOST_ID_BYTES && cursor.hasNext()) {
                RawBsonDocument match = cursor.next();
                bytes += match.getByteBuffer().remaining();
                ids.add(match.getOrDefault("_id", BsonNull.VALUE));
            }
        }
        if (ids.size() > most || bytes > MOST_ID_BYTES) {
            long all = Math.max(ids.size(), exchange.count(task.target, List.of(new BsonDocument("$match", filter))));
            if (!query.flag("many")) {
                throw Code.TOO_MANY_AFFECTED.refusal("filter matches " + all + " documents, and nothing was changed."
                        + " Narrow it to one, or pass \"many\": true to mean them all.");
            }
            task.request.checkAffected(all);
            throw Code.TOO_LARGE.refusal(
                    "filter matches " + all + " documents, too many for one write. Work in batches.");
        }
        return ids;
    }

    /** Without a transaction, the documents before a failing one stay changed. Only an insert says how many. */
    private long affected(BsonDocument reply, Prepared prepared) {
        try {
            return affected(reply);
        } catch (MongoCommandException error) {
            long done = reply.getNumber("n").longValue();
            boolean uncounted =
                    query.op() != Op.INSERT && prepared.expected() > 1 && !MALFORMED.contains(error.getErrorCode());
            if (uncounted || !Lasting.wasRejected(error.getErrorCode())) {
                throw error;
            }
            if (done > 0) {
                throw Code.DATABASE_ERROR.refusal(
                        "The first " + done + " documents were inserted, and stay. The next was"
                                + " rejected, and the rest were not tried. "
                                + Errors.wording(error.getErrorCode(), error.getErrorMessage()));
            }
            exchange.progress.changedNothing();
            throw error;
        }
    }

    /** Counts matches, not modifications: whether setting a masked field changed it would confirm a guess. */
    private long affected(BsonDocument reply) {
        if (reply.get("writeErrors") instanceof BsonArray errors && !errors.isEmpty()) {
            throw new MongoCommandException(errors.getFirst().asDocument(), new ServerAddress());
        }
        reply.getArray("upserted", new BsonArray())
                .forEach(upserted -> newIds.add(upserted.asDocument().get("_id")));
        return reply.getNumber("n").longValue();
    }
}
