package dev.sluice.bootstrap.wiring;

import dev.sluice.adapter.document.mongo.MongoStores;
import dev.sluice.adapter.document.search.SearchStores;
import dev.sluice.adapter.mcp.JacksonJson;
import dev.sluice.adapter.redis.RedisStores;
import dev.sluice.adapter.sql.SqlStores;
import dev.sluice.application.pipeline.StoreFactory;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.document.mongo.MongoGuard;
import dev.sluice.domain.document.search.SearchGuard;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.redis.RedisGuard;
import dev.sluice.domain.sql.SqlGuard;
import dev.sluice.domain.value.Json;

/** Each engine's guard and store. An engine that is not configured is never loaded. */
public final class Engines {
    public static final Json JSON = new JacksonJson();

    private Engines() {}

    public static Guard guard(Engine engine) {
        return switch (engine) {
            case POSTGRESQL, MYSQL, MARIADB, DB2, SQLITE -> new SqlGuard(engine);
            case REDIS -> new RedisGuard();
            case MONGODB -> new MongoGuard(JSON);
            case ELASTICSEARCH -> new SearchGuard(JSON);
        };
    }

    public static StoreFactory stores(Engine engine) {
        return switch (engine) {
            case POSTGRESQL, MYSQL, MARIADB, DB2, SQLITE -> new SqlStores(JSON);
            case REDIS -> new RedisStores();
            case MONGODB -> new MongoStores(JSON);
            case ELASTICSEARCH -> new SearchStores(JSON);
        };
    }
}
