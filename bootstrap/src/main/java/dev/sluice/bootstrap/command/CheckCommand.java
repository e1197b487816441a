package dev.sluice.bootstrap.command;

import dev.sluice.application.pipeline.Inspection;
import dev.sluice.bootstrap.check.Doctor;
import dev.sluice.bootstrap.check.Report;
import dev.sluice.bootstrap.check.Verifier;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.connection.ConnectionSpec;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that report on each connection in turn. */
abstract class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    @Parameters(arity = "0..1", paramLabel = "CONNECTION", description = "The one to check (default: all).")
    private @Nullable String connection;

    @Option(names = "--strict", description = "Exit with status 1 on a warning too.")
    private boolean strict;

    private CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract Consumer<ConnectionSpec> begin(ConfigSource source, Config config, Inspection inspection, Report report);

    @Override
    public final Integer call() {
        ConfigSource source = options.source(terminal);
        Config config = Wiring.load(source);
        try (Wiring wiring = new Wiring(config, source, new TextLog(TextLog.Level.WARN, terminal.err(), null))) {
            Report report = new Report(terminal);
            return report.on(config, connection, strict, begin(source, config, wiring.inspection(), report));
        }
    }

    @Command(
            name = "doctor",
            description = "Check the config, each connection, its account's privileges and what is masked.")
    static final class DoctorCommand extends CheckCommand {
        DoctorCommand(Terminal terminal) {
            super(terminal);
        }

        @Override
        Consumer<ConnectionSpec> begin(ConfigSource source, Config config, Inspection inspection, Report report) {
            Doctor doctor = new Doctor(inspection, report);
            doctor.checkSetup(source, config);
            return doctor::check;
        }
    }

    @Command(name = "verify", description = "Send harmless writes past the guard, and show which layer refuses them.")
    static final class VerifyCommand extends CheckCommand {
        VerifyCommand(Terminal terminal) {
            super(terminal);
        }

        @Override
        Consumer<ConnectionSpec> begin(ConfigSource source, Config config, Inspection inspection, Report report) {
            return new Verifier(inspection, report)::check;
        }
    }
}
