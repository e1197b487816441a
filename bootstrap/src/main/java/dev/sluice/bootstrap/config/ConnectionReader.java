package dev.sluice.bootstrap.config;

import dev.sluice.application.port.out.Password;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableAccess;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Glob;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one {@code [connections.NAME]} table. */
final class ConnectionReader {
    static final List<String> KEYS = List.of(
            "url",
            "env",
            "access",
            "description",
            "user",
            "password",
            "password_command",
            "keyring",
            "api_key",
            "ssh",
            "ssh_config",
            "require_opt_in",
            "schemas",
            "schema_descriptions",
            "allow_tables",
            "deny_tables",
            "trusted_views",
            "table_access",
            "mask",
            "unmask",
            "pseudonymize",
            "lookup",
            "limits",
            "budget",
            "max_affected_rows",
            "approval",
            "undo_days",
            "allow_scripts",
            "saved_only",
            "who",
            "approvers");

    private final EndpointReader endpoints;
    private final PasswordReader passwords;
    private final PeopleReader people;
    private final Variables variables;
    private final Limits sharedLimits;
    private final Masking sharedMasking;

    ConnectionReader(EndpointReader endpoints, Variables variables, Section root) {
        this.endpoints = endpoints;
        this.passwords = new PasswordReader(endpoints, variables);
        this.people = new PeopleReader(root);
        this.variables = variables;
        this.sharedLimits = LimitsReader.limits(root, Limits.DEFAULT);
        this.sharedMasking = MaskingReader.read(root, Masking.BUILT_IN);
    }

    /** Empty if the URL cannot be read. Everything else is checked all the same. */
    Optional<Config.Entry> read(String name, Section section) {
        section.withOnly(KEYS);
        require(name, section, "url", "url = \"postgres://app@localhost/shop\"");
        require(name, section, "env", "env = \"dev\" (" + ConfigWords.ENVS + ")");
        require(name, section, "access", "access = [\"read\"]");
        ConnectionUrl url = endpoints.read(section);
        Engine engine = url == null ? null : url.endpoint().engine();

        Env env = env(section);
        Set<Permission> listed = AccessReader.access(section, engine);
        TableAccess tableAccess = AccessReader.tableAccess(section, listed, engine != null && engine.speaksSql());
        boolean readOnly = endpoints.source().readOnly();
        Set<Permission> access = readOnly ? Set.of(Permission.READ) : listed;
        Limits limits = LimitsReader.limits(section, sharedLimits);
        Password password = passwords.read(name, section, url, env, limits);
        String description = section.string("description");
        Map<String, String> schemaDescriptions = schemaDescriptions(section);
        ConnectionSpec.OptIn optIn = optIn(name, section);
        TableRules tables = tables(section, engine, readOnly ? TableAccess.NONE : tableAccess);
        Masking masking = MaskingReader.read(section, sharedMasking);
        Budget budget = LimitsReader.budget(section, env);
        WritePolicy writes = writes(section, env, engine, tables);
        boolean savedOnly = section.flag("saved_only", false);
        Audience audience = people.audience(section);
        if (url == null) {
            return Optional.empty();
        }
        ConnectionSpec spec = new ConnectionSpec(
                name,
                url.endpoint(),
                env,
                access,
                description,
                schemaDescriptions,
                optIn,
                tables,
                masking,
                limits,
                budget,
                writes,
                savedOnly,
                audience);
        return Optional.of(
                new Config.Entry(spec, endpoints.engines().pluginOf(spec.engine()), password, url.setAside()));
    }

    private static void require(String name, Section section, String key, String example) {
        if (!section.has(key)) {
            section.mistake(
                    key,
                    "connection " + Section.shown(name) + " has no " + key + ". Add one, such as " + example + ".");
        }
    }

    /** With a mistake nothing starts, so the stand-in only has to raise no further complaint. */
    private static Env env(Section section) {
        String word = section.string("env");
        Optional<Env> env = Optional.ofNullable(word).flatMap(ConfigWords::env);
        if (word != null && env.isEmpty()) {
            section.mistake("env", "env " + Section.shown(word) + " is not known. Use " + ConfigWords.ENVS + ".");
        }
        return env.orElse(Env.LOCAL);
    }

    private ConnectionSpec.OptIn optIn(String name, Section section) {
        if (!section.flag("require_opt_in", false)) {
            return ConnectionSpec.OptIn.NOT_REQUIRED;
        }
        boolean given = Stream.of(variables.word("SLUICE_OPT_IN").split(",", -1))
                .map(String::strip)
                .anyMatch(word -> word.equalsIgnoreCase(name) || word.equalsIgnoreCase("all"));
        return given ? ConnectionSpec.OptIn.GIVEN : ConnectionSpec.OptIn.MISSING;
    }

    private static Map<String, String> schemaDescriptions(Section connection) {
        Section section = connection.section("schema_descriptions");
        Map<String, String> descriptions = new LinkedHashMap<>();
        for (String schema : section.keys()) {
            descriptions.put(schema, Objects.requireNonNullElse(section.string(schema), ""));
        }
        return Collections.unmodifiableMap(descriptions);
    }

    private static TableRules tables(Section section, @Nullable Engine engine, TableAccess access) {
        boolean numbered = engine != null && engine.schemas() == Engine.Schemas.NUMBERED;
        List<String> schemas = section.names("schemas", numbered);
        mistakeInSchemas(schemas, engine).ifPresent(mistake -> section.mistake("schemas", mistake));
        return new TableRules(
                schemas,
                Glob.all(section.names("allow_tables", false)),
                Glob.all(section.names("deny_tables", false)),
                Glob.all(section.names("trusted_views", false)),
                engine != null && engine.speaksSql(),
                access);
    }

    static Optional<String> mistakeInSchemas(List<String> schemas, @Nullable Engine engine) {
        if (engine != null
                && engine.schemas() == Engine.Schemas.NUMBERED
                && !schemas.stream().allMatch(number -> number.matches("0|[1-9][0-9]{0,8}"))) {
            return Optional.of("on " + engine.title() + ", schemas lists database numbers, as in schemas = [0, 2].");
        }
        if (engine != null && engine.schemas() == Engine.Schemas.NONE && !schemas.isEmpty()) {
            return Optional.of(engine.title() + " has no schemas. Limit its indices with allow_tables.");
        }
        return schemas.stream().anyMatch(schema -> schema.contains("*"))
                ? Optional.of("schemas takes exact names. Leave it out to allow every schema.")
                : Optional.empty();
    }

    private static WritePolicy writes(Section section, Env env, @Nullable Engine engine, TableRules tables) {
        String word = Objects.requireNonNullElse(section.string("approval"), "sluice");
        Optional<WritePolicy.Approval> approval = ConfigWords.constant(WritePolicy.Approval.values(), word);
        if (approval.isEmpty()) {
            section.mistake("approval", "approval " + Section.shown(word) + " is not known. Use sluice or client.");
        }
        boolean scripts = section.flag("allow_scripts", false);
        if (scripts && engine != null && !engine.has(Capability.SCRIPTS)) {
            section.mistake("allow_scripts", "scripts never run on " + engine.label() + ". Remove allow_scripts.");
        } else if (scripts && (tables.restrictsAnything() || section.has("table_access"))) {
            section.mistake(
                    "allow_scripts",
                    "allow_scripts cannot stand beside schemas, allow_tables, deny_tables or table_access,"
                            + " because a script could get past them. Remove it, or them.");
        }
        return new WritePolicy(
                section.number("max_affected_rows", 1, Integer.MAX_VALUE, (int) env.defaultMaxAffectedRows()),
                approval.orElse(WritePolicy.Approval.SLUICE),
                scripts,
                section.number("undo_days", 0, 3650, env.defaultUndoDays()));
    }
}
