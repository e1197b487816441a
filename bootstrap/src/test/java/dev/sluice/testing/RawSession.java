package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A running server's standard streams, a line at a time. Its output is read only on request. */
public final class RawSession implements AutoCloseable {
    public static final String INITIALIZE = """
            {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
            "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}""";

    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path stderr = Scratch.folder().resolve("stderr");
    private final Process process;
    private final BufferedReader stdout;

    public RawSession(ProcessBuilder builder) {
        process = Unchecked.get(builder.redirectError(stderr.toFile())::start);
        stdout = process.inputReader(UTF_8);
        Scratch.closeAtExit(() -> Command.kill(process));
    }

    /** Makes the {@code initialize} handshake, and returns the server's answer. */
    public JsonNode initialize() {
        send(INITIALIZE);
        JsonNode answer = receive();
        send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}");
        return answer;
    }

    public synchronized void send(String line) {
        Unchecked.run(() -> {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        });
    }

    /** The next line, which must be JSON. */
    public JsonNode receive() {
        String line = receiveLine();
        assertThat(line).as("the next line; stderr has:%n%s", stderr()).isNotNull();
        return Answer.parse(line);
    }

    /** The next line, or null at the end of the output. */
    public @Nullable String receiveLine() {
        CompletableFuture<@Nullable String> line = CompletableFuture.supplyAsync(
                this::readLine, Thread.ofPlatform().daemon()::start);
        return Unchecked.get(() -> line.get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
    }

    public String stderr() {
        return Command.read(stderr);
    }

    /** The JVM itself, since the launcher replaces itself with it. */
    public Process process() {
        return process;
    }

    public void closeInput() {
        Unchecked.run(process.getOutputStream()::close);
    }

    /** Waits for the process to end by itself, and returns its status. */
    public int awaitExit() {
        boolean ended = Unchecked.get(() -> process.waitFor(Duration.ofSeconds(30)));
        Command.kill(process);
        assertThat(ended).as("the server ended; stderr has:%n%s", stderr()).isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        closeInput();
        awaitExit();
    }

    @Nullable
    String readLine() {
        return Unchecked.get(stdout::readLine);
    }
}
