package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A program that runs to its end. */
public record Command(ProcessBuilder process) {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    public record Result(int status, String out, String err) {
        public Result orFail() {
            assertThat(status).as("exit status, after:%n%s%s", out, err).isZero();
            return this;
        }
    }

    public static Command of(String... words) {
        return new Command(new ProcessBuilder(words));
    }

    public Command in(Path folder) {
        process.directory(folder.toFile());
        return this;
    }

    public Result run() {
        return run("");
    }

    public Result run(String input) {
        return Unchecked.get(() -> {
            Path in = Files.writeString(Files.createTempFile("sluice-in-", null), input);
            Path out = Files.createTempFile("sluice-out-", null);
            Path err = Files.createTempFile("sluice-err-", null);
            try {
                Process started = process.redirectInput(in.toFile())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
                if (!started.waitFor(PATIENCE)) {
                    kill(started);
                    throw new AssertionError(process.command() + " did not end: " + read(err));
                }
                return new Result(started.exitValue(), read(out), read(err));
            } finally {
                Files.delete(in);
                Files.delete(out);
                Files.delete(err);
            }
        });
    }

    /** Kills the process and all that it started, and waits for the process. */
    static void kill(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }

    /** The text that a program has written so far, which may end in half a character. */
    static String read(Path file) {
        return Files.exists(file) ? Unchecked.get(() -> new String(Files.readAllBytes(file), UTF_8)) : "";
    }
}
