package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.training.Training;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "train",
        hidden = true,
        description = "Exercise the server once. An install runs this to make its start-up cache.")
final class TrainCommand implements Callable<Integer> {
    private final Terminal terminal;

    TrainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Training.run(terminal);
        return Exit.OK;
    }
}
