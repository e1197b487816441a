package dev.sluice.bootstrap.command;

import dev.sluice.adapter.mcp.AnswerText;
import dev.sluice.adapter.mcp.NamedTool;
import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.Connections;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "call",
        description = "Make one tool call, under the same rules as a model.",
        footer = "%nExample: sluice call db_query query='SELECT * FROM t WHERE id = ?' params='[7]'")
final class CallCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final ConfigOptions config = new ConfigOptions();

    @Parameters(
            index = "0",
            paramLabel = "TOOL",
            completionCandidates = ToolNames.class,
            description = "One of: ${COMPLETION-CANDIDATES}, or a saved query.")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "NAME=VALUE", description = "The tool's arguments.")
    private List<String> pairs = new ArrayList<>();

    static final class ToolNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Tool.values()).map(Tool::label).iterator();
        }
    }

    CallCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Fields arguments = new Fields();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                return terminal.reject(
                        "Arguments are NAME=VALUE, such as query='SELECT 1'. Quote a value that has spaces.");
            }
            arguments.put(parts[0], parts[1]);
        }
        ConfigSource source = config.source(terminal);
        try (Wiring wiring =
                new Wiring(ConfigLoader.load(source), source, new TextLog(TextLog.Level.WARN, terminal.err(), null))) {
            Connections connections = wiring.pipeline().connections();
            Optional<NamedTool> tool = NamedTool.find(name, connections);
            if (tool.isEmpty()) {
                List<String> names = Stream.concat(
                                Stream.of(Tool.values()).map(Tool::label),
                                connections.savedQueries().stream().map(SavedQuery::toolName))
                        .toList();
                return terminal.reject("There is no tool " + name + ". Use one of: " + String.join(", ", names) + ".");
            }
            Answer answer = terminal.whileShowing(
                    "Calling " + name, () -> answer(wiring, wiring.caller(), tool.get(), arguments.build()));
            return print(answer, terminal);
        }
    }

    /** Returns the exit status. */
    static int print(Answer answer, Terminal terminal) {
        // Piped output must stay exact, and JSON has already escaped the controls that matter there.
        boolean failed = answer instanceof Answer.Failure;
        Stream<String> lines = AnswerText.of(answer).lines();
        (failed || terminal.console().isPresent() ? lines.map(Visible::line) : lines)
                .forEach((failed ? terminal.err() : terminal.out())::println);
        return failed ? Exit.FAILED : Exit.OK;
    }

    static Answer answer(Wiring wiring, Caller caller, NamedTool named, Value arguments) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        // Ctrl-C must stop the statement on the server, and leave its audit line.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            caller.cancel();
            ended.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
        }));
        try {
            return wiring.pipeline().answer(named.reader().apply(arguments), caller);
        } catch (Refusal refusal) {
            return wiring.pipeline().refuse(named.tool(), refusal, caller);
        } finally {
            ended.complete(true);
        }
    }
}
