package dev.sluice.it.install;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Session;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallIT {
    private static final Path JDK = Path.of(System.getProperty("java.home"));

    private final Path folder = Scratch.folder();
    private final Path prefix = folder.resolve("it's my $prefix");
    private final Path command = prefix.resolve("bin/sluice");

    @Test
    void aCloneInstallsAndUpgradesUnderARunningServerAndSoDoesTheArchive() throws IOException {
        assumeTrue(Files.exists(Sluice.CHECKOUT.resolve(".git")), "This copy is no git checkout");
        Path clone = folder.resolve("my clone");
        Command.of("git", "clone", "--quiet", Sluice.CHECKOUT.toString(), clone.toString())
                .run()
                .orFail();

        Command.Result first = launcherIn(clone, "--version").run().orFail();
        assertThat(first.out().lines()).singleElement().asString().containsIgnoringCase("sluice");
        assertThat(first.err()).contains("building");
        assertThat(launcherIn(clone, "--version").run().err()).isEmpty();

        Path stale = Files.createFile(clone.resolve("bootstrap/target/lib/dropped-1.0.jar"));
        Path source = clone.resolve("adapters-outbound-state/src/main/java/module-info.java");
        Files.writeString(source, "\n", StandardOpenOption.APPEND);
        Path jdk = jdkWhoseJlinkFails();
        assertThat(install(clone, jdk).err()).contains("building", "will run on the JDK itself");
        assertThat(stale).doesNotExist();
        Path old = versions().getFirst();
        assertThat(old.resolve("start.jsa")).isNotEmptyFile();

        try (Session running = userOf(Backend.SQLITE.newDatabase().config("shop", "prod", "read"))
                .serve()) {
            assertThat(install(clone, JDK).err()).doesNotContain("sluice:", "JDK itself");
            assertThat(versions()).hasSize(2).contains(old);
            assertThat(running.call("db_query_prod", "query", "SELECT 7").json("rows"))
                    .isEqualTo("[[7]]");
        }
        Command.of("rm", "-rf", clone.toString()).run().orFail();

        installTheReleaseArchiveWithNoJava();
        assertThat(jdk.resolve("release"))
                .as("the JDK that a removed version linked to")
                .exists();
        assertThat(versions()).hasSize(1).doesNotContain(old);
        assertThat(versions().getFirst().resolve("training")).doesNotExist();
        assertThat(versions().getFirst().resolve("training.log"))
                .content()
                .as("the answers to scripts/training/requests.jsonl")
                .contains("\"isError\":false")
                .doesNotContain("\"isError\":true", "\"error\":");
        assertThat(versions().getFirst()).isDirectoryContaining("glob:**/libsqlitejdbc.*");

        assertEveryDriverRuns();
        assertTheSharedServerRuns();
        assertADamagedCacheIsIgnored();
        assertItUninstallsItself();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --prefix            | needs a folder
            --prefix=           | needs a folder
            --prefix=a:b        | cannot run from a path with
            --prefix=file       | is a file
            --prefix=file/below | cannot write to
            --prefix=taken      | is not an install of Sluice
            --prefx=a           | does not take '--prefx=a'
            """)
    void aBadOptionIsRefusedWithItsCause(String argument, String cause) {
        Sluice sluice = Sluice.withoutConfig();
        sluice.write("file", "");
        Path foreign = sluice.write("taken/bin/sluice", "another program");
        Command.Result result = sluice.run("install", argument);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
        assertThat(foreign).hasContent("another program");
    }

    @Test
    void uninstallLeavesAnotherProgramOfTheSameName() {
        Sluice sluice = Sluice.withoutConfig();
        Path foreign = sluice.write(".local/bin/sluice", "another program");
        assertThat(sluice.run("uninstall").err()).contains("is not an install of Sluice");
        assertThat(foreign).hasContent("another program");
    }

    @Test
    void theLauncherWorksThroughALinkWhateverOtherProgramsAskOfTheJvm() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Sluice.CHECKOUT.resolve("sluice"));
        Command.Result result = Sluice.withoutConfig()
                .command(link)
                .env("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -verbose:class")
                .run("--version");
        assertThat(result.orFail().out()).hasLineCount(1);
        assertThat(result.err()).isEmpty();
    }

    /** As conda-forge's does, which has no jmods and cannot link from its own image. */
    private Path jdkWhoseJlinkFails() throws IOException {
        Path jdk = folder.resolve("my jdk");
        Files.createDirectories(jdk.resolve("bin"));
        for (String file : List.of("release", "lib", "conf", "bin/java", "bin/javac", "bin/jar")) {
            Files.createSymbolicLink(jdk.resolve(file), JDK.resolve(file));
        }
        assertThat(Files.writeString(jdk.resolve("bin/jlink"), "#!/bin/sh\nexit 1\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        return jdk;
    }

    private void installTheReleaseArchiveWithNoJava() throws IOException {
        if (System.getProperty("quick") != null) {
            Command.of(Sluice.CHECKOUT.resolve("scripts/archive").toString())
                    .run()
                    .orFail();
        }
        Path archive = Path.of("target", "sluice-" + System.getProperty("sluice.version") + ".tar.gz");
        Path release = Files.createDirectory(folder.resolve("my release"));
        Command.of("tar", "-xzf", archive.toAbsolutePath().toString(), "--strip-components=1")
                .in(release)
                .run()
                .orFail();
        Sluice user = userOf("").command(release.resolve("sluice"));
        assertThat(user.env("SLUICE_JAVA_OPTS", "-XshowSettings:properties")
                        .run("--version")
                        .orFail()
                        .err())
                .contains("java.home = " + release.resolve("runtime"));
        user.env("SLUICE_JAVA_OPTS", null).env("PATH", "/usr/bin:/bin");
        assertThat(user.run("install", "--prefix", prefix.toString()).orFail().err())
                .doesNotContain("sluice:");
        Command.of("rm", "-rf", release.toString()).run().orFail();
    }

    private void assertItUninstallsItself() throws IOException {
        Sluice user = userOf(Backend.SQLITE.newDatabase().config("shop", "dev", "read"));
        user.run("call", "db_query", "query=SELECT 7").orFail();
        user.run("register", "codex", "--write").orFail();
        Path config = user.home().resolve(".config/sluice/config.toml");
        Path script = Files.copy(command, folder.resolve("script"), StandardCopyOption.COPY_ATTRIBUTES);
        try (Session running = user.serve()) {
            assertThat(user.run("uninstall").orFail().out()).contains(versions().getFirst() + " (a running server");
            assertThat(command).doesNotExist();
            assertThat(running.call("db_query", "query", "SELECT 7").json("rows"))
                    .isEqualTo("[[7]]");
        }
        Files.move(script, command);
        assertThat(user.run("uninstall").orFail().out())
                .contains(config + " (the config)", ".local/state/sluice (the audit", ".codex/config.toml");
        assertThat(command).doesNotExist();
        assertThat(prefix.resolve("lib")).isEmptyDirectory();
        assertThat(config).isNotEmptyFile();
        assertThat(user.audit()).isNotEmpty();
    }

    /** A JDK module that the trimmed runtime lacks shows only when a driver reaches for it. */
    private void assertEveryDriverRuns() throws IOException {
        Database postgres = Backend.POSTGRESQL.newDatabase();
        String tls = postgres.url() + "?sslmode=verify-full&sslrootcert=" + Certificates.CA;
        StringBuilder config =
                new StringBuilder(postgres.config("postgresql", "dev", "read").replace(postgres.url(), tls));
        List<String> names = new ArrayList<>(List.of("postgresql"));
        for (Backend backend :
                List.of(Backend.MYSQL, Backend.MARIADB, Backend.REDIS, Backend.MONGODB, Backend.ELASTICSEARCH)) {
            names.add(backend.name().toLowerCase(Locale.ROOT));
            config.append(backend.newDatabase().config(names.getLast(), "dev", "read"));
        }
        Path log = folder.resolve("classes.log");
        try (Session session = userOf(config.toString())
                .env("SLUICE_JAVA_OPTS", "-Xlog:class+load:file=" + log)
                .serve()) {
            names.forEach(name -> assertThat(
                            session.call("db_schema", "connection", name).json())
                    .isNotEmpty());
            assertThat(session.stderr()).isEmpty();
        }
        List<String> loaded = Files.readAllLines(log);
        assertTheCacheServesEveryEngine(loaded);
        assertThat(loaded)
                .as("what only the shared server needs, and the JDK's reader of a module path")
                .noneMatch(Pattern.compile(
                                "\\] (org.eclipse.jetty|com.nimbusds|io.micrometer.core|dev.sluice.adapter.web|jdk.internal.module.ModuleInfo )")
                        .asPredicate());
    }

    private void assertTheSharedServerRuns() {
        String config = Backend.SQLITE.newDatabase().config("shop", "dev", "read") + "who = ['ana']\n";
        try (SharedServer server = new SharedServer(userOf(config + SharedServer.TABLE + "auditors = ['ana']\n"))) {
            String token = server.token("ana");
            assertThat(server.call(token, "db_query", "query", "SELECT 7").json("rows"))
                    .isEqualTo("[[7]]");
            for (String path : List.of("/metrics", "/sign-in")) {
                assertThat(SharedServer.send(server.request(path, token)).statusCode())
                        .as(path)
                        .isEqualTo(200);
            }
        }
    }

    /** A driver's class comes from the recorded list, an adapter's from its jar, and the rest from training. */
    private static void assertTheCacheServesEveryEngine(List<String> loaded) {
        for (String prefix : List.of(
                "dev.sluice.",
                "org.postgresql.",
                "com.mysql.",
                "org.mariadb.",
                "io.lettuce.",
                "com.mongodb.",
                "sun.security.ssl.")) {
            List<String> classes = loaded.stream()
                    .filter(line -> line.contains("] " + prefix) && !line.contains("$$"))
                    .toList();
            assertThat(classes)
                    .filteredOn(line -> line.contains("source: shared"))
                    .as("cached classes of %s; scripts/record-classes renews the list", prefix)
                    .hasSizeGreaterThan(classes.size() * 3 / 4);
        }
    }

    private void assertADamagedCacheIsIgnored() throws IOException {
        Sluice user = userOf(Backend.SQLITE.newDatabase().config("shop", "dev", "read"));
        Command.Result expected = user.run("call", "db_query", "query=SELECT 7").orFail();

        byte[] whole = Files.readAllBytes(cache());
        Map<String, byte[]> damaged = new LinkedHashMap<>();
        damaged.put("empty", new byte[0]);
        damaged.put("truncated", Arrays.copyOf(whole, whole.length / 2));
        for (int position : List.of(100, whole.length / 4, whole.length / 2, whole.length - 2_000_000)) {
            byte[] overwritten = whole.clone();
            Arrays.fill(overwritten, position, position + 1_000_000, (byte) 0x55);
            damaged.put("overwritten at " + position, overwritten);
        }
        // The header names the JVM that wrote it, as in "OpenJDK 64-Bit Server VM (25.0.1+8-LTS)".
        String text = new String(whole, ISO_8859_1);
        damaged.put(
                "from another JDK", text.replace("Server VM (", "Server VM [").getBytes(ISO_8859_1));
        for (Map.Entry<String, byte[]> damage : damaged.entrySet()) {
            Files.delete(cache());
            Files.write(cache(), damage.getValue());
            assertThat(user.run("call", "db_query", "query=SELECT 7"))
                    .as(damage.getKey())
                    .isEqualTo(expected);
        }
        Files.delete(cache());
        assertThat(user.run("call", "db_query", "query=SELECT 7")).as("missing").isEqualTo(expected);
    }

    /** Someone with no Java, and no other program either. */
    private Sluice userOf(String config) {
        return Sluice.with(config).command(command).env("JAVA_HOME", null).env("PATH", "/nonexistent");
    }

    private Command.Result install(Path from, Path jdk) {
        Command launcher = launcherIn(from, "install", "--prefix", prefix.toString());
        launcher.process().environment().put("JAVA_HOME", jdk.toString());
        return launcher.run().orFail();
    }

    /** With the developer's own environment, since Maven needs its settings. */
    private static Command launcherIn(Path from, String... arguments) {
        Command launcher = Command.of("./sluice").in(from);
        launcher.process().command().addAll(List.of(arguments));
        launcher.process().environment().remove("SLUICE_BUILD");
        return launcher;
    }

    private Path cache() throws IOException {
        return versions().getFirst().resolve("start.jsa");
    }

    private List<Path> versions() throws IOException {
        try (Stream<Path> entries = Files.list(prefix.resolve("lib/sluice"))) {
            return entries.toList();
        }
    }
}
