package dev.sluice.adapter.redis;

import static dev.sluice.domain.connection.Capability.SCRIPTS;
import static dev.sluice.domain.connection.Capability.SSH;
import static dev.sluice.domain.connection.Capability.WRITES;

import dev.sluice.adapter.redis.link.Servers;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.out.Password;
import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.UrlSyntax;
import dev.sluice.domain.connection.UrlSyntax.Scheme;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.redis.KeyNames;
import dev.sluice.domain.redis.RedisGuard;
import dev.sluice.domain.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Redis and Valkey. */
public final class RedisEngine implements EnginePlugin {
    private static final Engine ENGINE = new Engine(
            "redis",
            "Redis",
            60,
            new UrlSyntax(
                    "redis://, rediss://",
                    Scheme.plain("redis"),
                    Scheme.plain("valkey"),
                    Scheme.verified("rediss"),
                    Scheme.verified("valkeys")),
            Set.of(WRITES, SCRIPTS, SSH),
            Engine.Schemas.NUMBERED,
            new Engine.Wording(
                    "key",
                    "further Redis arguments",
                    "a Redis command (SCAN finds keys)",
                    "a Redis command, or DELMATCH pattern"));

    @Override
    public Engine engine() {
        return ENGINE;
    }

    @Override
    public Guard guard(Json json) {
        return new RedisGuard();
    }

    @Override
    public List<String> mistakesIn(Endpoint endpoint) {
        List<String> mistakes = new ArrayList<>();
        if (!endpoint.database().isEmpty() && !KeyNames.isDatabase(endpoint.database())) {
            mistakes.add("The path of a Redis URL is a database number, as in redis://host/0.");
        }
        for (String option : endpoint.options().keySet()) {
            if (!option.equals(Servers.SENTINEL_MASTER)) {
                mistakes.add("Redis has no URL option " + option + ". It takes " + Servers.SENTINEL_MASTER
                        + ", sslmode, sslrootcert, sslcert, sslkey and hostaddr; time limits go under limits, and the"
                        + " database number in the path.");
            }
        }
        if (endpoint.ssh() != null && endpoint.options().containsKey(Servers.SENTINEL_MASTER)) {
            mistakes.add(Servers.BEYOND_A_TUNNEL);
        }
        return mistakes;
    }

    @Override
    public Store open(ConnectionSpec connection, Password password, Json json) {
        return new RedisStore(connection, password);
    }
}
