package dev.sluice.bootstrap.config;

import java.nio.file.Files;
import java.nio.file.LinkOption;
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
        this(source, config, source.envFile() != null || hasDotEnv(source) ? new SettingsFile(source.dotEnv()) : null);
    }

    private ConfigFiles(ConfigSource source, @Nullable SettingsFile config, @Nullable SettingsFile dotEnv) {
        this.source = source;
        this.config = config;
        this.dotEnv = dotEnv;
    }

    /** A folder named .env is a Python environment. */
    private static boolean hasDotEnv(ConfigSource source) {
        return Files.exists(source.dotEnv()) && !Files.isDirectory(source.dotEnv());
    }

    /** Throws a {@link ConfigException} if the config file is not there, or either cannot be read. */
    public static ConfigFiles read(ConfigSource source) {
        return new ConfigFiles(source, new SettingsFile(source.config()));
    }

    /** The same, but only a config file that a person has named has to be there. */
    public static ConfigFiles readIfThere(ConfigSource source) {
        return source.namesConfig() || !Files.notExists(source.config()) ? read(source) : new ConfigFiles(source, null);
    }

    /** The files as they are now. A {@code .env} that is a pipe can be read only once, and stays as it was. */
    ConfigFiles readAgain() {
        return hasDotEnv(source) && !Files.isRegularFile(source.dotEnv())
                ? new ConfigFiles(source, new SettingsFile(source.config()), dotEnv)
                : read(source);
    }

    /** For a command that makes either file if it is not there. */
    public static ConfigFiles readToEdit(ConfigSource source) {
        return new ConfigFiles(
                source,
                Files.notExists(source.config(), LinkOption.NOFOLLOW_LINKS) ? null : new SettingsFile(source.config()),
                hasDotEnv(source) ? new SettingsFile(source.dotEnv()) : null);
    }

    /** The files as they would be with these texts. A {@code .env} that changes becomes private. */
    public ConfigFiles with(String configText, String dotEnvText) {
        return new ConfigFiles(
                source,
                config == null ? new SettingsFile(source.config(), configText) : config.with(configText),
                dotEnvText.equals(dotEnvText()) ? dotEnv : new SettingsFile(source.dotEnv(), dotEnvText));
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

    public String dotEnvText() {
        return dotEnv == null ? "" : dotEnv.text();
    }

    /** The text of both. */
    public List<String> texts() {
        return List.of(text(), dotEnvText());
    }

    public boolean hasConfig() {
        return config != null;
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
