package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.WriteConcern;
import dev.sluice.application.port.out.Sink;
import java.util.Objects;
import java.util.Set;
import org.bson.BsonDocument;

/** Sends a write outside any transaction, where nothing can undo it. */
final class NonTransactionalWrite {
    /** Interrupted, MaxTimeMSExpired, ExceededTimeLimit, and failures between a router and its shards. */
    private static final Set<Integer> CUT_SHORT = Set.of(6, 7, 50, 89, 91, 189, 262, 9001, 11600, 11601, 11602);

    private static final int INTERRUPTED = 11601;

    static final String NOT_RUN = "It could not be rolled back, so it was not run. The server may still reject it.";

    private NonTransactionalWrite() {}

    /** Changes a definition, unless this is a dry run. */
    static void define(MongoCall call, BsonDocument command, Sink sink) {
        if (call.request.dryRun()) {
            sink.note(NOT_RUN);
        } else {
            var _ = send(call, command, true);
        }
    }

    /** {@code atomic}: whether the server applies all of the command or none of it. */
    static BsonDocument send(MongoCall call, BsonDocument command, boolean atomic) {
        return send(call.exchange, Objects.requireNonNull(call.target.schema()), command, atomic);
    }

    static BsonDocument send(MongoExchange exchange, String database, BsonDocument command, boolean atomic) {
        WriteConcern concern = exchange.dialed.settings().getWriteConcern();
        if (!concern.isServerDefault()) {
            command.put("writeConcern", concern.asDocument());
        }
        exchange.progress.beginLastingChange();
        BsonDocument reply;
        LockWait lockWait = LockWait.watching(exchange);
        try (lockWait) {
            reply = exchange.command(database, command);
        } catch (MongoCommandException error) {
            if (lockWait.gaveUp() && error.getErrorCode() == INTERRUPTED) {
                throw atomic ? LockWait.refusal() : MongoErrors.outcomeUnknown(LockWait.CAUSE);
            }
            if (error.getErrorCode() == MongoErrors.UNAUTHORIZED || (atomic && wasRejected(error.getErrorCode()))) {
                exchange.progress.changedNothing();
            }
            throw error;
        }
        if (reply.containsKey("writeConcernError")) {
            throw MongoErrors.outcomeUnknown("The primary took the write, but the replicas did not confirm it.");
        }
        return reply;
    }

    /** Whether an error means that the server declined the work, and not that it was stopped in the middle. */
    static boolean wasRejected(int code) {
        return !CUT_SHORT.contains(code);
    }
}
