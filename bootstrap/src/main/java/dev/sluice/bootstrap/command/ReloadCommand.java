package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.setup.ConfigReview;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import java.io.Console;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "reload",
        description = "Show the config, and have running servers take it over whole. Needs a terminal.")
final class ReloadCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    ReloadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Optional<Console> console = terminal.console();
        if (console.isEmpty()) {
            return terminal.reject("sluice reload needs a terminal: a person has to read the config and answer.");
        }
        ConfigFiles files = ConfigFiles.read(options.source(terminal));
        return new ConfigReview(terminal).ask(files, console.get()) ? Exit.OK : Exit.FAILED;
    }
}
