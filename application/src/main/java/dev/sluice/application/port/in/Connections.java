package dev.sluice.application.port.in;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.identity.Identity;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which connection each tool leads to, for describing the tools and queueing their calls. */
public interface Connections {
    /** The connections that the tool can be used on, in the order of the configuration. */
    List<ConnectionSpec> reachedBy(Tool tool);

    /** The connection that the tool uses when the call names none. A write never falls back on a default. */
    Optional<ConnectionSpec> impliedFor(Tool tool);

    /** The connection that a call names or implies, whether or not the tool may reach it. */
    Optional<ConnectionSpec> find(Tool tool, @Nullable String name);

    /** Only those that are open to this person, with their saved queries. */
    Connections seenBy(Identity person);

    /** The queries that the config offers as tools, in its order. */
    List<SavedQuery> savedQueries();
}
