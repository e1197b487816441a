package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.client.AgentRules;
import dev.sluice.bootstrap.client.Client;
import dev.sluice.bootstrap.client.ClientFolders;
import dev.sluice.bootstrap.client.ClientStep;
import dev.sluice.bootstrap.client.Installation;
import dev.sluice.bootstrap.client.InstalledFiles;
import dev.sluice.bootstrap.client.merge.FileEdit;
import dev.sluice.bootstrap.config.ConfigException;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "uninstall", description = "Remove the installed program, and say what is left.")
final class UninstallCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--prefix",
            paramLabel = "DIR",
            description = "As given to install (default: this command's own, else ~/.local).")
    private @Nullable String prefix;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    UninstallCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        ConfigSource source = options.source(terminal);
        InstalledFiles install = install(source);
        if (!install.exists()) {
            return terminal.reject(install.command() + " is not an install of Sluice. Give its --prefix. If npm or a"
                    + " client installed Sluice, remove it there.");
        }
        // All is worked out first, since this process may be about to delete its own jars.
        List<Path> inUse = install.versionsInUse();
        Map<Path, String> left = new LinkedHashMap<>();
        inUse.forEach(version -> left.put(version, "a running server uses it; delete it once that has ended"));
        left.putAll(yourFiles(install, source));
        StringBuilder report = new StringBuilder(Visible.line("Removed " + install.command()
                + (inUse.isEmpty() ? " and " + install.versions() : ", and the versions that are not in use") + "."));
        report.append("\nLeft as they are:\n");
        left.forEach((path, what) -> report.append(Visible.line("  " + path + " (" + what + ")") + "\n"));
        report.append("  Any passwords in the keyring, under the service sluice");

        install.remove(inUse);
        terminal.out().println(report);
        return Exit.OK;
    }

    private InstalledFiles install(ConfigSource source) {
        if (prefix != null) {
            return new InstalledFiles(source.fromHere(prefix));
        }
        InstalledFiles own = new InstalledFiles(Path.of(System.getProperty("sluice.command", ""), "../..")
                .toAbsolutePath()
                .normalize());
        return own.exists() ? own : new InstalledFiles(source.home().resolve(".local"));
    }

    private static Map<Path, String> yourFiles(InstalledFiles install, ConfigSource source) throws IOException {
        Map<Path, String> files = new LinkedHashMap<>();
        files.put(source.config(), "the config");
        files.put(source.dotEnv(), "passwords");
        files.put(source.stateFolder(), "the audit trail, approvals, the undo journal and exports");
        files.put(source.keyFolder(), "keys");
        try {
            files.putIfAbsent(ConfigLoader.auditFolder(source), "the audit trail");
            ConfigLoader.stateFolders(source).forEach(folder -> files.putIfAbsent(folder, "state or its keys"));
        } catch (ConfigException e) {
            files.put(source.config(), "the config, which has mistakes and may name more folders");
        }
        files.keySet().removeIf(path -> !Files.exists(path) || isWithin(path, source.stateFolder()));

        Installation sluice = Installation.of(install.command().toString(), source, List.of(), source.stateFolder());
        for (Client client : Client.values()) {
            for (ClientStep step :
                    client.steps(sluice, AgentRules.of(List.of(), List.of()), new ClientFolders(source))) {
                FileEdit edit = step.edit();
                if (edit != null && edit.mentions("sluice")) {
                    files.put(edit.file(), "a registration or rules for " + client.label());
                }
            }
        }
        return files;
    }

    private static boolean isWithin(Path path, Path folder) {
        return path.startsWith(folder) && !path.equals(folder);
    }
}
