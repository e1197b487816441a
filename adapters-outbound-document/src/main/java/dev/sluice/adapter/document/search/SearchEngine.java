package dev.sluice.adapter.document.search;

import static dev.sluice.domain.connection.Capability.API_KEYS;
import static dev.sluice.domain.connection.Capability.PLANS;
import static dev.sluice.domain.connection.Capability.SEARCH_TEXT;
import static dev.sluice.domain.connection.Capability.SSH;
import static dev.sluice.domain.connection.Capability.TABLES;

import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.out.Password;
import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.UrlSyntax;
import dev.sluice.domain.connection.UrlSyntax.Scheme;
import dev.sluice.domain.document.search.SearchGuard;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Elasticsearch and OpenSearch, which Sluice only reads. */
public final class SearchEngine implements EnginePlugin {
    private static final Engine ENGINE = new Engine(
            "elasticsearch",
            "Elasticsearch",
            80,
            new UrlSyntax(
                    "elasticsearch:// or opensearch:// (+https for TLS)",
                    Scheme.plain("elasticsearch"),
                    Scheme.plain("opensearch"),
                    Scheme.plain("elasticsearch+http"),
                    Scheme.plain("opensearch+http"),
                    Scheme.verified("elasticsearch+https"),
                    Scheme.verified("opensearch+https")),
            Set.of(TABLES, PLANS, SEARCH_TEXT, API_KEYS, SSH),
            Engine.Schemas.NONE,
            new Engine.Wording("index", null, "an Elasticsearch search body or query string", null));

    @Override
    public Engine engine() {
        return ENGINE;
    }

    @Override
    public Guard guard(Json json) {
        return new SearchGuard(json);
    }

    @Override
    public List<String> mistakesIn(Endpoint endpoint) {
        List<String> mistakes = new ArrayList<>();
        for (String option : endpoint.options().keySet()) {
            mistakes.add(
                    "Elasticsearch has no URL option " + option + ". It takes sslmode, sslrootcert, sslcert, sslkey"
                            + " and hostaddr; api_key is a key of the connection.");
        }
        if (endpoint.hosts().isEmpty()
                || endpoint.hosts().stream().anyMatch(host -> host.name().startsWith("/"))) {
            mistakes.add("Elasticsearch needs a host, and cannot use a Unix socket.");
        }
        if (endpoint.hostaddr() != null && endpoint.hosts().size() > 1) {
            mistakes.add("hostaddr stands for one host. Leave it out, or name one host.");
        }
        return mistakes;
    }

    @Override
    public Store open(ConnectionSpec connection, Password password, Json json) {
        return new SearchStore(connection, password, json);
    }
}
