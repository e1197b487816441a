package dev.sluice.adapter.document.mongo;

import static dev.sluice.domain.connection.Capability.PLANS;
import static dev.sluice.domain.connection.Capability.SSH;
import static dev.sluice.domain.connection.Capability.TABLES;
import static dev.sluice.domain.connection.Capability.WRITES;
import static dev.sluice.domain.connection.Capability.WRITES_TO_TARGET;

import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.out.Password;
import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.connection.UrlSyntax;
import dev.sluice.domain.connection.UrlSyntax.Scheme;
import dev.sluice.domain.document.mongo.MongoGuard;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.value.Json;
import java.util.List;
import java.util.Set;

/** MongoDB. */
public final class MongoEngine implements EnginePlugin {
    private static final Engine ENGINE = new Engine(
            "mongodb",
            "MongoDB",
            70,
            new UrlSyntax(
                    "mongodb://, mongodb+srv://",
                    Scheme.plain("mongodb"),
                    new Scheme("mongodb+srv", Tls.Mode.VERIFY_FULL, true)),
            Set.of(TABLES, PLANS, WRITES, WRITES_TO_TARGET, SSH),
            Engine.Schemas.NAMED,
            new Engine.Wording(
                    "collection",
                    null,
                    "MongoDB: db.c.find({n:{$gt:1}}).limit(5) or db.c.aggregate([{$count:'n'}])",
                    "MongoDB: db.c.insertOne({n:1}) or db.c.updateMany({n:1},{$set:{n:2}})"));

    @Override
    public Engine engine() {
        return ENGINE;
    }

    @Override
    public Guard guard(Json json) {
        return new MongoGuard(json);
    }

    @Override
    public List<String> mistakesIn(Endpoint endpoint) {
        return MongoUrlOptions.mistakesIn(endpoint);
    }

    @Override
    public Store open(ConnectionSpec connection, Password password, Json json) {
        return new MongoStore(connection, password, json);
    }
}
