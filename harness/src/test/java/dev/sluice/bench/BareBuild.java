package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Gives {@link BareServer} the installed Sluice's runtime, options and libraries, and a start-up cache of its own. */
final class BareBuild {
    private static final String CACHE_OPTION = "-XX:AOTCache=";

    private BareBuild() {}

    static Supplier<ProcessBuilder> like(ProcessBuilder sluice, Database database) throws IOException {
        List<String> running;
        try (Wire wire = new Wire(sluice)) {
            running = wire.commandLine();
        }
        Path folder = Scratch.folder();
        List<String> command = javaOf(running);
        command.addAll(List.of(
                "--class-path",
                classPath(Path.of(running.get(running.indexOf("--module-path") + 1)), folder.resolve("bare.jar")),
                BareServer.class.getName()));
        command.addAll(arguments(database));

        Path cache = folder.resolve("bare.aot");
        new Command(with("-XX:AOTCacheOutput=" + cache, command))
                .run("{\"id\":1,\"query\":\"SELECT * FROM orders LIMIT 2\"}\n")
                .orFail();
        assertThat(cache).exists();
        return () -> with(CACHE_OPTION + cache, command);
    }

    /** With the runtime and options of a running Sluice. It is measured warm, so it needs no cache. */
    static ProcessBuilder overHttp(List<String> running, Database database) {
        List<String> command = javaOf(running);
        command.addAll(List.of("--class-path", System.getProperty("java.class.path"), BareHttpServer.class.getName()));
        command.addAll(arguments(database));
        return new ProcessBuilder(command);
    }

    private static List<String> javaOf(List<String> running) {
        List<String> command = new ArrayList<>(List.of(running.getFirst()));
        running.stream()
                .filter(word -> word.startsWith("-X") && !word.startsWith("-XX:SharedArchiveFile="))
                .forEach(command::add);
        return command;
    }

    private static List<String> arguments(Database database) {
        return List.of(
                "jdbc:postgresql://%s:%d/%s?sslmode=disable&user=%s"
                        .formatted(database.server().host(), database.server().port(), database.name(), Server.USER),
                Server.PASSWORD,
                Scratch.folder().resolve("trail").toString());
    }

    /** A cache takes classes only from jars. */
    private static String classPath(Path libraries, Path jar) throws IOException {
        String file = BareServer.class.getName().replace('.', '/') + ".class";
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.err, System.err, "-cf", jar.toString(), "-C", "target/test-classes", file))
                .isZero();
        try (Stream<Path> jars = Files.list(libraries)) {
            return jars.filter(each -> each.getFileName().toString().matches("(postgresql|jackson-core)-.*"))
                    .map(Path::toString)
                    .reduce(jar.toString(), (path, each) -> path + ":" + each);
        }
    }

    private static ProcessBuilder with(String option, List<String> command) {
        ProcessBuilder process = new ProcessBuilder(new ArrayList<>(command));
        process.command().add(1, option);
        return process;
    }
}
