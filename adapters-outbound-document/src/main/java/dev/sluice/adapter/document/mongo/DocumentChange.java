package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.ServerAddress;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.document.mongo.MaskedQuery;
import dev.sluice.domain.document.mongo.MongoQuery;
import dev.sluice.domain.document.mongo.Op;
import dev.sluice.domain.failure.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * An insert, update or delete. It first finds the documents that it will touch, and then touches no others, so the cap
 * and an approval hold without a transaction too.
 */
final class DocumentChange implements MongoWrite {
    /** IllegalOperation and OperationNotSupportedInTransaction, as for a capped or time series collection. */
    private static final Set<Integer> NOT_IN_A_TRANSACTION = Set.of(20, 263);

    private static final int INVALID_OPTIONS = 72;

    /** With FailedToParse, ConflictingUpdateOperators and EmptyFieldName, it comes before any document is touched. */
    private static final Set<Integer> MALFORMED = Set.of(9, 40, 56, INVALID_OPTIONS);

    private final MongoCall call;
    private final MongoExchange exchange;
    private final MongoQuery query;
    private final DocumentCommands commands;
    private final List<BsonValue> newIds = new ArrayList<>();

    DocumentChange(MongoCall call, MaskedQuery masked) {
        this.call = call;
        this.exchange = call.exchange;
        this.query = masked.query();
        this.commands = new DocumentCommands(call, masked);
    }

    @Override
    public Preview preview() {
        CollectionInfo info = new CollectionInfo(exchange);
        BsonDocument options = info.options(call.target);
        if (options.containsKey("viewOn")) {
            throw MongoErrors.writeToView(call.target);
        }
        Preview preview = call.request.startPreview();
        DocumentCommands.Prepared prepared = commands.prepare(preview);
        if (prepared.expected() == 0) {
            call.requireTarget();
            return preview;
        }
        commands.sample(prepared, preview);
        boolean capped = BsonBoolean.TRUE.equals(options.get("capped"));
        if (prepared.found() == null && capped) {
            preview.unknown(null, "The collection is capped, so new documents may push out its oldest.");
        }
        if (prepared.found() == null && info.isMissing(call.target)) {
            preview.note("The collection " + call.target.name() + " does not exist, and is created.");
        }
        boolean timeSeries = options.containsKey("timeseries");
        if (timeSeries && query.op() == Op.UPDATE) {
            preview.unknown(null, "In a time series, matches that arrive after the last check are changed too.");
        }
        if (prepared.expected() > 1 && (exchange.isStandalone() || capped || timeSeries)) {
            preview.irreversible(null, "There are no transactions here, so a failure halfway leaves a part done.");
        }
        if (call.request.previewsUndo()) {
            new DocumentJournal(call, commands, query.op())
                    .foresee(prepared, options)
                    .ifPresent(why -> preview.cannotUndo(null, why));
        }
        return preview;
    }

    @Override
    public OptionalLong apply(Sink sink) {
        DocumentJournal journal = call.request.keepsImages() ? new DocumentJournal(call, commands, query.op()) : null;
        OptionalLong atomically = exchange.isStandalone()
                ? OptionalLong.empty()
                : LockWait.retrying(exchange.progress, () -> inTransaction(journal));
        long affected = atomically.orElseGet(() -> withoutTransaction(journal));
        if (affected == 0) {
            call.requireTarget();
        }
        if (call.request.dryRun()) {
            sink.note(
                    atomically.isPresent()
                            ? "The write ran in a transaction, which was rolled back."
                            : NonTransactionalWrite.NOT_RUN);
        } else if (!newIds.isEmpty()) {
            sink.beginList("documents");
            var _ = newIds.stream().allMatch(id -> sink.add(call.fromBson.document(new BsonDocument("_id", id))));
        }
        return OptionalLong.of(affected);
    }

    @Override
    public BsonDocument commandToPlan() {
        return query.op() == Op.INSERT ? MongoWrite.super.commandToPlan() : commands.asWritten();
    }

    /**
     * Empty where the collection allows no transaction. One reads from a snapshot, and fails if a document that it writes
     * has changed since, so the documents that were confirmed are the ones that change. A busy document, such as a
     * counter, would fail every attempt, so it is empty then too if that is the only one: its change is atomic anyway.
     */
    private OptionalLong inTransaction(@Nullable DocumentJournal journal) {
        exchange.startTransaction();
        boolean needsTransaction = true;
        try {
            DocumentCommands.Prepared prepared = confirmed();
            needsTransaction = prepared.expected() > 1 || call.request.dryRun();
            LongSupplier write =
                    () -> affected(exchange.command(Objects.requireNonNull(call.target.schema()), prepared.command()));
            if (prepared.expected() == 0) {
                return OptionalLong.of(0);
            }
            long affected = journal == null ? write.getAsLong() : journal.inTransaction(prepared, write, newIds);
            call.request.checkAffected(affected);
            if (!call.request.dryRun() && affected > 0) {
                exchange.progress.beginLastingChange();
                exchange.session.commitTransaction();
            }
            return OptionalLong.of(affected);
        } catch (MongoCommandException error) {
            boolean goesWithout = NOT_IN_A_TRANSACTION.contains(error.getErrorCode())
                    || (error.getErrorCode() == LockWait.WRITE_CONFLICT && !needsTransaction);
            if (exchange.progress.mayHaveWritten() || !goesWithout) {
                throw error;
            }
            return OptionalLong.empty();
        } finally {
            exchange.abortAnyTransaction();
        }
    }

    private long withoutTransaction(@Nullable DocumentJournal journal) {
        DocumentCommands.Prepared prepared = confirmed();
        if (call.request.dryRun() || prepared.expected() == 0) {
            return prepared.expected();
        }
        long affected =
                journal == null ? send(prepared) : journal.withoutTransaction(prepared, () -> send(prepared), newIds);
        if (affected == 0 && call.request.isBound()) {
            exchange.progress.changedNothing();
            throw Preview.rowsChanged();
        }
        return affected;
    }

    /** An update of a time series may filter by the meta field alone, so the server rejects one that names ids. */
    private long send(DocumentCommands.Prepared prepared) {
        boolean atomic = prepared.expected() == 1;
        try {
            return affected(NonTransactionalWrite.send(call, prepared.command(), atomic), prepared);
        } catch (MongoCommandException error) {
            boolean updatesTimeSeries = error.getErrorCode() == INVALID_OPTIONS
                    && query.op() == Op.UPDATE
                    && new CollectionInfo(exchange).options(call.target).containsKey("timeseries");
            if (!updatesTimeSeries) {
                throw error;
            }
            return affected(NonTransactionalWrite.send(call, commands.asWritten(), atomic), prepared);
        }
    }

    private DocumentCommands.Prepared confirmed() {
        Preview again = call.request.startPreview();
        DocumentCommands.Prepared prepared = commands.prepare(again);
        again.confirm();
        newIds.clear();
        prepared.inserted().forEach(document -> newIds.add(TouchedDocuments.idOf(document)));
        return prepared;
    }

    /** Without a transaction, the documents before a failing one stay changed. Only an insert says how many. */
    private long affected(BsonDocument reply, DocumentCommands.Prepared prepared) {
        try {
            return affected(reply);
        } catch (MongoCommandException error) {
            long done = reply.getNumber("n").longValue();
            boolean uncounted =
                    query.op() != Op.INSERT && prepared.expected() > 1 && !MALFORMED.contains(error.getErrorCode());
            if (uncounted || !NonTransactionalWrite.wasRejected(error.getErrorCode())) {
                throw error;
            }
            if (done > 0) {
                throw Code.DATABASE_ERROR.refusal(
                        "The first " + done + " documents were inserted, and stay. The next was"
                                + " rejected, and the rest were not tried. "
                                + MongoErrors.wording(error.getErrorCode(), error.getErrorMessage()));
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
