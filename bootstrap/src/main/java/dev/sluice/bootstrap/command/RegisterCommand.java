package dev.sluice.bootstrap.command;

import dev.sluice.adapter.common.link.Tunnel;
import dev.sluice.bootstrap.client.AgentRules;
import dev.sluice.bootstrap.client.Client;
import dev.sluice.bootstrap.client.ClientFolders;
import dev.sluice.bootstrap.client.Installation;
import dev.sluice.bootstrap.client.Registration;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigException;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "register", description = "Print a client's registration and permission rules, or write them.")
final class RegisterCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final Supplier<Collection<String>> commands;

    @Parameters(
            paramLabel = "CLIENT",
            completionCandidates = ClientNames.class,
            description = "One of: ${COMPLETION-CANDIDATES}.")
    private String name = "";

    @Option(
            names = "--write",
            description = "Merge them into the client's files. It shows the change first, and keeps a copy.")
    private boolean write;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    static final class ClientNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Client.values()).map(Client::label).iterator();
        }
    }

    /** The rules are made from the names of all {@code commands}. */
    RegisterCommand(Terminal terminal, Supplier<Collection<String>> commands) {
        this.terminal = terminal;
        this.commands = commands;
    }

    @Override
    public Integer call() throws IOException {
        Optional<Client> client = Stream.of(Client.values())
                .filter(each -> each.label().equalsIgnoreCase(name))
                .findFirst();
        if (client.isEmpty()) {
            return terminal.reject(
                    "There is no client " + name + ". Use one of: " + String.join(", ", new ClientNames()) + ".");
        }
        String command = System.getProperty("sluice.command");
        if (command == null) {
            return terminal.reject("Run this through the sluice launcher, which knows the path that clients need.");
        }
        if (command.contains("/_npx/")) {
            return terminal.reject("This copy is in npx's cache, which npm may empty. Run it with `install` in place of"
                    + " `register`, and then run ~/.local/bin/sluice register.");
        }
        ConfigSource source = options.source(terminal);
        Installation installation =
                Installation.of(command, source, ConfigLoader.stateFolders(source), ConfigLoader.auditFolder(source));
        Optional<Config> config = loaded(source);
        List<Path> sshConfigs = config.map(RegisterCommand::sshConfigs).orElse(List.of());
        List<String> all = new ArrayList<>(commands.get());
        // The launcher's own command.
        all.add("install");
        AgentRules rules = AgentRules.of(all, config.map(Config::queries).orElse(List.of()));
        Registration registration = new Registration(
                client.get().steps(installation.withSshConfigs(sshConfigs), rules, new ClientFolders(source)),
                terminal);
        return write ? registration.write() : registration.print();
    }

    private static List<Path> sshConfigs(Config config) {
        return Stream.concat(
                        config.connections().stream(),
                        Stream.ofNullable(config.state().server()))
                .flatMap(entry -> Stream.ofNullable(entry.spec().endpoint().ssh()))
                .map(Tunnel::configOf)
                .distinct()
                .toList();
    }

    private Optional<Config> loaded(ConfigSource source) {
        if (Files.notExists(source.config())) {
            terminal.err()
                    .println("There is no config yet. Run `sluice init`, or set SLUICE_URL in the client's entry.");
            return Optional.empty();
        }
        try {
            return Optional.of(ConfigLoader.load(source));
        } catch (ConfigException e) {
            terminal.err()
                    .println(
                            "The config does not load here, so any saved queries and tunnels get no rules. `sluice doctor` says why.");
            return Optional.empty();
        }
    }
}
