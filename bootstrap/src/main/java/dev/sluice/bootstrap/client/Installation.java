package dev.sluice.bootstrap.client;

import dev.sluice.bootstrap.config.ConfigSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How a client starts Sluice, and what its agent must be kept from.
 *
 * @param environment what Sluice needs of the person's environment, since clients pass on little of it
 * @param settings the files that hold rules and passwords
 * @param state the folders of the state store and its keys: whoever can write the first can approve
 * @param sshConfigs the files that each new tunnel reads: whoever can write one chooses where it leads
 */
public record Installation(
        String command,
        List<String> arguments,
        Map<String, String> environment,
        List<Path> settings,
        List<Path> state,
        Path audit,
        List<Path> sshConfigs) {
    public static Installation of(String command, ConfigSource source, List<Path> state, Path audit) {
        List<String> arguments = new ArrayList<>(List.of("serve"));
        if (source.namesConfig() || Files.exists(source.config())) {
            arguments.addAll(List.of("--config", source.config().toString()));
        }
        if (source.envFile() != null) {
            arguments.addAll(List.of("--env-file", source.dotEnv().toString()));
        }
        // The first places the audit trail. The keyring's session bus is found through the second.
        Map<String, String> environment = new TreeMap<>(source.environment());
        environment.keySet().retainAll(Set.of("XDG_STATE_HOME", "XDG_RUNTIME_DIR"));
        // What a person has accepted with `sluice reload` is kept in the standard folder, wherever the store is.
        List<Path> guarded = Stream.concat(state.stream(), Stream.of(source.storeFolder()))
                .distinct()
                .toList();
        return new Installation(
                command, arguments, environment, List.of(source.config(), source.dotEnv()), guarded, audit, List.of());
    }

    public Installation withSshConfigs(List<Path> files) {
        return new Installation(command, arguments, environment, settings, state, audit, files);
    }

    /** The command's names as a shell would be given them. */
    List<String> commandNames() {
        return List.of("sluice", command);
    }

    /** The ends of the guarded paths, which are the same after {@code ~}, {@code $HOME} or a full path. */
    List<String> guardedTails() {
        return Stream.concat(settings.stream(), state.stream())
                .map(path -> path.subpath(Math.max(0, path.getNameCount() - 2), path.getNameCount())
                        .toString())
                .toList();
    }

    List<String> unreadableGlobs() {
        return Stream.concat(
                        settings.stream().map(Installation::glob),
                        state.stream().map(folder -> glob(folder) + "/**"))
                .toList();
    }

    List<String> unwritableGlobs() {
        return Stream.of(
                        unreadableGlobs().stream(),
                        Stream.of(glob(audit) + "/**"),
                        sshConfigs.stream().map(Installation::glob))
                .flatMap(globs -> globs)
                .toList();
    }

    private static String glob(Path path) {
        return path.toString().replaceAll("[\\[\\]*?\\\\]", "\\\\$0");
    }
}
