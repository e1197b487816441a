package dev.sluice.bootstrap.setup;

import dev.sluice.adapter.common.secret.FixedPassword;
import dev.sluice.adapter.common.secret.Keyring;
import dev.sluice.adapter.common.secret.SecretPrograms;
import dev.sluice.application.port.out.Password;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.ConfigText;
import dev.sluice.bootstrap.config.Quote;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tries a draft, and saves it. Nothing is written before {@link #save}. */
public record Setup(ConfigSource source, Terminal terminal) {
    private static final String FIRST_LINES = """
            # Sluice's configuration. `sluice add` adds a database. After an edit, check it
            # with `sluice doctor`, and have running servers take it over with `sluice reload`.
            """;

    private static final Duration KEYRING_PATIENCE = Duration.ofMinutes(2);

    /** Loads the draft as start-up would, and throws its mistakes. */
    public Config load(ConfigDraft draft) {
        Map<String, String> environment = new HashMap<>(source.environment());
        String text = draft.toToml();
        Path envFile = Files.exists(source.dotEnv()) ? source.envFile() : null;
        Secret password = switch (draft.credential()) {
            case Credential.InDotEnv(Secret secret) -> secret;
            case Credential.InKeyring(Secret secret) -> secret;
            case Credential.None _, Credential.FromVariable _, Credential.FromCommand _ -> null;
        };
        if (password != null) {
            // The password is not stored yet, so the draft is checked with a stand-in.
            environment.put(draft.variable(), "");
        }
        Config config =
                ConfigLoader.loadDraft(text, new ConfigSource(source.configFile(), envFile, environment, false));
        if (password == null) {
            return config;
        }
        ConnectionSpec spec = config.connections().getFirst().spec();
        Password fixed = new FixedPassword(password, ConfigDraft.takesApiKey(spec.endpoint()));
        return new Config(
                List.of(new Config.Entry(spec, config.connections().getFirst().plugin(), fixed, List.of())),
                null,
                config.audit(),
                config.state(),
                config.exports(),
                config.server(),
                List.of(),
                List.of(),
                Map.of());
    }

    /** Returns whether the database answered, having said so. */
    public boolean connects(Config config) {
        try (Wiring wiring = new Wiring(config, source, new TextLog(TextLog.Level.WARN, terminal.err(), null))) {
            ConnectionSpec spec = config.connections().getFirst().spec();
            String version = terminal.whileShowing(
                            "Connecting", () -> wiring.inspection().examine(spec))
                    .version();
            terminal.out().println(terminal.styled(Terminal.Style.GREEN, "Connected: ") + Visible.line(version));
            return true;
        } catch (Refusal refusal) {
            terminal.err().println("Could not connect: " + Visible.line(refusal.getMessage()));
            return false;
        }
    }

    /**
     * Stores the password, and adds the connection to the config as that is now. If there is none, it makes one.
     *
     * @throws Refusal if the keyring does not take the password, and then nothing is written
     */
    public void save(ConfigDraft draft) throws IOException {
        ConfigFiles before = ConfigFiles.readToEdit(source);
        String dotEnv = draft.credential() instanceof Credential.InDotEnv(Secret password)
                ? ConfigText.appended(
                        before.dotEnvText(), draft.variable() + "=" + Quote.forDotEnv(password.reveal()) + "\n")
                : before.dotEnvText();
        String text = ConfigText.appended(before.hasConfig() ? before.text() : FIRST_LINES, "\n" + draft.toToml());
        ConfigEdit edit = new ConfigEdit(before, before.with(text, dotEnv)).checked();
        if (draft.credential() instanceof Credential.InKeyring(Secret password)) {
            storeInKeyring(draft.name(), password);
        }
        edit.write();
        if (edit.changesDotEnv()) {
            terminal.out()
                    .println("Stored the password in "
                            + Visible.line(source.dotEnv().toString()) + " (mode 600).");
        }
        terminal.out()
                .println((before.hasConfig() ? "Added " + draft.name() + " to " : "Wrote ")
                        + Visible.line(source.config().toString()) + ".");
        new ConfigReview(terminal).after(edit);
    }

    /** One that waits for a person to unlock it. */
    public static Keyring keyring(ConfigSource source) {
        return Keyring.of(new SecretPrograms(source.environment(), source.folder(), KEYRING_PATIENCE));
    }

    private void storeInKeyring(String name, Secret password) {
        Keyring keyring = keyring(source);
        if (keyring.find(name)
                .filter(other -> !other.reveal().equals(password.reveal()))
                .isPresent()) {
            throw Code.UNAVAILABLE.refusal(
                    "The keyring already has another password for a connection named " + name + ".");
        }
        if (!keyring.store(name, password)
                || keyring.find(name)
                        .filter(kept -> kept.reveal().equals(password.reveal()))
                        .isEmpty()) {
            throw Code.UNAVAILABLE.refusal("The keyring did not keep the password. It may be locked, or not running.");
        }
        terminal.out().println("Stored the password in the keyring.");
    }
}
