package dev.sluice.adapter.common.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.secret.Secret;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Runs the programs that hold secrets. There is no shell; a secret travels only through a pipe; and standard error is
 * dropped, since it may quote one.
 *
 * @param directory where a program runs, if it exists, and what a relative path to one starts from
 */
public record SecretPrograms(Map<String, String> environment, Path directory, Duration timeout) {
    private static final int MAX_OUTPUT_BYTES = 64 * 1024;

    record Result(int status, String output) {
        @Override
        public String toString() {
            return "status " + status;
        }
    }

    /** Runs a {@code password_command}. The password is the first line, as {@code pass} and its kind print it. */
    public Secret passwordFrom(List<String> command) {
        Result result = run("password_command", command, "");
        if (result.status() != 0) {
            throw failure("password_command", "ended with status " + result.status());
        }
        String password = result.output().lines().findFirst().orElse("");
        if (password.isEmpty()) {
            throw failure("password_command", "printed no password");
        }
        return new Secret(password);
    }

    Result run(String label, List<String> command, String input) {
        return finish(label, start(label, command, false), input);
    }

    /** For a program that prints its secret on standard error. */
    Result runForBothStreams(String label, List<String> command) {
        return finish(label, start(label, command, true), "");
    }

    private Result finish(String label, Process process, String input) {
        FutureTask<Result> result = new FutureTask<>(() -> converse(process, input));
        Thread.ofPlatform().daemon().name("sluice-secret").start(result);
        try {
            return result.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw failure(label, "did not finish within " + timeout.toMillis() + " ms (timeout_ms)");
        } catch (ExecutionException e) {
            throw failure(label, "did not take its input, or printed far more than a password");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(label, "was still running when the call ended");
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private Process start(String label, List<String> command, boolean bothStreams) {
        List<String> arguments = new ArrayList<>(command);
        arguments.set(0, find(label, command.getFirst()).toString());
        ProcessBuilder builder = new ProcessBuilder(arguments)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .redirectErrorStream(bothStreams);
        if (Files.isDirectory(directory)) {
            builder.directory(directory.toFile());
        }
        try {
            builder.environment().putAll(environment);
            return builder.start();
        } catch (IOException | IllegalArgumentException e) {
            throw failure(label, "could not be started");
        }
    }

    private Path find(String label, String program) {
        String folders = program.contains("/") ? "" : environment.getOrDefault("PATH", "/usr/bin:/bin");
        return Stream.of(folders.split(File.pathSeparator, -1))
                .map(folder -> directory.resolve(folder).resolve(program))
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst()
                .orElseThrow(() -> Code.UNAVAILABLE.refusal(label + " was not found, or is not executable. A person"
                        + " should install it, and check the PATH that the MCP client gives Sluice."));
    }

    private static Result converse(Process process, String input) throws IOException, InterruptedException {
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        try (InputStream stdout = process.getInputStream()) {
            byte[] output = stdout.readNBytes(MAX_OUTPUT_BYTES + 1);
            if (output.length > MAX_OUTPUT_BYTES) {
                throw new IOException("too much output");
            }
            return new Result(process.waitFor(), new String(output, UTF_8));
        }
    }

    static Refusal failure(String label, String what) {
        return Code.UNAVAILABLE.refusal(label + " " + what + ". A person can run it in a terminal to see why.");
    }

    @Override
    public String toString() {
        return "programs";
    }
}
