package dev.sluice.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.RawSession;
import dev.sluice.testing.Sluice;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.function.Consumer;

/** One person's {@code sluice serve}. */
final class StdioTransport implements Transport {
    private final Sluice sluice;
    private final RawSession server;
    private final Thread listener;

    StdioTransport(Sluice sluice, Consumer<String> receiver) {
        this.sluice = sluice;
        server = sluice.serveRaw("--log-level", "debug");
        server.initialize();
        BufferedReader output = server.process().inputReader(UTF_8);
        listener = Thread.ofPlatform().daemon().start(() -> output.lines().forEach(receiver));
    }

    @Override
    public RawSession server() {
        return server;
    }

    @Override
    public void send(int id, String message) {
        server.send(message);
    }

    @Override
    public void cancel(int id, String message) {
        server.send(message);
    }

    @Override
    public void reload() throws IOException, InterruptedException {
        assertThat(sluice.atTerminal(() -> {}, "reload")).contains("Reloaded.");
    }

    @Override
    public int finish() throws InterruptedException {
        server.closeInput();
        int status = server.awaitExit();
        listener.join();
        return status;
    }
}
