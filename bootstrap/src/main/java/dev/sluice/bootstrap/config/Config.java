package dev.sluice.bootstrap.config;

import dev.sluice.application.port.out.Password;
import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.rule.AccessRequest;
import dev.sluice.domain.rule.Rule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The whole configuration, checked and frozen.
 *
 * @param closed why a connection that the file has is not among {@code connections}, by its name
 */
public record Config(
        List<Entry> connections,
        @Nullable String defaultConnection,
        Audit audit,
        State state,
        Exports exports,
        ServerConfig server,
        List<NamedRule> rules,
        List<SavedQuery> queries,
        Map<String, String> closed) {
    private static final String MOVED = "its address in the config has changed, and no person has reloaded that yet.";
    private static final String REMOVED = "it was taken out of the config.";

    /**
     * Allows only what both allow. Whatever is no limit stays as it is here, so the newer config chooses no password,
     * program, folder or address, and deletes nothing.
     */
    Config and(Config newer) {
        List<Entry> open = new ArrayList<>();
        Map<String, String> shut = new LinkedHashMap<>(closed);
        for (Entry entry : connections) {
            String name = entry.spec().name();
            Optional<ConnectionSpec> next = specNamed(name, newer.connections);
            next.flatMap(entry.spec()::and)
                    .ifPresentOrElse(
                            both -> open.add(new Entry(both, entry.plugin(), entry.password(), entry.setAside())),
                            () -> shut.put(name, newer.closed.getOrDefault(name, next.isPresent() ? MOVED : REMOVED)));
        }
        List<SavedQuery> kept = queries.stream()
                .filter(query -> newer.queries.stream().anyMatch(query::asksAs))
                .flatMap(query ->
                        specNamed(query.connection().name(), open).filter(query::staysWithin).map(query::on).stream())
                .toList();
        return new Config(
                List.copyOf(open),
                defaultConnection,
                new Audit(audit.dir(), audit.keepDays(), audit.enabled() || newer.audit.enabled(), audit.inStore()),
                state,
                exports,
                server.and(newer.server),
                Stream.concat(newer.rules.stream(), rules.stream()).distinct().toList(),
                kept,
                shut);
    }

    /** Whether the other config would change nothing by taking over. */
    boolean hasAllOf(Config other) {
        return withoutClosures().equals(other.and(other).withoutClosures());
    }

    private Config withoutClosures() {
        return new Config(connections, defaultConnection, audit, state, exports, server, rules, queries, Map.of());
    }

    private static Optional<ConnectionSpec> specNamed(String name, List<Entry> entries) {
        return entries.stream()
                .map(Entry::spec)
                .filter(spec -> spec.name().equals(name))
                .findFirst();
    }
    /**
     * A connection and the source of its password, which the domain never sees.
     *
     * @param setAside a line about each URL option that has no effect
     */
    public record Entry(ConnectionSpec spec, EnginePlugin plugin, Password password, List<String> setAside) {
        /** Each reading of the config makes its own plug-ins, and the engine says which one this is. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Entry entry && spec.equals(entry.spec) && password.equals(entry.password);
        }

        @Override
        public int hashCode() {
            return spec.hashCode();
        }
    }

    /** A plug-in's rule. One that fails refuses the call, and the refusal says which rule it was. */
    public record NamedRule(String name, Map<String, Object> settings, Rule rule) implements Rule {
        /** A plug-in makes the same rule from the same settings. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof NamedRule named && name.equals(named.name) && settings.equals(named.settings);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }

        @Override
        public Optional<Refusal> objection(AccessRequest call) {
            return orRefuse(() -> rule.objection(call));
        }

        @Override
        public Set<TableName> factsWanted(AccessRequest call) {
            return orRefuse(() -> rule.factsWanted(call));
        }

        private <T> T orRefuse(Supplier<T> question) {
            try {
                return Objects.requireNonNull(question.get());
            } catch (Refusal objection) {
                throw objection;
            } catch (Exception | LinkageError | AssertionError fault) {
                // Its message may quote the call's values.
                throw Code.PERMISSION_DENIED.refusal("The rule " + name + " failed with "
                        + fault.getClass().getSimpleName() + ", so nothing was run. A person needs to mend it.");
            }
        }
    }

    /**
     * The audit trail. A {@code keepDays} of 0 keeps everything.
     *
     * @param inStore whether it is on the state store's server, and not in {@code dir}
     */
    public record Audit(Path dir, int keepDays, boolean enabled, boolean inStore) {}

    /** Where exports are written, and how long and how many megabytes of them are kept. */
    public record Exports(Path dir, int keepDays, int totalMegabytes) {}

    /**
     * Where the state store is.
     *
     * @param dir its folder, unless it is on a server
     * @param keys the folder of the undo journal's keys
     */
    public record State(Path dir, Path keys, @Nullable Entry server) {}
}
