package dev.sluice.bootstrap.command;

import dev.sluice.adapter.mcp.NamedTool;
import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.io.Console;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "undo", description = "List recent writes, or take one back under the same rules as a model.")
final class UndoCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final ConfigOptions config = new ConfigOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "ID",
            description = "The undo field of a write's answer. Without one, list.")
    private @Nullable String id;

    @Option(names = "--dry-run", description = "Show what it would restore, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--connection",
            paramLabel = "NAME",
            description = "The connection to use (default: the write's own).")
    private @Nullable String connection;

    @Option(names = "--last", paramLabel = "N", description = "How many writes to list (default: ${DEFAULT-VALUE}).")
    private int last = 20;

    UndoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (last < 1) {
            return terminal.reject("--last must be 1 or more.");
        }
        ConfigSource source = config.source(terminal);
        try (Wiring wiring =
                new Wiring(ConfigLoader.load(source), source, new TextLog(TextLog.Level.WARN, terminal.err(), null))) {
            return id == null ? list(wiring) : undo(wiring, id);
        } catch (Refusal ofJournal) {
            return CallCommand.print(new Answer.Failure(ofJournal.code(), ofJournal.getMessage()), terminal);
        }
    }

    private int list(Wiring wiring) {
        List<JournalEntry> entries = wiring.state().journal().recent(last);
        if (entries.isEmpty()) {
            terminal.out().println("The journal holds no write. It keeps those of connections with undo_days.");
        }
        for (JournalEntry entry : entries) {
            String standing = wiring.time().now().isBefore(entry.expires()) ? standing(entry) : "expired";
            terminal.out()
                    .println(Visible.line("%s  %s  %-15s  %s on %s: %s"
                            .formatted(
                                    entry.id(),
                                    entry.written().truncatedTo(ChronoUnit.SECONDS),
                                    standing,
                                    entry.owner(),
                                    entry.connection(),
                                    entry.summary())));
        }
        return Exit.OK;
    }

    private static String standing(JournalEntry entry) {
        return switch (entry.state()) {
            case WRITTEN -> "can be undone";
            case UNDONE -> "undone";
            case WRITING -> "outcome unknown";
            case UNDOING -> "undo unknown";
        };
    }

    private int undo(Wiring wiring, String wanted) {
        Optional<JournalEntry> entry = wiring.state().journal().find(wanted);
        if (entry.isEmpty()) {
            terminal.err().println("The journal has no write with that id. `sluice undo` lists those that it has.");
            return Exit.FAILED;
        }
        String name = Objects.requireNonNullElse(connection, entry.get().connection());
        Optional<ConnectionSpec> spec = wiring.pipeline().connections().find(Tool.DB_WRITE, name);
        if (spec.isEmpty()) {
            return terminal.reject(
                    "This config has no connection " + name + ". Give the write's config with --config, or"
                            + " another connection to its database with --connection.");
        }
        Value arguments = new Fields()
                .put("connection", name)
                .put("undo", wanted)
                .put("dry_run", dryRun)
                .build();
        Person person = terminal.console()
                .<Person>map(console -> new AtTerminal(terminal, console))
                .orElse(Person.NOBODY);
        Caller caller =
                new Caller(System.getProperty("user.name"), wiring.time().nanos(), () -> person);
        return CallCommand.print(
                CallCommand.answer(wiring, caller, NamedTool.of(Tool.DB_WRITE.counterpartFor(spec.get())), arguments),
                terminal);
    }

    /** As with {@code sluice approve}, only a terminal can answer. Without one, a production undo gets a ticket. */
    private record AtTerminal(Terminal terminal, Console console) implements Person {
        @Override
        public Decision ask(Proposal proposal) {
            proposal.text().lines().map(Visible::line).forEach(terminal.out()::println);
            String reply = console.readLine("Type yes to undo it, or anything else to leave it: ");
            return reply != null && reply.strip().equalsIgnoreCase("yes") ? Decision.APPROVED : Decision.DECLINED;
        }

        @Override
        public String client() {
            return "sluice undo";
        }
    }
}
