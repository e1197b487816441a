package dev.sluice.bootstrap.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bootstrap.config.ConfigException;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The root command. */
@Command(name = "sluice", mixinStandardHelpOptions = true, scope = ScopeType.INHERIT, usageHelpAutoWidth = false)
public final class SluiceCommand {
    private static final Set<String> ROOT_OPTIONS = Set.of("-h", "--help", "-V", "--version");

    private SluiceCommand() {}

    /** Returns the exit status. */
    public static int run(List<String> words, Terminal terminal) {
        List<String> command = new ArrayList<>(words);
        if (command.isEmpty() || (command.getFirst().startsWith("-") && !ROOT_OPTIONS.contains(command.getFirst()))) {
            command.addFirst("serve");
        }
        if (command.getFirst().equals("help")) {
            command.removeFirst();
            command.add("--help");
        }
        return command.equals(List.of("serve")) ? serve(terminal) : parseAndRun(command, terminal);
    }

    /** This is what most clients run. It has no option to parse, and loading picocli would add a third to the start. */
    private static int serve(Terminal terminal) {
        try {
            return new ServeCommand(terminal).call();
        } catch (IOException | RuntimeException e) {
            return report(e, terminal);
        }
    }

    private static int parseAndRun(List<String> command, Terminal terminal) {
        CommandLine line = new CommandLine(new SluiceCommand());
        line.getCommandSpec().version("sluice " + Wiring.version());
        Map<String, Object> subcommands = subcommands(terminal);
        // Reading a command's annotations is slow, so the others are added only where they may have to be listed.
        if (!command.getFirst().equals("completion") && subcommands.containsKey(command.getFirst())) {
            subcommands.keySet().retainAll(Set.of(command.getFirst()));
        }
        subcommands.forEach(line::addSubcommand);
        line.getCommandSpec()
                .usageMessage()
                .sectionKeys(List.of("overview"))
                .sectionMap(Map.of("overview", _ -> HelpText.HELP));
        line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setExecutionExceptionHandler((failure, _, _) -> report(failure, terminal));
        return line.execute(command.toArray(String[]::new));
    }

    private static Map<String, Object> subcommands(Terminal terminal) {
        Map<String, Object> byName = new LinkedHashMap<>();
        byName.put("serve", new ServeCommand(terminal));
        byName.put("demo", new DemoCommand(terminal));
        byName.put("init", new SetupCommand.InitCommand(terminal));
        byName.put("add", new SetupCommand.AddCommand(terminal));
        byName.put("remove", new RemoveCommand(terminal));
        byName.put("list", new ListCommand(terminal));
        byName.put("reload", new ReloadCommand(terminal));
        byName.put(
                "register",
                new RegisterCommand(terminal, () -> subcommands(terminal).keySet()));
        byName.put("doctor", new CheckCommand.DoctorCommand(terminal));
        byName.put("verify", new CheckCommand.VerifyCommand(terminal));
        byName.put("approve", new ApproveCommand(terminal));
        byName.put("console", new ConsoleCommand(terminal));
        byName.put("undo", new UndoCommand(terminal));
        byName.put("audit", new AuditCommand(terminal));
        byName.put("token", new TokenCommand(terminal));
        byName.put("call", new CallCommand(terminal));
        byName.put("uninstall", new UninstallCommand(terminal));
        byName.put("completion", new AutoComplete.GenerateCompletion());
        return byName;
    }

    private static int report(Exception failure, Terminal terminal) {
        if (failure instanceof ConfigException) {
            return terminal.reject(String.valueOf(failure.getMessage()));
        }
        if (failure instanceof IOException || failure instanceof UncheckedIOException) {
            terminal.err().println(Visible.line(failure.toString()));
        } else {
            failure.printStackTrace(terminal.err());
        }
        return Exit.FAILED;
    }
}
