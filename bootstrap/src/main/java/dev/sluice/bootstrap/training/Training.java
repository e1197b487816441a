package dev.sluice.bootstrap.training;

import dev.sluice.adapter.sql.SqlStores;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The hidden {@code train} command. Of the training, the caches hold only this and {@link Cache}. */
public final class Training {
    /** How the program runs a command line. */
    public interface Program {
        int run(List<String> words, Terminal terminal) throws IOException;
    }

    private Training() {}

    /** Takes {@code unpack FOLDER} and {@code caches LAUNCHER NAME...} from the installer, or {@code run NAME} from the trainer. */
    public static int run(List<String> words, Terminal terminal, Program program) throws IOException {
        if (words.size() == 2 && words.getFirst().equals("unpack")) {
            SqlStores.unpackLibraries(Path.of(words.getLast()));
            return Exit.OK;
        }
        if (words.size() > 1 && words.getFirst().equals("caches")) {
            return Trainer.run(Path.of(words.get(1)), words.subList(2, words.size()), terminal);
        }
        // It takes no command line, which would be a way round a client's rule against `sluice call`.
        for (Cache cache : Cache.values()) {
            if (words.equals(List.of("run", cache.label()))) {
                return rehearse(cache, terminal, program);
            }
        }
        return terminal.reject(List.of("train is a step of `./sluice install`. Run that instead."));
    }

    private static int rehearse(Cache cache, Terminal terminal, Program program) throws IOException {
        // The trainer is waiting for protocol messages on stdout.
        Terminal aside =
                new Terminal(terminal.in(), terminal.err(), terminal.err(), terminal.environment(), () -> null);
        int status = Exit.OK;
        for (String line : cache.commands()) {
            status = Math.max(status, program.run(List.of(line.split(" ")), aside));
        }
        return Math.max(status, program.run(List.of("serve"), terminal));
    }
}
