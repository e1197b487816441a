package dev.sluice.adapter.document.mongo;

import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.pipeline.Undoer;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.document.mongo.MongoGuard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import java.util.OptionalLong;
import java.util.function.Function;

/** Takes back inserts, updates and deletes. */
record MongoUndoer(CallRunner runner, Json json) implements Undoer {
    @Override
    public Operation sampling(TableName table) {
        return new MongoGuard(json).readingAllOf(table.name());
    }

    @Override
    public Preview preview(Approved request, byte[] images) {
        return onPrimary(request, images, DocumentRestoration::preview);
    }

    @Override
    public OptionalLong restore(Approved request, byte[] images, Sink sink) {
        return onPrimary(request, images, DocumentRestoration::restore);
    }

    private <T> T onPrimary(Approved request, byte[] images, Function<DocumentRestoration, T> use) {
        DocumentImages kept = DocumentImages.decode(images);
        return runner.run(request.deadline(), exchange -> {
            exchange.requirePrimary();
            return use.apply(new DocumentRestoration(exchange, request, kept, json));
        });
    }
}
