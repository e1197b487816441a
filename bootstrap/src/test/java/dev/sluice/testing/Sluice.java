package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bootstrap.config.Quote;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The built command as one user has it: a home of its own, a config, and an environment with little else in it. */
public final class Sluice {
    /** Always set, to {@link Server#PASSWORD}. */
    public static final String PASSWORD_VARIABLE = "TEST_DB_PASSWORD";

    /** The root of the checkout. Tests run in a module's folder, which is somewhere below it. */
    public static final Path CHECKOUT = Stream.iterate(Path.of("").toAbsolutePath(), Path::getParent)
            .filter(folder -> Files.isRegularFile(folder.resolve("sluice")))
            .findFirst()
            .orElseThrow();

    private final Path home = Scratch.folder();
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "HOME",
            home.toString(),
            "PATH",
            "/usr/local/bin:/usr/bin:/bin",
            "TZ",
            "Pacific/Auckland",
            "JAVA_HOME",
            System.getProperty("java.home"),
            "SLUICE_BUILD",
            "never",
            PASSWORD_VARIABLE,
            Server.PASSWORD));
    private Path command = CHECKOUT.resolve("sluice");
    private @Nullable Function<ElicitFormRequest, ElicitResult> elicitation;

    private Sluice() {}

    public static Sluice withoutConfig() {
        return new Sluice();
    }

    /** Puts the config where Sluice looks by default. */
    public static Sluice with(String config) {
        Sluice sluice = new Sluice();
        sluice.write(".config/sluice/config.toml", config);
        return sluice;
    }

    /** Sets a variable, or removes it when given null. */
    public Sluice env(String name, @Nullable String value) {
        environment.compute(name, (_, _) -> value);
        return this;
    }

    /** Runs this command, such as an installed one, in place of the checkout's. */
    public Sluice command(Path other) {
        command = other;
        return this;
    }

    /** Makes the client offer elicitation, and answer with this. */
    public Sluice onElicitation(Function<ElicitFormRequest, ElicitResult> handler) {
        elicitation = handler;
        return this;
    }

    /** Starts {@code sluice serve} with more arguments, and connects the SDK's client to it. */
    public Session serve(String... arguments) {
        return new Session(this, serveRaw(arguments), elicitation);
    }

    /** The same with no client and no handshake. */
    public RawSession serveRaw(String... arguments) {
        ProcessBuilder process = process("serve", "--log-file", logFile().toString());
        process.command().addAll(List.of(arguments));
        return new RawSession(process);
    }

    /** Runs a command to its end, with empty input. */
    public Command.Result run(String... arguments) {
        return new Command(process(arguments)).run();
    }

    /** Runs a command on a terminal, answers yes once it has asked, and returns the screen. */
    public String atTerminal(Runnable whileReading, String... arguments) throws IOException, InterruptedException {
        Path screen = write("screen", "");
        ProcessBuilder command = process(arguments);
        String line = command.command().stream().map(Quote::forShell).collect(Collectors.joining(" "));
        Process terminal = command.command(Programs.find("script").toString(), "-qec", line, "/dev/null")
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile())
                .start();
        try (PrintStream keys = new PrintStream(terminal.getOutputStream(), true, UTF_8)) {
            Await.until("the question", () -> Files.readString(screen).contains("Type yes") || !terminal.isAlive());
            whileReading.run();
            keys.println("yes");
            assertThat(terminal.waitFor(Duration.ofMinutes(1))).isTrue();
        } finally {
            terminal.destroy();
        }
        return Files.readString(screen);
    }

    /** The command line and environment, for {@link Command} or {@link RawSession} to start. */
    public ProcessBuilder process(String... arguments) {
        if (command.startsWith(CHECKOUT)) {
            StartCache.countLaunch();
        }
        ProcessBuilder process = new ProcessBuilder(command.toString()).directory(home.toFile());
        process.command().addAll(List.of(arguments));
        process.environment().clear();
        process.environment().putAll(environment);
        return process;
    }

    public Path home() {
        return home;
    }

    /** Writes a file of mode 600 under the home. */
    public Path write(String relativePath, String text) {
        Path file = home.resolve(relativePath);
        return Unchecked.get(() -> {
            Files.createDirectories(file.getParent());
            return Files.setPosixFilePermissions(
                    Files.writeString(file, text), PosixFilePermissions.fromString("rw-------"));
        });
    }

    public String log() {
        return Command.read(logFile());
    }

    public Path auditFolder() {
        return home.resolve(".local/state/sluice/audit");
    }

    public String auditText() {
        if (!Files.isDirectory(auditFolder())) {
            return "";
        }
        return Unchecked.get(() -> {
            try (Stream<Path> files = Files.list(auditFolder())) {
                return files.filter(file -> file.toString().endsWith(".jsonl"))
                        .sorted()
                        .map(Command::read)
                        .collect(Collectors.joining());
            }
        });
    }

    public List<JsonNode> audit() {
        return auditText().lines().map(Answer::parse).toList();
    }

    private Path logFile() {
        return home.resolve("sluice.log");
    }
}
