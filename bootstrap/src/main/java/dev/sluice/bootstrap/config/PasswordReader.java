package dev.sluice.bootstrap.config;

import dev.sluice.adapter.common.secret.FetchedPassword;
import dev.sluice.adapter.common.secret.FixedPassword;
import dev.sluice.adapter.common.secret.Keyring;
import dev.sluice.adapter.common.secret.SecretPrograms;
import dev.sluice.application.port.out.Password;
import dev.sluice.application.spi.Engines;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.secret.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tomlj.TomlArray;

/** Finds a connection's one source of a password, and checks how that source is kept. It looks nothing up yet. */
public final class PasswordReader {
    private final ConfigSource source;
    private final Engines engines;
    private final Variables variables;

    PasswordReader(EndpointReader endpoints, Variables variables) {
        this.source = endpoints.source();
        this.engines = endpoints.engines();
        this.variables = variables;
    }

    /** The variable that overrides every other source. */
    public static String variableFor(String connection) {
        return "SLUICE_PASSWORD_" + connection.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    }

    /** The URL is null where it could not be read. */
    Password read(String name, Section section, @Nullable ConnectionUrl url, Env env, Limits limits) {
        boolean apiKey = section.has("api_key") && !Objects.equals(section.raw("api_key"), false);
        boolean keyring = section.flag("keyring", false);
        List<String> sources = new ArrayList<>();
        for (String key : List.of("password", "api_key", "password_command", "keyring")) {
            boolean given = switch (key) {
                case "api_key" -> apiKey && !(section.raw(key) instanceof Boolean);
                case "keyring" -> keyring;
                default -> section.has(key);
            };
            if (given) {
                sources.add(key);
            }
        }
        if (url != null && url.password() != null) {
            sources.add("url");
            checkUrl(name, section, url, env);
        }
        if (sources.size() > 1) {
            section.mistake(
                    sources.getFirst(), "the password is given by " + String.join(" and by ", sources) + ". Keep one.");
        }
        if (url != null) {
            checkEngine(section, url.endpoint().engine(), apiKey, sources);
        }
        for (String key : List.of("password", "api_key")) {
            if (section.raw(key) instanceof String written && !written.isEmpty() && isLiteral(written)) {
                checkLiteral(name, section, key, env);
            }
        }

        if (variables.has(variableFor(name))) {
            return fixed(variables.get(variableFor(name)), apiKey);
        }
        SecretPrograms programs =
                new SecretPrograms(source.environment(), source.folder(), Duration.ofMillis(limits.timeoutMs()));
        return switch (sources.isEmpty() ? "none" : sources.getFirst()) {
            case "password", "api_key" -> fixed(section.text(sources.getFirst()), apiKey);
            case "password_command" -> new FetchedPassword(new ByCommand(programs, command(section)), apiKey);
            case "keyring" -> new FetchedPassword(new ByKeyring(programs, name), apiKey);
            default -> {
                if (apiKey && sources.isEmpty()) {
                    section.mistake(
                            "api_key", "api_key = true needs password_command, keyring or " + variableFor(name) + ".");
                }
                yield new FixedPassword(url == null ? null : url.password(), apiKey);
            }
        };
    }

    /** An empty password is no password. */
    Password fixed(Variables.@Nullable Text text, boolean apiKey) {
        if (text == null || text.value().isEmpty()) {
            return FixedPassword.NONE;
        }
        variables.holdsPassword(text);
        return new FixedPassword(new Secret(text.value()), apiKey);
    }

    private List<String> command(Section section) {
        List<String> command = new ArrayList<>(section.strings("password_command"));
        if (section.raw("password_command") instanceof TomlArray written && written.isEmpty()) {
            section.mistake("password_command", "password_command is empty. List the program and its arguments.");
        } else if (!command.isEmpty() && command.getFirst().contains("/")) {
            command.set(0, source.locate(command.getFirst()));
        } else if (!command.isEmpty() && !command.getFirst().matches("\\S+")) {
            section.mistake(
                    "password_command",
                    "password_command runs without a shell. Give each word its own"
                            + " quotes, as in [\"pass\", \"show\", \"db\"].");
        }
        return List.copyOf(command);
    }

    private void checkUrl(String name, Section section, ConnectionUrl url, Env env) {
        Variables.Text text = section.text("url");
        if (url.hasPasswordFrom(Variables.withoutValues(String.valueOf(section.raw("url"))))) {
            checkLiteral(name, section, "url", env);
        } else if (text != null) {
            variables.holdsPassword(text);
        }
    }

    private void checkEngine(Section section, Engine engine, boolean apiKey, List<String> sources) {
        if (apiKey && !engine.has(Capability.API_KEYS)) {
            String takers = engines.having(Capability.API_KEYS).stream()
                    .map(Engine::title)
                    .collect(Collectors.joining(" and "));
            section.mistake("api_key", "api_key is for " + takers + ". Use password.");
        }
        if (engine.has(Capability.FILE) && (!sources.isEmpty() || section.has("user"))) {
            section.mistake(
                    sources.isEmpty() ? "user" : sources.getFirst(),
                    engine.title() + " has no users or passwords. Remove this key.");
        }
    }

    private static boolean isLiteral(String template) {
        return Variables.withoutValues(template).equals(template.replace("$${", "${"));
    }

    private static void checkLiteral(String name, Section section, String key, Env env) {
        if (env == Env.STAGING || env == Env.PROD) {
            section.mistake(
                    key,
                    "a literal password is refused on " + env.label() + ". Take it out of " + key + ", and use "
                            + variableFor(name) + ", a \"${VARIABLE}\", password_command or keyring = true.");
        } else {
            section.holdsPasswordAt(key);
        }
    }

    // Records, so that two readings of one config are equal.
    private record ByCommand(SecretPrograms programs, List<String> command) implements Supplier<Secret> {
        @Override
        public Secret get() {
            return programs.passwordFrom(command);
        }
    }

    private record ByKeyring(SecretPrograms programs, String connection) implements Supplier<Secret> {
        @Override
        public Secret get() {
            return Keyring.of(programs).require(connection);
        }
    }
}
