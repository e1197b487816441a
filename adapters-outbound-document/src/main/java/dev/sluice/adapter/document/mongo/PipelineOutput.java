package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import dev.sluice.domain.document.mongo.Screened;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Locale;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** A pipeline that ends in {@code $out} or {@code $merge}. No transaction can hold one, so it is counted first. */
final class PipelineOutput {
    private static final String OVER_CAP = "sluice: over the cap";

    private final Task task;
    private final Exchange exchange;
    private final TableName output;
    private final List<BsonDocument> stages;

    PipelineOutput(Task task, Screened screened) {
        this.task = task;
        this.exchange = task.exchange;
        this.output = task.qualified(screened.output().orElseThrow());
        this.stages = task.toBson.documents(screened.query().list("pipeline"));
    }

    long run() {
        List<BsonDocument> giving = stages.subList(0, stages.size() - 1);
        boolean replaces = stages.getLast().containsKey("$out");
        long written = exchange.count(task.target, giving);
        if (written == 0) {
            task.requireTarget();
        }
        long removed = replaces ? exchange.count(output, List.of()) : 0;
        task.request.checkAffected(written + removed);
        task.sink.note("The count was made beforehand: " + written + " documents to write"
                + (replaces ? ", and " + removed + " that $out replaces." : ", of which $merge may leave some out.")
                + " MongoDB cannot roll this back.");
        if (!task.request.dryRun()) {
            write(giving, replaces, task.request.maxAffected() - removed);
        }
        return written + removed;
    }

    /** {@code $out} swaps the collection in at the end, or not at all. */
    private void write(List<BsonDocument> giving, boolean atomic, long most) {
        BsonArray pipeline = new BsonArray(giving);
        pipeline.addAll(cap(most));
        pipeline.add(stages.getLast());
        BsonDocument command = new BsonDocument("aggregate", new BsonString(task.target.name()))
                .append("pipeline", pipeline)
                .append("cursor", new BsonDocument());
        try {
            var _ = Lasting.send(task, command, atomic);
        } catch (MongoCommandException error) {
            // $merge has stages of its own, which could fail with the same text after writing.
            if (atomic && error.getErrorMessage().contains(OVER_CAP)) {
                task.request.checkAffected(task.request.maxAffected() + 1);
            }
            throw error;
        }
    }

    /**
     * The second run can give more than the first. These stages hold every document back until all are counted, and fail
     * the pipeline before it writes if there are too many.
     */
    private static BsonArray cap(long most) {
        return BsonArray.parse(String.format(Locale.ROOT, """
            [{$limit: %2$d},
             {$setWindowFields: {output: {sluiceCount: {$count: {}}}}},
             {$match: {$expr: {$toInt: {$cond: [{$gt: ["$sluiceCount", %1$d]}, "%3$s", "1"]}}}},
             {$unset: "sluiceCount"}]""", most, Math.max(most, most + 1), OVER_CAP));
    }
}
