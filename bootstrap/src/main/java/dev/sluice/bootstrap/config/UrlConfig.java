package dev.sluice.bootstrap.config;

import dev.sluice.adapter.common.secret.FixedPassword;
import dev.sluice.application.port.out.Password;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.mask.Masking;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The config where there is no file: one connection, from {@code SLUICE_URL} and the variables that go with it. */
record UrlConfig(ConfigSource source, Variables variables, Mistakes mistakes) {
    Config read() {
        Variables.Text text = variables.get("SLUICE_URL");
        if (text == null || text.value().isBlank()) {
            mistakes.throwIfAny();
            throw new ConfigException(List.of(source.config() + ": does not exist, and SLUICE_URL is not set. Run"
                    + " `sluice init` to write a config, or try the sample database with `sluice serve --demo`."));
        }
        EndpointReader endpoints = new EndpointReader(source, ConfigLoader.builtInEngines(), mistakes);
        ConnectionUrl url = endpoints.read(text.value(), variables.placeOf("SLUICE_URL"));
        String label = variables.word("SLUICE_ENV");
        if (!label.isEmpty() && ConfigWords.env(label).isEmpty()) {
            mistakes.add(
                    variables.placeOf("SLUICE_ENV"),
                    "env " + Section.shown(label) + " is not known. Use " + ConfigWords.ENVS + ".");
        }
        if (url == null) {
            throw mistakes.exception();
        }
        if (url.password() != null) {
            variables.holdsPassword(text);
        }
        Password password = Stream.of(PasswordReader.variableFor("default"), "SLUICE_PASSWORD")
                .map(name -> new PasswordReader(endpoints, variables).fixed(variables.get(name), false))
                .filter(found -> found.get() != null)
                .findFirst()
                .orElse(new FixedPassword(url.password(), false));
        Engine engine = url.endpoint().engine();
        // A loopback port may be a tunnel to production.
        Env env = ConfigWords.env(label).orElse(engine.has(Capability.FILE) ? Env.LOCAL : Env.PROD);
        ConnectionSpec spec = withDefaults("default", url.endpoint(), env, access(engine), tables(engine));
        Config.Audit audit = ConfigLoader.withAFolder(ConfigLoader.standardAudit(source), mistakes);
        Config.State state = StateReader.standard(source);
        StateReader.keepApart(state, spec, variables.placeOf("SLUICE_URL"), mistakes);
        mistakes.throwIfAny();
        return new Config(
                List.of(new Config.Entry(spec, endpoints.engines().pluginOf(spec.engine()), password, url.setAside())),
                null,
                audit,
                state,
                ExportsReader.standard(source),
                ServerConfig.STANDARD,
                List.of(),
                List.of(),
                Map.of());
    }

    /** As with {@code init --access}, {@code read} need not be listed. */
    private Set<Permission> access(Engine engine) {
        Mistakes.Place place = variables.placeOf("SLUICE_ACCESS");
        Set<Permission> access = EnumSet.of(Permission.READ);
        for (String word : entries("SLUICE_ACCESS", "[,\\s]+")) {
            ConfigWords.permission(word)
                    .ifPresentOrElse(
                            access::add,
                            () -> mistakes.add(
                                    place,
                                    Section.shown(word) + " is not a permission. Give a comma-separated list of "
                                            + ConfigWords.PERMISSIONS + "."));
        }
        if (!engine.has(Capability.WRITES) && Permission.anyWrites(access)) {
            mistakes.add(place, engine.title() + " connections are read-only. Set it to read.");
        }
        return source.readOnly() ? Set.of(Permission.READ) : Collections.unmodifiableSet(access);
    }

    private TableRules tables(Engine engine) {
        Mistakes.Place place = variables.placeOf("SLUICE_SCHEMAS");
        List<String> schemas = entries("SLUICE_SCHEMAS", ",");
        // An empty list opens every schema, so a lone comma must not come to one.
        if (!schemas.stream().allMatch(name -> Section.isName(name) && !name.matches(".*[\"'\\[\\];].*"))
                || (schemas.isEmpty() && !variables.word("SLUICE_SCHEMAS").isEmpty())) {
            mistakes.add(place, "give plain names with commas between them, as in sales,billing.");
        }
        ConnectionReader.mistakeInSchemas(schemas, engine).ifPresent(mistake -> mistakes.add(place, mistake));
        return new TableRules(schemas, List.of(), List.of(), engine.speaksSql());
    }

    private List<String> entries(String variable, String separator) {
        return Stream.of(variables.word(variable).split(separator, -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** A connection with nothing else set. */
    static ConnectionSpec withDefaults(
            String name, Endpoint endpoint, Env env, Set<Permission> access, TableRules tables) {
        return new ConnectionSpec(
                name,
                endpoint,
                env,
                access,
                null,
                Map.of(),
                ConnectionSpec.OptIn.NOT_REQUIRED,
                tables,
                Masking.BUILT_IN,
                Limits.DEFAULT,
                env == Env.PROD ? Budget.PRODUCTION : null,
                new WritePolicy(
                        env.defaultMaxAffectedRows(), WritePolicy.Approval.SLUICE, false, env.defaultUndoDays()),
                false,
                Audience.NOBODY);
    }
}
