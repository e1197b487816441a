package dev.sluice.bootstrap.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.demo.SampleShop;
import dev.sluice.bootstrap.serve.HttpServing;
import dev.sluice.bootstrap.serve.Serving;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serve MCP over stdio. This is what an MCP client runs, and the default.")
final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final ConfigOptions config = new ConfigOptions();

    @Option(names = "--demo", description = "Serve a sample SQLite shop, with no config.")
    private boolean demo;

    @Option(names = "--http", description = "Serve a team over HTTP, as [server] in the config says.")
    private boolean http;

    @Option(names = "--read-only", description = "Narrow every connection to read.")
    private boolean readOnly;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "error, warn (the default), info or debug.")
    private TextLog.Level level = TextLog.Level.WARN;

    @Option(
            names = "--log-file",
            paramLabel = "FILE",
            description = "Append the log to this file. Warnings go to stderr too.")
    private @Nullable Path logFile;

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (demo && config.namesFile()) {
            return terminal.reject("--demo has a config of its own. Leave out --config.");
        }
        if (demo && http) {
            return terminal.reject("The sample shop is open to nobody over HTTP. Try `sluice demo --team`.");
        }
        PrintStream file = null;
        if (logFile != null) {
            try {
                PrivateFiles.create(logFile.toAbsolutePath());
                file = new PrintStream(new FileOutputStream(logFile.toFile(), true), true, UTF_8);
            } catch (IOException e) {
                return terminal.reject("--log-file cannot be written: " + e);
            }
        }
        TextLog log = new TextLog(level, terminal.err(), file);
        ConfigSource source =
                demo ? SampleShop.create(terminal.environment(), readOnly, log) : config.source(terminal, readOnly);
        return http ? new HttpServing(source, log, terminal).run() : new Serving(source, log, terminal).run();
    }
}
