package dev.sluice.bootstrap.training;

import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.training.standin.StandIns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Makes start-up caches. It runs in a JVM of its own, so that no cache holds a stand-in or the server's side of TLS. */
final class Trainer {
    private static final int AT_ONCE = 2;
    private static final String RECORDING = " -XX:AOTConfiguration=recording -Xlog:aot=error:stderr";

    private final Path launcher;
    private final Path folder;
    private final StandIns standIns;
    private final Terminal terminal;

    private Trainer(Path launcher, Path folder, StandIns standIns, Terminal terminal) {
        this.launcher = launcher;
        this.folder = folder;
        this.standIns = standIns;
        this.terminal = terminal;
    }

    /** Leaves NAME.aot in the working folder for each name, and returns the exit status. */
    static int run(Path launcher, List<String> names, Terminal terminal) throws IOException {
        Path folder = Path.of("").toAbsolutePath();
        try (StandIns standIns = new StandIns(folder);
                ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE)) {
            Trainer trainer = new Trainer(launcher, folder, standIns, terminal);
            List<CompletableFuture<Boolean>> outcomes = Stream.of(Cache.values())
                    .filter(cache -> names.contains(cache.label()))
                    .map(cache -> CompletableFuture.supplyAsync(() -> trainer.train(cache), threads))
                    .toList();
            return outcomes.stream().allMatch(CompletableFuture::join) ? Exit.OK : Exit.FAILED;
        }
    }

    /** A rehearsal that went wrong still makes a cache that is better than none. */
    private boolean train(Cache cache) {
        List<String> surprises = new ArrayList<>();
        try {
            Path home = Files.createDirectory(folder.resolve(cache.label()));
            surprises.addAll(Rehearsal.run(cache, trainee(home, "-XX:AOTMode=record"), standIns));
            Trainee assembler = trainee(home, "-XX:AOTMode=create -XX:AOTCache=draft");
            Optional<String> failure = assembler.failure(assembler.start(cache));
            failure.ifPresent(surprises::add);
            if (failure.isEmpty()) {
                Files.move(home.resolve("draft"), folder.resolve(cache.label() + ".aot"));
            }
        } catch (IOException e) {
            surprises.add(e.toString());
        }
        surprises.forEach(surprise -> terminal.err().println(cache.label() + ": " + surprise));
        return surprises.isEmpty();
    }

    private Trainee trainee(Path home, String mode) {
        return new Trainee(launcher, terminal.environment(), home, mode + RECORDING);
    }
}
