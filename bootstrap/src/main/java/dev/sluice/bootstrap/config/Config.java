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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The whole configuration, checked and frozen. */
public record Config(
        List<Entry> connections,
        @Nullable String defaultConnection,
        Audit audit,
        State state,
        Exports exports,
        ServerConfig server,
        List<NamedRule> rules,
        List<SavedQuery> queries) {
    /**
     * A connection and the source of its password, which the domain never sees.
     *
     * @param setAside a line about each URL option that has no effect
     */
    public record Entry(ConnectionSpec spec, EnginePlugin plugin, Password password, List<String> setAside) {}

    /** A plug-in's rule. One that fails refuses the call, and the refusal says which rule it was. */
    public record NamedRule(String name, Rule rule) implements Rule {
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

    /** A {@code keepDays} of 0 keeps everything. */
    public record Audit(Path dir, int keepDays, boolean enabled) {}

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
