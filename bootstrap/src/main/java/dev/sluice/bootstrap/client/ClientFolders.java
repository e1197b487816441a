package dev.sluice.bootstrap.client;

import dev.sluice.bootstrap.config.ConfigSource;
import java.nio.file.Path;

/** Where clients keep their settings for this person. */
public record ClientFolders(ConfigSource source) {
    Path home() {
        return source.home();
    }

    /** The folder that the client's variable names, or else this one in the home. */
    Path named(String variable, String standard) {
        String named = source.environment().getOrDefault(variable, "");
        return named.isEmpty() ? home().resolve(standard) : source.fromHere(named);
    }

    /** Where desktop applications keep theirs. */
    Path applications() {
        return System.getProperty("os.name", "").startsWith("Mac")
                ? home().resolve("Library/Application Support")
                : named("XDG_CONFIG_HOME", ".config");
    }
}
