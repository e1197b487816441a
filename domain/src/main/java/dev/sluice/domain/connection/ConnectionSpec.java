package dev.sluice.domain.connection;

import dev.sluice.domain.mask.Masking;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One configured connection, frozen at start-up. */
public record ConnectionSpec(
        String name,
        Endpoint endpoint,
        Env env,
        Set<Permission> access,
        @Nullable String description,
        Map<String, String> schemaDescriptions,
        OptIn optIn,
        TableRules tables,
        Masking masking,
        Limits limits,
        @Nullable Budget budget,
        WritePolicy writes) {

    public enum OptIn {
        NOT_REQUIRED,
        GIVEN,
        MISSING
    }

    public Engine engine() {
        return endpoint.engine();
    }

    public boolean isProduction() {
        return env == Env.PROD;
    }

    public boolean canWrite() {
        return Permission.anyWrites(access);
    }
}
