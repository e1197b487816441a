package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.document.mongo.MongoOperation;
import dev.sluice.domain.document.mongo.MongoQuery;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import java.util.Set;

/** Gives a read an order that is the same for every page, where that costs the server nothing more. */
final class PagedRead {
    /** InvalidOptions, as for a stage that reads statistics, and SnapshotUnavailable, as for a capped collection. */
    private static final Set<Integer> NO_SNAPSHOT = Set.of(72, 246);

    private final MongoCall call;
    private final Sink sink;
    private final Json json;

    PagedRead(MongoCall call, Sink sink, Json json) {
        this.call = call;
        this.sink = sink;
        this.json = json;
    }

    long run() {
        MongoOperation operation = call.operation;
        boolean whole = operation.readsWholeCollection();
        PageStart start = PageStart.of(call.request, whole, json);
        if (call.request.exports()) {
            return export(start);
        }
        if (start.byId()) {
            return read(operation.endingInId(), start);
        }
        boolean byId = whole && call.request.position() == null && hasIdIndex();
        if (byId || sortsTiesInMemory(operation.asSent())) {
            MongoRead reading = new MongoRead(call, sink, byId ? PageStart.FIRST_ID : start, json);
            try {
                return call.masked(operation.endingInId(), reading::run);
            } catch (Refusal refusal) {
                // Where _id is or holds a masked field, nothing may be sorted by it.
                if (refusal.code() != Code.MASKED_COLUMN || reading.hasBegun()) {
                    throw refusal;
                }
            }
        }
        return read(operation, start);
    }

    /** An export is one cursor, and so needs no order. */
    private long export(PageStart start) {
        if (call.exchange.hasSnapshots()) {
            MongoRead reading = new MongoRead(call, sink, start, json);
            call.exchange.streamFromSnapshot(true);
            try {
                return call.masked(reading::run);
            } catch (MongoCommandException error) {
                if (reading.hasBegun() || !NO_SNAPSHOT.contains(error.getErrorCode())) {
                    throw error;
                }
                call.exchange.streamFromSnapshot(false);
            }
        }
        sink.note("The server has no snapshot for this read, so writes made during the export may show in it.");
        return read(call.operation, start);
    }

    private long read(MongoOperation operation, PageStart start) {
        return call.masked(operation, new MongoRead(call, sink, start, json)::run);
    }

    /** A view or a time series has none, and may repeat an {@code _id}. */
    private boolean hasIdIndex() {
        return CollectionInfo.ifAuthorized(() -> new CollectionInfo(call.exchange).isPlain(call.target))
                .orElse(false);
    }

    /** Such a sort orders ties differently under each page's limit. One that follows an index does not. */
    private boolean sortsTiesInMemory(MongoQuery query) {
        Set<String> keys = query.keysThatMayTie();
        return !keys.isEmpty()
                && !call.operation.explain()
                && !MongoRead.sortsAlikeForEachPage(query)
                && CollectionInfo.ifAuthorized(() -> call.exchange.indexes(call.target))
                        .filter(indexes -> indexes.stream()
                                .noneMatch(index ->
                                        index.getDocument("key").keySet().containsAll(keys)))
                        .isPresent();
    }
}
