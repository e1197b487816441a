package dev.sluice.bootstrap.setup;

import dev.sluice.bootstrap.config.PasswordReader;
import dev.sluice.bootstrap.config.Quote;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.SshHost;
import dev.sluice.domain.mask.PersonalNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A new connection. Its text holds no password. */
public record ConfigDraft(
        String name,
        ConnectionUrl url,
        Env env,
        Set<Permission> access,
        boolean pseudonymizes,
        @Nullable String description,
        Credential credential) {

    /** Where an engine takes both, the secret is a password if the URL names a user, and else an API key. */
    public static boolean takesApiKey(Endpoint endpoint) {
        return endpoint.engine().has(Capability.API_KEYS) && endpoint.user() == null;
    }

    String variable() {
        return PasswordReader.variableFor(name);
    }

    String toToml() {
        List<String> lines = new ArrayList<>(List.of(
                "[connections." + (name.contains(".") ? Quote.forJson(name) : name) + "]",
                "url = " + literal(url.withoutPassword())));
        SshHost ssh = url.endpoint().ssh();
        if (ssh != null) {
            lines.add("ssh = " + literal(ssh.destination()));
            Optional.ofNullable(ssh.config()).ifPresent(file -> lines.add("ssh_config = " + literal(file)));
        }
        lines.addAll(credentialLines());
        lines.add("env = " + literal(env.label()));
        lines.add("access = " + list(Permission.labels(access)));
        if (description != null) {
            lines.add("description = " + literal(description));
        }
        String personal = "pseudonymize = " + list(List.of(PersonalNames.PRESET));
        if (pseudonymizes) {
            lines.add(personal);
        } else if (env == Env.PROD) {
            lines.add("# To show people's names, e-mail addresses, phones and the like as pseudonyms:");
            lines.add("# " + personal);
        }
        return String.join("\n", lines) + "\n";
    }

    private List<String> credentialLines() {
        boolean apiKey = takesApiKey(url.endpoint());
        String key = apiKey ? "api_key" : "password";
        UnaryOperator<String> marked = line -> apiKey ? "api_key = true\n" + line : line;
        return switch (credential) {
            case Credential.None _ -> List.of();
            case Credential.InDotEnv _ -> List.of(key + " = \"${" + variable() + "}\"");
            case Credential.FromVariable(String variable) ->
                List.of(key + " = " + Quote.forJson("${" + variable + "}"));
            case Credential.InKeyring _ -> List.of(marked.apply("keyring = true"));
            case Credential.FromCommand(List<String> command) ->
                List.of(marked.apply("password_command = " + list(command)));
        };
    }

    private static String list(List<String> texts) {
        return texts.stream().map(ConfigDraft::literal).collect(Collectors.joining(", ", "[", "]"));
    }

    private static String literal(String text) {
        return Quote.forJson(text.replace("${", "$${"));
    }
}
