package dev.sluice.bootstrap.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.state.TrailLine;
import dev.sluice.adapter.state.TrailReader;
import dev.sluice.application.pipeline.Auditor;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.SharedState;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Visible;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "audit",
        sortOptions = false,
        description = "Show the audit trail, oldest first.",
        footer =
                "%nTIME is a span back from now (30m, 2h, 7d), today, yesterday, a date (2026-03-01) or a date and time (2026-03-01T14:30).")
final class AuditCommand implements Callable<Integer> {
    private enum Outcome {
        OK,
        REFUSED,
        ERROR,
        INTENT,
        APPROVED,
        DECLINED;

        /** Completion and error messages show this. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What a line's {@code tool} can be. */
    static final class ToolLabels implements Iterable<String> {
        static final List<String> ALL = Stream.concat(
                        Stream.of(Tool.values()).map(Tool::label), Stream.of(Auditor.CONSOLE))
                .toList();

        @Override
        public Iterator<String> iterator() {
            return ALL.iterator();
        }
    }

    private final Terminal terminal;
    private final ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
    private long shown;

    @Option(names = "--since", paramLabel = "TIME", description = "From this time on.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Up to this time; a date includes its whole day.")
    private @Nullable String until;

    @Option(names = "--connection", paramLabel = "NAME", description = "Only this connection.")
    private @Nullable String connection;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Only this person of a shared server, such as token:ci.")
    private @Nullable String user;

    @Option(names = "--env", paramLabel = "ENV", description = "Only this env, such as prod.")
    private @Nullable Env env;

    @Option(
            names = "--tool",
            paramLabel = "TOOL",
            completionCandidates = ToolLabels.class,
            description = "Only this tool, such as db_write_prod, or console for people's decisions.")
    private @Nullable String tool;

    @Option(names = "--writes", description = "Only the write tools.")
    private boolean writes;

    @Option(
            names = "--outcome",
            paramLabel = "OUTCOME",
            description = "Only ok, refused, error, intent, approved or declined.")
    private @Nullable Outcome outcome;

    @Option(names = "--code", paramLabel = "CODE", description = "Only this failure, such as table_denied.")
    private @Nullable Code code;

    @Option(
            names = "--grep",
            paramLabel = "TEXT",
            description = "Only where the statement, target or id holds this text, in any case.")
    private @Nullable String grep;

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "Only the last N matching lines.")
    private @Nullable Long last;

    @Option(names = "--json", description = "Print whole lines as JSON, one a line.")
    private boolean json;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    AuditCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Instant from =
                since == null ? null : TimeArgument.parse(since, now, false).orElse(null);
        Instant to = until == null ? null : TimeArgument.parse(until, now, true).orElse(null);
        if ((since != null && from == null) || (until != null && to == null)) {
            return terminal.reject(
                    "--since and --until take a span (2h, 7d), a date (2026-03-01) or a date and time (2026-03-01T14:30).");
        }
        if (tool != null && ToolLabels.ALL.stream().noneMatch(tool::equalsIgnoreCase)) {
            return terminal.reject("--tool takes one of: " + String.join(", ", ToolLabels.ALL) + ".");
        }
        if (last != null && last < 1) {
            return terminal.reject("--last takes a number from 1 up.");
        }
        ConfigSource source = options.source(terminal);
        Path folder = ConfigLoader.auditFolder(source);
        boolean inStore = ConfigLoader.isTrailInStore(source);
        TrailReader reader = new TrailReader(Wiring.JSON, line -> isWithin(line.time(), from, to) && matches(line));
        try {
            Writer out = new BufferedWriter(new OutputStreamWriter(terminal.rawOut(), UTF_8), 1 << 16);
            if (inStore) {
                readStore(source, from, to, printer(out));
            } else if (last == null) {
                reader.readAll(TrailReader.days(folder, from, to), printer(out));
            } else {
                reader.readLast(last, TrailReader.days(folder, from, to), printer(out));
            }
            out.flush();
        } catch (Refusal failure) {
            terminal.err().println(Visible.line(failure.getMessage()));
            return Exit.FAILED;
        } catch (UncheckedIOException e) {
            // As with `sluice audit | head`: the reader has all that it wants.
            if (String.valueOf(e.getMessage()).contains("Broken pipe")) {
                return Exit.OK;
            }
            throw e;
        }
        if (shown == 0) {
            terminal.err()
                    .println("No matching calls in " + (inStore ? "the state store" : Visible.line(folder.toString()))
                            + ".");
        }
        if (reader.damaged() > 0) {
            terminal.err().println("Damaged lines skipped: " + reader.damaged() + ".");
        }
        return Exit.OK;
    }

    private void readStore(ConfigSource source, @Nullable Instant from, @Nullable Instant to, Consumer<TrailLine> use) {
        try (SharedState state = new SharedState(ConfigLoader.state(source))) {
            state.trailSearch()
                    .readLast(
                            last == null ? Long.MAX_VALUE : last,
                            from == null ? 0 : from.toEpochMilli(),
                            to == null ? Long.MAX_VALUE : to.toEpochMilli(),
                            this::matches,
                            use);
        }
    }

    private Consumer<TrailLine> printer(Writer out) {
        return line -> {
            try {
                if (shown++ == 0 && !json) {
                    out.append(terminal.styled(Terminal.Style.BOLD, TrailFormat.HEADER))
                            .append('\n');
                }
                out.append(json ? TrailFormat.asJson(line, Wiring.JSON) : TrailFormat.asRow(line, now.getZone()))
                        .append('\n');
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static boolean isWithin(Instant time, @Nullable Instant from, @Nullable Instant to) {
        return (from == null || !time.isBefore(from)) && (to == null || !time.isAfter(to));
    }

    private boolean matches(TrailLine line) {
        return (connection == null || connection.equals(line.text("connection")))
                && (user == null || user.equals(line.text("user")))
                && is(env, line.text("env"))
                && (tool == null || tool.equalsIgnoreCase(line.text("tool")))
                && is(outcome, line.text("outcome"))
                && is(code, line.text("code"))
                && (!writes
                        || Tool.labelled(line.text("tool")).filter(Tool::writes).isPresent())
                && (grep == null || holds(line, grep.toLowerCase(Locale.ROOT)));
    }

    private static boolean is(@Nullable Enum<?> wanted, String label) {
        return wanted == null || wanted.name().equalsIgnoreCase(label);
    }

    private static boolean holds(TrailLine line, String text) {
        return Stream.of("statement", "target", "id")
                .anyMatch(key -> line.text(key).toLowerCase(Locale.ROOT).contains(text));
    }
}
