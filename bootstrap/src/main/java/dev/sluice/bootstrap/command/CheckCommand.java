package dev.sluice.bootstrap.command;

import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.application.doctor.Doctor;
import dev.sluice.application.doctor.Report;
import dev.sluice.application.doctor.Verifier;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.serve.ServerDoctor;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.SharedState;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.connection.ConnectionSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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

    abstract Consumer<ConnectionSpec> begin(ConfigSource source, Config config, Wiring wiring, Report report);

    @Override
    public final Integer call() {
        ConfigSource source = options.source(terminal);
        Config config = ConfigLoader.load(source);
        try (Wiring wiring = new Wiring(config, source, new TextLog(TextLog.Level.WARN, terminal.err(), null))) {
            Report report = new Report(new PrintedReport(terminal));
            Consumer<ConnectionSpec> check = begin(source, config, wiring, report);
            List<ConnectionSpec> all =
                    config.connections().stream().map(Config.Entry::spec).toList();
            List<ConnectionSpec> chosen = all.stream()
                    .filter(each -> connection == null || each.name().equals(connection))
                    .toList();
            Map<String, String> closed = new LinkedHashMap<>(config.closed());
            closed.keySet().removeIf(name -> connection != null && !name.equals(connection));
            closed.forEach((name, why) -> report.fail(name + " is closed: " + why));
            if (chosen.isEmpty() && closed.isEmpty()) {
                return terminal.reject("There is no connection " + connection + ". Use one of: "
                        + all.stream().map(ConnectionSpec::name).collect(Collectors.joining(", ")) + ".");
            }
            report.checkEach(chosen, connection != null, check);
            terminal.out().println();
            terminal.out().println(report.summary());
            return report.passed(strict) ? Exit.OK : Exit.FAILED;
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
        Consumer<ConnectionSpec> begin(ConfigSource source, Config config, Wiring wiring, Report report) {
            report.heading(
                    "Configuration",
                    Files.exists(source.config()) ? source.config().toString() : "SLUICE_URL");
            report.ok(Report.count(config.connections().size(), "connection")
                    + (config.closed().isEmpty() ? ", and no mistakes." : " can be used."));
            for (Config.Entry entry : config.connections()) {
                entry.setAside().forEach(line -> report.note(entry.spec().name() + ": " + line));
            }
            if (!config.rules().isEmpty()) {
                report.ok(config.rules().stream()
                        .map(Config.NamedRule::name)
                        .collect(Collectors.joining(", ", "Rules from plug-ins: ", ".")));
            }
            Path folder = config.audit().dir();
            if (!config.audit().enabled()) {
                report.warn("The audit trail is off.");
            } else if (config.audit().inStore()) {
                report.ok("The audit trail goes to the state store.");
            } else if (PrivateFiles.canCreateIn(folder)) {
                report.ok("The audit trail goes to " + folder + ".");
            } else {
                report.fail("The audit trail cannot be written to " + folder + ", so every write will be refused.");
            }
            boolean shared = ServerDoctor.appliesTo(config);
            if (shared
                    || config.audit().inStore()
                    || config.connections().stream().map(Config.Entry::spec).anyMatch(SharedState::isNeededBy)) {
                wiring.state().reportTo(report);
            }
            if (shared) {
                new ServerDoctor(report, Instant.now()).check(config);
            }
            return new Doctor(wiring.inspection(), report)::check;
        }
    }

    @Command(name = "verify", description = "Send harmless writes past the guard, and show which layer refuses them.")
    static final class VerifyCommand extends CheckCommand {
        VerifyCommand(Terminal terminal) {
            super(terminal);
        }

        @Override
        Consumer<ConnectionSpec> begin(ConfigSource source, Config config, Wiring wiring, Report report) {
            return new Verifier(wiring.inspection(), report)::check;
        }
    }
}
