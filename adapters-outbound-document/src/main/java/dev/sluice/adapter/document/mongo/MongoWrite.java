package dev.sluice.adapter.document.mongo;

import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.document.mongo.MaskedQuery;
import dev.sluice.domain.failure.Code;
import java.util.OptionalLong;
import org.bson.BsonDocument;

/** One write, which can be previewed, planned or applied. */
interface MongoWrite {
    static MongoWrite of(MongoCall call, MaskedQuery masked) {
        return switch (masked.query().op()) {
            case INSERT, UPDATE, DELETE -> new DocumentChange(call, masked);
            case AGGREGATE ->
                new UnkeptWrite(
                        call.request, "What $out and $merge overwrite is not kept.", new PipelineOutput(call, masked));
            case CREATE_INDEX -> definition(call, new IndexCreation(call, masked));
            case DROP_INDEX ->
                definition(call, new IndexDrop(call, masked.query().text("name")));
            case CREATE_COLLECTION -> definition(call, new CollectionCreation(call));
            case DROP_COLLECTION -> definition(call, new CollectionDrop(call));
            case KILL_OP -> throw new IllegalStateException("kill_op is on no collection");
            case FIND, COUNT, DISTINCT -> throw Code.WRONG_TOOL.refusal("This changes nothing. Use a query tool.");
        };
    }

    private static MongoWrite definition(MongoCall call, MongoWrite write) {
        return new UnkeptWrite(call.request, "Collections and indexes that are made or dropped are not kept.", write);
    }

    /** MongoDB has no read-only mode, so this sends nothing but reads, outside any transaction. */
    Preview preview();

    /** Finds its documents again, holds them to the cap and to any approval, and only then writes. */
    OptionalLong apply(Sink sink);

    /** The command for {@code explain} to plan. */
    default BsonDocument commandToPlan() {
        throw Code.BAD_ARGUMENT.refusal(
                "Of MongoDB's writes, only update, delete and aggregate have a plan. Use dry_run on a write tool.");
    }
}
