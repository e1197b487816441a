package dev.sluice.domain.connection;

import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One configured connection. A change to the config makes a new one.
 *
 * @param savedOnly whether it runs nothing but the queries that the config saves
 */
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
        WritePolicy writes,
        boolean savedOnly,
        Audience audience) {

    public enum OptIn {
        NOT_REQUIRED,
        GIVEN,
        MISSING
    }

    /**
     * Allows only what both allow. What is no limit, such as the description, stays as it is here.
     *
     * @return empty if they lead to different places, since no call can then satisfy both
     */
    public Optional<ConnectionSpec> and(ConnectionSpec newer) {
        if (!endpoint.equals(newer.endpoint)) {
            return Optional.empty();
        }
        Set<Permission> both = EnumSet.copyOf(access);
        both.retainAll(newer.access);
        return Optional.of(new ConnectionSpec(
                name,
                endpoint,
                stricter(env, newer.env),
                Collections.unmodifiableSet(both),
                description,
                schemaDescriptions,
                stricter(optIn, newer.optIn),
                tables.and(newer.tables, both),
                masking.and(newer.masking),
                limits.and(newer.limits),
                budget == null ? newer.budget : budget.and(newer.budget),
                writes.and(newer.writes),
                savedOnly || newer.savedOnly,
                audience.and(newer.audience)));
    }

    /** {@link Env} and {@link OptIn} both list their strictest constant last. */
    private static <E extends Enum<E>> E stricter(E one, E other) {
        return one.compareTo(other) < 0 ? other : one;
    }

    public Engine engine() {
        return endpoint.engine();
    }

    public boolean canBeComparedWith(ConnectionSpec other) {
        return engine().has(Capability.TABLES) && engine().equals(other.engine()) && !name.equals(other.name);
    }

    public boolean isProduction() {
        return env == Env.PROD;
    }

    /** Real data crosses a network in plain text only where the URL asks for that. */
    public Tls.Mode tlsModeFor(Endpoint.Host host) {
        boolean realData = env == Env.PROD || env == Env.STAGING;
        return realData && endpoint.tls().preferredByDefault() && !endpoint.isLocal(host)
                ? Tls.Mode.REQUIRE
                : endpoint.tls().mode();
    }

    /** What {@code table_access} leaves of {@code access} on a table, going by its name alone. */
    public Set<Permission> accessOn(TableName table) {
        Set<Permission> allowed = EnumSet.copyOf(access);
        allowed.removeIf(permission ->
                tables.access().forbidding(permission, table, List.of()).isPresent());
        return allowed;
    }

    /** Whether the table is open, and its entries in {@code table_access} leave all of these. */
    public boolean allowsOn(TableName table, Set<Permission> permissions) {
        return tables.permits(table) && accessOn(table).containsAll(permissions);
    }

    public boolean canWrite() {
        return Permission.anyWrites(access);
    }
}
