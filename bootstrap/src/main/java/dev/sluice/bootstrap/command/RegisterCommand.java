package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.client.Client;
import dev.sluice.bootstrap.client.Installation;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "register", description = "Print a client's registration and permission rules. It changes no file.")
final class RegisterCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "CLIENT",
            completionCandidates = ClientNames.class,
            description = "One of: ${COMPLETION-CANDIDATES}.")
    private String name = "";

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    static final class ClientNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Client.values()).map(Client::label).iterator();
        }
    }

    RegisterCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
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
        ConfigSource source = options.source(terminal);
        Installation installation =
                Installation.of(command, source, ConfigLoader.stateFolders(source), ConfigLoader.auditFolder(source));
        int number = 0;
        for (Client.Step step : client.get().steps(installation)) {
            String instruction = ++number + ". " + step.instruction().replace(". ", ".\n   ");
            terminal.out().println(terminal.styled(Terminal.Style.BOLD, instruction) + "\n");
            if (!step.text().isEmpty()) {
                terminal.out().println(step.text() + "\n");
            }
        }
        if (Files.notExists(source.config())) {
            terminal.err()
                    .println("There is no config yet. Run `sluice init`, or set SLUICE_URL in the client's entry.");
        }
        return Exit.OK;
    }
}
