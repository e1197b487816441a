package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.check.Report;
import dev.sluice.bootstrap.check.Verifier;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Send harmless writes past the guard, and show which layer refuses them.")
final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    @Parameters(arity = "0..1", paramLabel = "CONNECTION", description = "The one to try (default: all).")
    private @Nullable String connection;

    @Option(names = "--strict", description = "Exit with status 1 wherever the guard is the only layer.")
    private boolean strict;

    VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ConfigSource source = options.source(terminal);
        Config config = Wiring.load(source);
        try (Wiring wiring = new Wiring(config, source, new TextLog(TextLog.Level.WARN, terminal.err(), null))) {
            Report report = new Report(terminal);
            return report.on(config, connection, strict, new Verifier(wiring.inspection(), report)::check);
        }
    }
}
