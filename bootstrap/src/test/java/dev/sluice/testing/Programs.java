package dev.sluice.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds the server programs that {@code scripts/install-servers} provides. */
public final class Programs {
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    /** Root's home is closed to the user that some servers run as. */
    private static final Path CACHE = Optional.ofNullable(System.getenv("SLUICE_TEST_SERVERS"))
            .map(Path::of)
            .orElse(
                    ROOT
                            ? Path.of("/var/cache/sluice/servers")
                            : Path.of(System.getProperty("user.home"), ".cache/sluice/servers"));

    private Programs() {}

    /** Skips the test if the program is missing, or fails it under {@code CI=true}. */
    public static Path find(String name) {
        return folders()
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> missing(name));
    }

    /** A program of one cached package, where another product may use the same name. */
    public static Path find(String cachedPackage, String name) {
        Path program = CACHE.resolve(cachedPackage).resolve("bin").resolve(name);
        return Files.isExecutable(program) ? program : missing(cachedPackage);
    }

    private static Stream<Path> folders() {
        Stream<Path> installed = Stream.concat(children(CACHE), children(Path.of("/usr/lib/postgresql")));
        Stream<Path> path =
                Arrays.stream((System.getenv("PATH") + ":/usr/sbin").split(":")).map(Path::of);
        return Stream.concat(path, installed.map(prefix -> prefix.resolve("bin")));
    }

    private static Stream<Path> children(Path folder) {
        String[] names = folder.toFile().list();
        return names == null
                ? Stream.empty()
                : Arrays.stream(names).sorted(Comparator.reverseOrder()).map(folder::resolve);
    }

    private static Path missing(String name) {
        String reason = name + " is not installed; scripts/install-servers installs it";
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(reason);
        }
        return skip(reason);
    }

    static Path skip(String reason) {
        System.err.println("SKIPPED: " + reason);
        return Assumptions.abort(reason);
    }
}
