package dev.sluice.bootstrap.client;

import dev.sluice.bootstrap.client.merge.CannotMerge;
import dev.sluice.bootstrap.client.merge.FileEdit;
import dev.sluice.bootstrap.client.merge.Merged;
import dev.sluice.bootstrap.setup.Questions;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A client's steps, printed for a person to take, or taken for them. */
public record Registration(List<ClientStep> steps, Terminal terminal) {
    public int print() {
        print(steps);
        return Exit.OK;
    }

    /** Every change is worked out before any is written, so a file with a mistake leaves all as they were. */
    public int write() throws IOException {
        List<FileEdit.Plan> plans = new ArrayList<>();
        try {
            for (ClientStep step : steps) {
                FileEdit edit = step.edit();
                if (edit != null) {
                    plans.add(edit.plan());
                }
            }
        } catch (CannotMerge e) {
            return fail(e.getMessage() + " Nothing was written.");
        }
        plans.removeIf(plan -> plan.merged().differences().isEmpty());
        plans.forEach(this::show);
        try {
            if (plans.isEmpty()) {
                terminal.out().println("The client's files hold all of this already.");
            } else if (!new Questions(terminal).confirm("Make these changes?", true)) {
                return fail("Nothing was written.");
            }
            // The rules come after the server in the steps, and must be in force before it.
            for (FileEdit.Plan plan : plans.reversed()) {
                String copy = plan.write()
                        .map(path -> ", and kept the old as " + path.getFileName())
                        .orElse("");
                terminal.out().println(Visible.line("Wrote " + plan.file() + copy));
            }
        } catch (CannotMerge | Questions.BadAnswer e) {
            return fail(String.valueOf(e.getMessage()));
        }
        terminal.out().println(plans.isEmpty() ? "" : "Restart the client.\n");
        print(steps.stream().filter(step -> step.edit() == null).toList());
        return Exit.OK;
    }

    private void print(List<ClientStep> some) {
        int number = 0;
        for (ClientStep step : some) {
            // Only prose is broken into sentences, since a path may hold a full stop and a space.
            String instruction = step.edit() == null ? step.instruction().replace(". ", ".\n   ") : step.instruction();
            terminal.out().println(terminal.styled(Terminal.Style.BOLD, ++number + ". " + instruction) + "\n");
            if (!step.text().isEmpty()) {
                terminal.out().println(step.text() + "\n");
            }
        }
    }

    private void show(FileEdit.Plan plan) {
        terminal.out()
                .println(terminal.styled(
                        Terminal.Style.BOLD, Visible.line(plan.file().toString())));
        for (Merged.Difference difference : plan.merged().differences()) {
            if (!difference.place().isEmpty()) {
                terminal.out().println("  in " + difference.place() + ":");
            }
            show(Terminal.Style.RED, "- ", difference.removed());
            show(Terminal.Style.GREEN, "+ ", difference.added());
        }
        terminal.out().println();
    }

    private void show(Terminal.Style style, String sign, String text) {
        text.lines().forEach(line -> terminal.out().println(terminal.styled(style, sign + Visible.line(line))));
    }

    private int fail(String message) {
        terminal.err().println(Visible.line(message));
        return Exit.FAILED;
    }
}
