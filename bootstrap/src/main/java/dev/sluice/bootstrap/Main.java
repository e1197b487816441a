package dev.sluice.bootstrap;

import dev.sluice.bootstrap.command.SluiceCommand;
import dev.sluice.bootstrap.serve.Serving;
import dev.sluice.bootstrap.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.util.List;

/** Starts Sluice, and is the only class that touches the standard streams. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Only protocol messages and results may reach stdout, so whatever a library prints goes to stderr.
        System.setOut(System.err);
        // Drivers log hosts, users and parameters, and clients collect stderr.
        System.setProperty("java.util.logging.config.class", Object.class.getName());
        Terminal terminal = new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                System::console);
        List<String> words = List.of(arguments);
        System.exit(
                Serving.plain(words, terminal).map(Serving::run).orElseGet(() -> SluiceCommand.run(words, terminal)));
    }
}
