package dev.sluice.adapter.document.search;

import dev.sluice.application.pipeline.Store;
import dev.sluice.application.pipeline.StoreFactory;
import dev.sluice.application.port.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Json;
import java.util.List;

/** The adapter's entry point. */
public final class SearchStores implements StoreFactory {
    public SearchStores(Json json) {}

    @Override
    public List<String> mistakesIn(Endpoint endpoint) {
        return List.of();
    }

    @Override
    public Store open(ConnectionSpec connection, Password password) {
        throw Code.UNAVAILABLE.refusal("This engine has no store.");
    }
}
