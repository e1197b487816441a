package dev.sluice.application.pipeline;

import dev.sluice.application.port.in.Connections;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.identity.Identity;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The configured connections, and the gates that decide which one a call may reach. */
public final class Databases implements Connections, AutoCloseable {
    private final Map<String, Database> byName = new LinkedHashMap<>();
    private final Map<String, String> closed = new LinkedHashMap<>();
    private final Map<Tool, Optional<ConnectionSpec>> implied = new ConcurrentHashMap<>();
    private final @Nullable String defaultName;
    private final List<SavedQuery> savedQueries;

    /** A read that relies on the default must not go to whichever connection is left. */
    private final boolean defaultIsClosed;

    public Databases(List<Database> databases, @Nullable String defaultName, List<SavedQuery> savedQueries) {
        this(databases, defaultName, savedQueries, Map.of());
    }

    /**
     * Takes note of the connections that cannot be used too.
     *
     * @param closed says why, by name
     */
    public Databases(
            List<Database> databases,
            @Nullable String defaultName,
            List<SavedQuery> savedQueries,
            Map<String, String> closed) {
        this(databases, defaultName, savedQueries, closed, defaultName != null && closed.containsKey(defaultName));
    }

    private Databases(
            List<Database> databases,
            @Nullable String defaultName,
            List<SavedQuery> savedQueries,
            Map<String, String> closed,
            boolean defaultIsClosed) {
        this.defaultIsClosed = defaultIsClosed;
        closed.forEach((name, why) -> this.closed.put(name, name + " is closed: " + why));
        databases.forEach(database -> byName.put(database.spec().name(), database));
        this.defaultName = defaultName;
        this.savedQueries = List.copyOf(savedQueries);
    }

    /** Every gate, list and hint works on this view, so none can tell of a connection that is closed to them. */
    @Override
    public Databases seenBy(Identity person) {
        if (person.isLocal()) {
            return this;
        }
        return new Databases(
                all().stream()
                        .filter(database -> database.spec().audience().admits(person))
                        .toList(),
                defaultName,
                savedQueries.stream()
                        .filter(query -> query.connection().audience().admits(person))
                        .toList(),
                Map.of(),
                defaultIsClosed);
    }

    @Override
    public List<SavedQuery> savedQueries() {
        return savedQueries;
    }

    @Override
    public List<ConnectionSpec> reachedBy(Tool tool) {
        return byName.values().stream()
                .map(Database::spec)
                .filter(tool::reaches)
                .toList();
    }

    @Override
    public Optional<ConnectionSpec> impliedFor(Tool tool) {
        return implied.computeIfAbsent(tool, this::onlyOrDefault);
    }

    private Optional<ConnectionSpec> onlyOrDefault(Tool tool) {
        List<ConnectionSpec> reached = reachedBy(tool);
        return reached.stream()
                .filter(_ -> tool.writes() || !defaultIsClosed)
                .filter(spec ->
                        reached.size() == 1 || (!tool.writes() && spec.name().equals(defaultName)))
                .findFirst();
    }

    @Override
    public Optional<ConnectionSpec> find(Tool tool, @Nullable String name) {
        if (tool == Tool.DB_LIST) {
            return Optional.empty();
        }
        return name == null
                ? impliedFor(tool)
                : Optional.ofNullable(byName.get(name)).map(Database::spec);
    }

    Collection<Database> all() {
        return byName.values();
    }

    /** A sentence on each connection that is closed. */
    Collection<String> closures() {
        return closed.values();
    }

    /** The connection of a call. That of a saved query may have waited while the config changed. */
    Database of(Request request) {
        Database database = named(request.tool(), request.connection());
        if (request.subject().saved() != null && savedQueries.stream().noneMatch(saved -> saved.makes(request))) {
            throw Code.PERMISSION_DENIED.refusal(
                    "The config no longer has this saved query as it was. tools/list gives the tools as they are now.");
        }
        return database;
    }

    Database named(Tool tool, @Nullable String name) {
        String why = closed.get(name == null && !tool.writes() ? defaultName : name);
        if (why != null) {
            throw Code.UNAVAILABLE.refusal(why);
        }
        if (byName.isEmpty() && !closed.isEmpty()) {
            throw Code.UNAVAILABLE.refusal(String.join(" ", closures()));
        }
        Database database =
                byName.get(find(tool, name).map(ConnectionSpec::name).orElse(null));
        if (database != null) {
            return database;
        }
        if (byName.isEmpty()) {
            throw Code.PERMISSION_DENIED.refusal(
                    "No connection is open to you. Only a person can change that, in the server's config.");
        }
        List<String> choices =
                reachedBy(tool).stream().map(ConnectionSpec::name).toList();
        if (choices.isEmpty()) {
            String advice = all().stream()
                    .map(other -> tool.counterpartFor(other.spec()))
                    .filter(counterpart -> !reachedBy(counterpart).isEmpty())
                    .findFirst()
                    .map(counterpart -> "Use " + counterpart.label() + ".")
                    .orElse(
                            all().stream().anyMatch(other -> other.spec().savedOnly())
                                    ? "Use the tools of the saved queries."
                                    : "Every connection allows only read.");
            throw Code.WRONG_TOOL.refusal(tool.label() + " reaches no connection here. " + advice);
        }
        throw Code.BAD_ARGUMENT.refusal((name == null ? "connection is required" : "There is no such connection") + ". "
                + tool.label() + " takes: " + String.join(", ", choices) + ".");
    }

    /** The connection that the request's {@code compare} names. */
    Database comparedWith(ConnectionSpec first, Request request) {
        if (request.survey().search() != null) {
            throw Code.BAD_ARGUMENT.refusal("compare takes no search. To narrow it, use target or schema.");
        }
        Database second = byName.get(request.survey().compare());
        if (second != null && first.canBeComparedWith(second.spec())) {
            return second;
        }
        List<String> choices = all().stream()
                .map(Database::spec)
                .filter(first::canBeComparedWith)
                .map(ConnectionSpec::name)
                .toList();
        String engine = first.engine().title();
        throw Code.BAD_ARGUMENT.refusal(
                first.engine().has(Capability.TABLES)
                        ? "compare takes another " + engine + " connection than " + first.name()
                                + (choices.isEmpty() ? ", and there is none." : ": " + String.join(", ", choices) + ".")
                        : engine + " has no schema to compare.");
    }

    /** Refuses a call that may not reach this connection, or this schema of it. */
    static void admit(Request request, ConnectionSpec connection) {
        // An undo has no query of its own.
        if (connection.savedOnly()
                && request.subject().saved() == null
                && request.writing().undo() == null) {
            throw Code.PERMISSION_DENIED.refusal(
                    connection.name()
                            + " runs only its saved queries, each of which is a tool of its own. Only a person can change that, in the connection's saved_only.");
        }
        Tool right = request.tool().counterpartFor(connection);
        if (right != request.tool()) {
            throw Code.WRONG_TOOL.refusal(connection.name() + " is a "
                    + connection.env().label() + " connection. Use " + right.label() + ".");
        }
        if (connection.optIn() == ConnectionSpec.OptIn.MISSING) {
            throw Code.OPT_IN_REQUIRED.refusal(
                    connection.name() + " is closed until a person starts the server with SLUICE_OPT_IN="
                            + connection.name() + ". Ask them, or use another connection.");
        }
        if (right.writes() && !connection.canWrite()) {
            throw Code.PERMISSION_DENIED.refusal(connection.name()
                    + " allows only read. Only a person can change that, in the connection's access.");
        }
        String schema = request.schema();
        if (schema != null && !connection.tables().permitsSchema(schema)) {
            throw connection.tables().schemaRefusal(schema);
        }
    }

    @Override
    public void close() {
        byName.values().forEach(Database::close);
    }
}
