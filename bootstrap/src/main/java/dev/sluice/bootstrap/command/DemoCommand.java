package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.demo.PipedClient;
import dev.sluice.bootstrap.demo.SampleShop;
import dev.sluice.bootstrap.demo.TeamDemo;
import dev.sluice.bootstrap.demo.Tour;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Tour a real server on a sample SQLite shop.")
final class DemoCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--team", description = "Serve the shop to two people, with a write that waits in the console.")
    private boolean team;

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        TextLog log = new TextLog(TextLog.Level.WARN, terminal.err(), null);
        if (team) {
            return TeamDemo.run(terminal, log);
        }
        ConfigSource source = SampleShop.create(terminal.environment(), false, log);
        try (Wiring wiring = new Wiring(ConfigLoader.load(source), source, log);
                PipedClient client = new PipedClient(wiring)) {
            if (!Tour.run(client, terminal)) {
                terminal.err().println("An answer above is not the one that the tour expects.");
                return Exit.FAILED;
            }
        }
        terminal.out().println("Next: `sluice init` connects a database of your own.");
        return Exit.OK;
    }
}
