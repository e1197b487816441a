package dev.sluice.bootstrap.config;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the configuration comes from: the command line's options and the process's environment.
 *
 * @param readOnly narrows every connection to {@code read}
 */
public record ConfigSource(
        @Nullable Path configFile, @Nullable Path envFile, Map<String, String> environment, boolean readOnly) {

    /** The home of an account that has none, by Debian's convention. The JVM's word for it is a relative "?". */
    private static final Path MISSING_HOME = Path.of("/nonexistent");

    public static boolean isInMissingHome(Path path) {
        return path.startsWith(MISSING_HOME);
    }

    /** The config file's absolute path, whether or not it exists. */
    public Path config() {
        String named = configFile == null ? environment.getOrDefault("SLUICE_CONFIG", "") : configFile.toString();
        return named.isEmpty() ? xdg("XDG_CONFIG_HOME", ".config").resolve("sluice/config.toml") : fromHere(named);
    }

    /** Whether a person chose the config file, so that its absence is a mistake. */
    public boolean namesConfig() {
        return configFile != null
                || !environment.getOrDefault("SLUICE_CONFIG", "").isEmpty();
    }

    /** The config file's folder, which relative paths start from. */
    public Path folder() {
        Path config = config();
        return Objects.requireNonNullElse(config.getParent(), config);
    }

    /** The {@code .env} file's absolute path, whether or not it exists. */
    public Path dotEnv() {
        return envFile == null ? folder().resolve(".env") : fromHere(envFile.toString());
    }

    /** Where Sluice keeps what it writes. */
    public Path stateFolder() {
        return xdg("XDG_STATE_HOME", ".local/state").resolve("sluice");
    }

    /** A home wins over XDG_STATE_HOME, which MCP clients do not pass on: the server and the terminal must agree. */
    public Path storeFolder() {
        return isInMissingHome(home()) ? stateFolder().resolve("store") : home().resolve(".local/state/sluice/store");
    }

    /** Outside the state folder where there is a home, so that a copy of that cannot be decrypted. */
    public Path keyFolder() {
        return isInMissingHome(home()) ? stateFolder().resolve("keys") : home().resolve(".local/share/sluice/keys");
    }

    public Path home() {
        String home = environment.getOrDefault("HOME", "");
        Path named = Path.of(home.isEmpty() ? System.getProperty("user.home") : home);
        // A relative one would scatter files wherever a client happens to start Sluice.
        return named.isAbsolute() ? named : MISSING_HOME;
    }

    /** Makes absolute a path that the config holds. */
    public String locate(String path) {
        return resolve(folder(), path).toString();
    }

    /** Makes absolute a path that a person typed. */
    public Path fromHere(String path) {
        return resolve(Path.of(""), path);
    }

    /** MCP clients start Sluice without a shell, so nothing else expands a tilde. */
    private Path resolve(Path base, String path) {
        boolean inHome = path.equals("~") || path.startsWith("~/");
        return (inHome ? Path.of(home() + path.substring(1)) : base.resolve(path)).toAbsolutePath();
    }

    /** The XDG specification says to ignore a relative path. */
    private Path xdg(String variable, String standard) {
        Path named = Path.of(environment.getOrDefault(variable, ""));
        return named.isAbsolute() ? named : home().resolve(standard).toAbsolutePath();
    }

    @Override
    public String toString() {
        return config().toString();
    }
}
