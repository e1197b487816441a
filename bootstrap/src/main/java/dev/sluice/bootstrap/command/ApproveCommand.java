package dev.sluice.bootstrap.command;

import dev.sluice.adapter.state.store.StoredTickets;
import dev.sluice.application.port.out.Ticket;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.SharedState;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Visible;
import java.io.Console;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "approve",
        description = "Show production writes and exports that wait for a person, and ask. Needs a terminal.")
final class ApproveCommand implements Callable<Integer> {
    /** Where and what, the statement, and what is unknown or cannot be taken back. */
    private static final int DECIDING_LINES = 3;

    private final Terminal terminal;

    @Mixin
    private final ConfigOptions config = new ConfigOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "TICKET",
            description = "The ticket from approval_required. Without one, all that wait.")
    private @Nullable String id;

    ApproveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Optional<Console> console = terminal.console();
        if (console.isEmpty()) {
            return terminal.reject("sluice approve needs a terminal: a person has to read the write and answer.");
        }
        try (SharedState state = new SharedState(ConfigLoader.state(config.source(terminal)))) {
            return ask(state.tickets(), console.get());
        } catch (Refusal failure) {
            terminal.err().println(Visible.line(failure.getMessage()));
            return Exit.FAILED;
        }
    }

    private int ask(StoredTickets tickets, Console console) {
        List<Ticket> chosen =
                id == null ? tickets.waiting() : tickets.undecided(id).stream().toList();
        if (chosen.isEmpty()) {
            terminal.out()
                    .println(
                            id == null
                                    ? "No write is waiting."
                                    : "No write is waiting under that ticket. Tickets serve once, for ten minutes; repeating the call gives a new one."
                                            + " If the server's config has a [state] table, give the same --config here."
                                            + " A shared server's tickets are decided only in its console.");
            return id == null ? Exit.OK : Exit.FAILED;
        }
        boolean all = true;
        for (Ticket ticket : chosen) {
            all &= decide(ticket, tickets, console);
        }
        return all ? Exit.OK : Exit.FAILED;
    }

    private boolean decide(Ticket ticket, StoredTickets tickets, Console console) {
        terminal.out().println(terminal.styled(Terminal.Style.BOLD, "Ticket " + Visible.line(ticket.id())));
        List<String> lines = ticket.proposal().text().lines().map(Visible::line).toList();
        lines.forEach(terminal.out()::println);
        // The start of a long text scrolls away.
        if (lines.size() > DECIDING_LINES) {
            terminal.out().println();
            terminal.out().println(terminal.styled(Terminal.Style.BOLD, "In short:"));
            lines.subList(0, DECIDING_LINES).forEach(terminal.out()::println);
        }
        String reply = console.readLine("Type yes to approve, or anything else to decline: ");
        if (reply == null) {
            terminal.out().println("Not decided. The ticket stays as it was.");
            return false;
        }
        boolean yes = reply.strip().equalsIgnoreCase("yes");
        if (!tickets.decide(ticket, yes, System.getProperty("user.name"), "")) {
            terminal.out().println("Not approved: the ticket expired or was replaced meanwhile.");
            return false;
        }
        terminal.out()
                .println(
                        yes
                                ? terminal.styled(Terminal.Style.GREEN, "Approved.")
                                        + " It runs once, if the same call is repeated within ten minutes."
                                : "Not approved. For ten minutes the same call is told that you declined, unless you run"
                                        + " `sluice approve " + Visible.line(ticket.id()) + "` again.");
        return yes;
    }
}
