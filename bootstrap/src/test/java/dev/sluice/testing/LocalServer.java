package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any server program, run in the foreground in a folder of its own, and ended by its process id. */
public final class LocalServer implements AutoCloseable {
    static final int NOBODY = 65534;
    private static final Duration START_UP = Duration.ofMinutes(5);

    private final Path folder = Scratch.folder();
    private final int port = Scratch.port();
    private final Map<String, String> environment = new HashMap<>();
    private boolean unprivileged;
    private List<String> command = List.of();
    private @Nullable Process process;

    /** Reserves the folder and the port, for the command line to name. */
    public LocalServer() {
        Scratch.closeAtExit(this);
    }

    public Path folder() {
        return folder;
    }

    public int port() {
        return port;
    }

    public long pid() {
        return Objects.requireNonNull(process).pid();
    }

    /** For programs that refuse to run as root. */
    public LocalServer unprivileged() {
        unprivileged = Programs.ROOT;
        return this;
    }

    public LocalServer env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Writes a file in the server's folder. */
    public Path write(String name, String text) {
        return Unchecked.get(() -> Files.writeString(folder.resolve(name), text));
    }

    /** Runs a set-up program to its end. Each word is turned to text, so paths and numbers may be given as they are. */
    public LocalServer prepare(Object... words) {
        new Command(builder(flatten(words))).run().orFail();
        return this;
    }

    /** Starts the server, and waits until its port accepts. A list among the words stands for its elements. */
    public LocalServer start(Object... words) {
        command = flatten(words);
        restart();
        return this;
    }

    /** Starts it again on the same port and data, killing it first if it runs. */
    public void restart() {
        kill();
        ProcessBuilder builder = builder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()));
        Process started = Unchecked.get(builder::start);
        process = started;
        Await.until(command.getFirst() + " to listen", START_UP, () -> {
            assertThat(started.isAlive())
                    .as("%s runs; it wrote:%n%s", command, output())
                    .isTrue();
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            }
        });
    }

    /** Ends it as a crash would. */
    public void kill() {
        if (process != null) {
            Command.kill(process);
        }
    }

    public String output() {
        return Command.read(logFile());
    }

    @Override
    public void close() {
        Process running = process;
        if (running != null && running.isAlive()) {
            // A moment to leave in order lets PostgreSQL free its shared memory.
            running.descendants().forEach(ProcessHandle::destroy);
            running.destroy();
            Unchecked.get(() -> running.waitFor(Duration.ofSeconds(1)));
            kill();
        }
        Scratch.delete(folder);
    }

    private Path logFile() {
        return folder.resolve("output.log");
    }

    private ProcessBuilder builder(List<String> words) {
        List<String> line = new ArrayList<>();
        if (unprivileged) {
            Command.of("chown", "-R", NOBODY + ":" + NOBODY, folder.toString())
                    .run()
                    .orFail();
            line.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        line.addAll(words);
        ProcessBuilder builder = new ProcessBuilder(line).directory(folder.toFile());
        builder.environment().put("HOME", folder.toString());
        builder.environment().putAll(environment);
        return builder;
    }

    private static List<String> flatten(Object... words) {
        return Arrays.stream(words)
                .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
                .map(String::valueOf)
                .toList();
    }
}
