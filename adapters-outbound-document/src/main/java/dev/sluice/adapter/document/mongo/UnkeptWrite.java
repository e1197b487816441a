package dev.sluice.adapter.document.mongo;

import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Sink;
import java.util.OptionalLong;
import org.bson.BsonDocument;

/** A write of a kind that has no undo, which it says. */
record UnkeptWrite(Approved request, String why, MongoWrite write) implements MongoWrite {
    @Override
    public Preview preview() {
        Preview preview = write.preview();
        if (request.previewsUndo()) {
            preview.cannotUndo(null, why);
        }
        return preview;
    }

    @Override
    public OptionalLong apply(Sink sink) {
        if (request.keepsImages()) {
            request.cannotKeep(null, why);
        }
        return write.apply(sink);
    }

    @Override
    public BsonDocument commandToPlan() {
        return write.commandToPlan();
    }
}
