package dev.sluice.bootstrap.config;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Visible;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads the {@code [queries.NAME]} tables, and has each judged by its connection's guard. */
final class QueriesReader {
    private static final List<String> KEYS =
            List.of("connection", "description", "query", "target", "schema", "params");

    /** The arguments that a saved query's tool has beside its parameters. */
    private static final Set<String> RESERVED = Set.of("cursor", "export", "dry_run");

    private final Json json = new JacksonJson();
    private final Section root;
    private final List<Config.Entry> connections;
    private final boolean readOnly;

    QueriesReader(Section root, List<Config.Entry> connections, boolean readOnly) {
        this.root = root;
        this.connections = connections;
        this.readOnly = readOnly;
    }

    List<SavedQuery> read() {
        Section all = root.section("queries");
        List<SavedQuery> queries = new ArrayList<>();
        for (String name : all.keys()) {
            // Clients add a prefix of their own, and models take 64 characters in all.
            if (!name.matches("[A-Za-z][\\w-]{0,44}")) {
                all.mistake(
                        name,
                        "a query's name is a letter, then up to 44 letters, digits, hyphens and underscores. Rename it.");
            } else if (name.startsWith("db_") || name.endsWith(SavedQuery.PRODUCTION_SUFFIX)) {
                all.mistake(
                        name,
                        "db_ starts the names of Sluice's own tools, and _prod is added on production. Rename " + name
                                + ".");
            }
            read(name, all.section(name).withOnly(KEYS)).ifPresent(queries::add);
        }
        return List.copyOf(queries);
    }

    private Optional<SavedQuery> read(String name, Section section) {
        for (String key : List.of("connection", "description", "query")) {
            if (!section.has(key)) {
                section.mistake(key, "query " + Section.shown(name) + " has no " + key + ". Add one.");
            }
        }
        Optional<Config.Entry> entry = connection(section);
        String description = Objects.requireNonNullElse(section.string("description"), "");
        String query = section.verbatim("query");
        List<Section> declared = section.sections("params");
        List<SavedQuery.Param> params = params(declared);
        if (entry.isEmpty() || query == null || params.size() < declared.size()) {
            return Optional.empty();
        }
        ConnectionSpec spec = entry.get().spec();
        SavedQuery draft = new SavedQuery(
                name,
                description,
                spec,
                Tool.DB_QUERY.counterpartFor(spec),
                query,
                section.string("target"),
                section.string("schema"),
                params);
        if (draft.schema() != null && !spec.tables().permitsSchema(draft.schema())) {
            section.mistake("schema", "this schema is not among the schemas of " + spec.name() + ". Use one of those.");
        }
        try {
            return permitted(SavedQueryTrial.of(draft, entry.get().plugin().guard(json), json), section);
        } catch (Refusal refusal) {
            section.mistake(
                    "query",
                    "query " + Section.shown(name) + " would be refused: " + Visible.line(refusal.getMessage()));
            return Optional.empty();
        }
    }

    /** Under {@code --read-only} a saved write is left out, since the config itself is sound. */
    private Optional<SavedQuery> permitted(SavedQueryTrial trial, Section section) {
        ConnectionSpec spec = trial.query().connection();
        Set<Permission> missing = EnumSet.noneOf(Permission.class);
        missing.addAll(trial.needs().permissions());
        missing.removeAll(spec.access());
        if (!missing.isEmpty() && !readOnly) {
            section.mistake(
                    "query",
                    "query " + Section.shown(trial.query().name()) + " needs "
                            + String.join(" and ", Permission.labels(missing)) + ". Add that to the access of "
                            + spec.name() + ", with saved_only = true to allow it for saved queries alone.");
        }
        return missing.isEmpty() ? Optional.of(trial.query()) : Optional.empty();
    }

    /** Empty too for a connection whose own mistake has been reported. */
    private Optional<Config.Entry> connection(Section section) {
        String name = section.string("connection");
        List<String> names = root.section("connections").keys();
        if (name != null && names.stream().noneMatch(name::equalsIgnoreCase)) {
            section.mistake(
                    "connection",
                    Section.shown(name) + " is not a connection. Use one of: " + String.join(", ", names) + ".");
        }
        return connections.stream()
                .filter(entry -> entry.spec().name().equalsIgnoreCase(name))
                .findFirst();
    }

    private static List<SavedQuery.Param> params(List<Section> declared) {
        List<SavedQuery.Param> params = new ArrayList<>();
        for (Section param : declared) {
            param.withOnly(List.of("name", "type", "description"));
            String name = Objects.requireNonNullElse(param.string("name"), "");
            Optional<SavedQuery.Type> type = Optional.ofNullable(param.string("type"))
                    .flatMap(word -> ConfigWords.constant(SavedQuery.Type.values(), word));
            if (!name.matches("[A-Za-z_]\\w{0,63}")) {
                param.mistake("name", "a parameter needs a name of letters, digits and underscores.");
            } else if (RESERVED.contains(name)
                    || params.stream().anyMatch(other -> other.name().equals(name))) {
                param.mistake("name", "the tool already has an argument " + name + ". Rename this one.");
            } else if (type.isEmpty()) {
                param.mistake("type", "parameter " + name + " needs a type: string, integer, number or boolean.");
            } else {
                params.add(new SavedQuery.Param(name, type.get(), param.string("description")));
            }
        }
        return List.copyOf(params);
    }
}
