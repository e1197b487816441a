package dev.sluice.bootstrap.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The config file and the {@code .env} file as they were at one moment. What is shown, checked and accepted is then the
 * same text, whatever happens on disk meanwhile.
 */
public final class ConfigFiles {
    private final ConfigSource source;
    private final @Nullable SettingsFile dotEnv;
    private final @Nullable SettingsFile config;

    private ConfigFiles(ConfigSource source, @Nullable SettingsFile config) {
        // A folder named .env is a Python environment.
        boolean present =
                source.envFile() != null || (Files.exists(source.dotEnv()) && !Files.isDirectory(source.dotEnv()));
        this.source = source;
        this.dotEnv = present ? new SettingsFile(source.dotEnv()) : null;
        this.config = config;
    }

    /** Throws a {@link ConfigException} if the config file is not there, or either cannot be read. */
    public static ConfigFiles read(ConfigSource source) {
        return new ConfigFiles(source, new SettingsFile(source.config()));
    }

    /** The same, but only a config file that a person has named has to be there. */
    static ConfigFiles readIfThere(ConfigSource source) {
        return source.namesConfig() || !Files.notExists(source.config()) ? read(source) : new ConfigFiles(source, null);
    }

    static ConfigFiles withDraft(String text, ConfigSource source) {
        return new ConfigFiles(source, new SettingsFile(Path.of("new config"), text));
    }

    public ConfigSource source() {
        return source;
    }

    /** The config file's text. */
    public String text() {
        return config == null ? "" : config.text();
    }

    /** The text of both. */
    List<String> texts() {
        return List.of(text(), dotEnv == null ? "" : dotEnv.text());
    }

    @Nullable
    SettingsFile config() {
        return config;
    }

    @Nullable
    SettingsFile dotEnv() {
        return dotEnv;
    }
}
