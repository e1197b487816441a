package dev.sluice.bootstrap.setup;

import dev.sluice.bootstrap.config.Acceptance;
import dev.sluice.bootstrap.config.ConfigChanges;
import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.domain.value.Visible;
import java.io.Console;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Has a person accept a config, so that running servers take it over whole. */
public record ConfigReview(Terminal terminal) {
    /** Shows the files and asks. It is these texts that are accepted, whatever is saved while the person reads. */
    public boolean ask(ConfigFiles files, Console console) throws IOException {
        Acceptance last = Acceptance.last(files.source());
        ConfigChanges changes = new ConfigChanges(files, last);
        heading(Visible.line(files.source().config().toString()));
        // All of it, since a server may have narrowed its config in a way that the last acceptance does not show.
        changes.whole().forEach(terminal.out()::println);
        if (changes.areKnown()) {
            terminal.out().println();
            List<String> differences = changes.differences();
            heading(differences.isEmpty() ? "No line is new since the last reload." : "Since the last reload:");
            differences.forEach(terminal.out()::println);
        }
        terminal.out().println();
        String reply = console.readLine("Type yes to have running servers take this over: ");
        if (reply == null || !reply.strip().equalsIgnoreCase("yes")) {
            terminal.out().println("Not reloaded. Running servers apply only what it narrows.");
            return false;
        }
        // Only now, since this runs the code of the plug-ins that it lists.
        ConfigLoader.check(files)
                .closed()
                .forEach((name, why) ->
                        terminal.out().println(Visible.line("Here, " + name + " would be closed: " + why)));
        return accept(files);
    }

    /** After a command has written the edit. Its person has seen that change, but not one that was made before it. */
    public void after(ConfigEdit edit) throws IOException {
        Optional<Console> console = terminal.console();
        ConfigFiles before = edit.before();
        if (console.isEmpty()) {
            if (before.hasConfig()) {
                terminal.out()
                        .println("Running servers apply only what this narrows, until `sluice reload` in a terminal.");
            }
        } else if (!before.hasConfig()) {
            acceptFirst(edit.after());
        } else if (Acceptance.last(before.source()).covers(before)) {
            var _ = accept(edit.after());
        } else {
            terminal.out().println("\nThe config also has lines that no `sluice reload` has shown.");
            var _ = ask(edit.after(), console.get());
        }
    }

    private static void acceptFirst(ConfigFiles files) {
        try {
            Acceptance.give(files);
        } catch (IOException _) {
            // No server can be running on this config yet, so all that is lost is a question next time.
        }
    }

    private boolean accept(ConfigFiles files) {
        try {
            Acceptance.give(files);
        } catch (IOException e) {
            terminal.err().println(Visible.line("Running servers cannot be told (" + e + "). Restart them."));
            return false;
        }
        if (!ConfigFiles.readToEdit(files.source()).texts().equals(files.texts())) {
            terminal.err().println("Not reloaded: the config changed while you read it. Run `sluice reload` again.");
            return false;
        }
        terminal.out()
                .println(terminal.styled(Terminal.Style.GREEN, "Reloaded.")
                        + " Running servers take it over before their next call.");
        return true;
    }

    private void heading(String text) {
        terminal.out().println(terminal.styled(Terminal.Style.BOLD, text));
    }
}
