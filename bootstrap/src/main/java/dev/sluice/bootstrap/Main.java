package dev.sluice.bootstrap;

import dev.sluice.bootstrap.command.Overview;
import dev.sluice.bootstrap.command.SluiceCommand;
import dev.sluice.bootstrap.serve.Serving;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.training.Training;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Starts Sluice, and is the only class that touches the standard streams. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        // Only protocol messages and results may reach stdout, so whatever a library prints goes to stderr.
        System.setOut(System.err);
        // Drivers log hosts, users and parameters, and clients collect stderr.
        System.setProperty("java.util.logging.config.class", Object.class.getName());
        // Naming SLF4J's silent provider also saves it a search of every jar.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        Terminal terminal = new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                // A method reference here would not be held in the start-up cache.
                () -> System.console());
        System.exit(run(List.of(arguments), terminal));
    }

    private static int run(List<String> words, Terminal terminal) throws IOException {
        Optional<String> overview = Overview.askedFor(words);
        if (overview.isPresent()) {
            terminal.out().print(overview.get());
            return Exit.OK;
        }
        if (!words.isEmpty() && words.getFirst().equals("train")) {
            return Training.run(words.subList(1, words.size()), terminal, Main::run);
        }
        return Serving.plain(words, terminal).map(Serving::run).orElseGet(() -> SluiceCommand.run(words, terminal));
    }
}
