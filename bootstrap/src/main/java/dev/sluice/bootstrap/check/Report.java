package dev.sluice.bootstrap.check;

import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Visible;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Findings about connections, printed as they are made. */
public final class Report {
    private static final String INDENT = " ".repeat(8);

    private final Terminal terminal;
    private int warnings;
    private int failures;

    public Report(Terminal terminal) {
        this.terminal = terminal;
    }

    /**
     * Checks the named connection, or all of them. One that cannot be reached does not stop the others.
     *
     * @param strict whether a warning counts as a failure
     * @return the exit status
     */
    public int on(Config config, @Nullable String name, boolean strict, Consumer<ConnectionSpec> check) {
        List<ConnectionSpec> all =
                config.connections().stream().map(Config.Entry::spec).toList();
        List<ConnectionSpec> chosen = all.stream()
                .filter(each -> name == null || each.name().equals(name))
                .toList();
        if (chosen.isEmpty()) {
            return terminal.reject(List.of("There is no connection " + name + ". Use one of: "
                    + all.stream().map(ConnectionSpec::name).collect(Collectors.joining(", ")) + "."));
        }
        for (ConnectionSpec connection : chosen) {
            heading(
                    connection.name(),
                    connection.engine().label() + ", " + connection.env().label() + ", access: "
                            + String.join(", ", Permission.labels(connection.access())));
            if (connection.optIn() == ConnectionSpec.OptIn.MISSING) {
                Consumer<String> finding = name == null ? this::warn : this::fail;
                finding.accept(
                        "Not checked: it needs opt-in. Run this again with SLUICE_OPT_IN=" + connection.name() + ".");
                continue;
            }
            try {
                check.accept(connection);
            } catch (Refusal refusal) {
                fail(refusal.getMessage());
            }
        }
        terminal.out().println();
        terminal.out().println(count(failures, "failure") + ", " + count(warnings, "warning") + ".");
        return failures > 0 || (strict && warnings > 0) ? Exit.FAILED : Exit.OK;
    }

    void heading(String title, String detail) {
        terminal.out().println();
        terminal.out().println(terminal.styled(Terminal.Style.BOLD, title) + " (" + Visible.line(detail) + ")");
    }

    <T> T whileShowing(String activity, Supplier<T> work) {
        return terminal.whileShowing("  " + activity, work);
    }

    void ok(String text) {
        print(Terminal.Style.GREEN, "ok  ", text);
    }

    void note(String text) {
        print(Terminal.Style.DIM, "note", text);
    }

    void warn(String text) {
        warnings++;
        print(Terminal.Style.YELLOW, "warn", text);
    }

    void fail(String text) {
        failures++;
        print(Terminal.Style.RED, "FAIL", text);
    }

    /** Lines that belong to the last finding. */
    void detail(List<String> texts) {
        texts.stream()
                .flatMap(String::lines)
                .forEach(line -> terminal.out().println(INDENT + "  " + Visible.line(line)));
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private void print(Terminal.Style style, String label, String text) {
        terminal.out()
                .println("  " + terminal.styled(style, label) + "  " + String.join("\n" + INDENT, Visible.lines(text)));
    }
}
