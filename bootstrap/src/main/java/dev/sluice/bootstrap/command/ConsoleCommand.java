package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.serve.LocalConsole;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import java.io.Console;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "console",
        description = "Serve the approvals, history and connections pages to you alone. Needs a terminal.")
final class ConsoleCommand implements Callable<Integer> {
    private static final int HIGHEST_PORT = 65_535;

    private final Terminal terminal;

    @Mixin
    private final ConfigOptions config = new ConfigOptions();

    @Option(names = "--port", paramLabel = "PORT", description = "The port on 127.0.0.1 (default: any that is free).")
    private int port;

    ConsoleCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (port < 0 || port > HIGHEST_PORT) {
            return terminal.reject("--port must be between 1 and " + HIGHEST_PORT + ".");
        }
        Optional<Console> keyboard = terminal.console();
        if (keyboard.isEmpty()) {
            return terminal.reject("sluice console needs a terminal: whoever reads its link can approve writes.");
        }
        TextLog log = new TextLog(TextLog.Level.WARN, terminal.err(), null);
        return new LocalConsole(config.source(terminal), log, terminal).run(port, keyboard.get());
    }
}
