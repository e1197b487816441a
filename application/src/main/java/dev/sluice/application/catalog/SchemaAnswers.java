package dev.sluice.application.catalog;

import dev.sluice.application.port.Sink;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Request;

@SuppressWarnings("DoNotCallSuggester")
public final class SchemaAnswers {
    private SchemaAnswers() {}

    public static void answer(ConnectionSpec connection, Request request, long offset, Catalog catalog, Sink sink) {
        throw Code.UNAVAILABLE.refusal("This engine has no catalog.");
    }
}
