package dev.sluice.it.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bootstrap.config.Quote;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class InitIT {
    private static final String ODD_PASSWORD = "k@9:/#?%z=+ x\"${y}\\";

    private final Sluice sluice = Sluice.withoutConfig();
    private final Path config = sluice.home().resolve(".config/sluice/config.toml");

    @Test
    void flagsLeadToAFirstQueryAndNeverOverwrite() throws IOException {
        Database db = Backend.SQLITE.newDatabase();
        db.execute("CREATE TABLE t (a int)", "INSERT INTO t VALUES (7)");
        Files.createDirectories(sluice.home().resolve("my data"));
        Files.copy(Path.of(db.name()), sluice.home().resolve("my data/shop.db"));

        assertThat(sluice.run("init", "--url", "my data/shop.db").orFail().out())
                .contains("Connected", "sluice register");
        String written = Files.readString(config);
        assertThat(written).contains("[connections.shop]", "env = \"local\"", "access = [\"read\"]");
        assertThat(sluice.run("call", "db_query", "query=SELECT a FROM t")
                        .orFail()
                        .out())
                .contains("[[7]]");

        assertThat(sluice.run("init", "--url", "my data/shop.db", "--name", "other")
                        .status())
                .isEqualTo(2);
        assertThat(config).hasContent(written);
    }

    @Test
    void aPasswordIsKeptPrivatelyBesideWhatDotEnvHeld() throws IOException {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute("CREATE ROLE odd_init LOGIN PASSWORD '" + ODD_PASSWORD + "'");
        Path dotEnv = sluice.write(".config/sluice/.env", "OTHER=1");
        Files.setPosixFilePermissions(dotEnv, PosixFilePermissions.fromString("rw-r--r--"));
        String[] init = {"init", "--url", db.url().replace(Server.USER, "odd_init"), "--env", "prod", "--password-stdin"
        };

        Command.Result wrong = new Command(sluice.process(init)).run("wrong-s3cret\n");
        assertThat(wrong.status()).isEqualTo(1);
        assertThat(wrong.toString()).contains("Could not connect").doesNotContain("s3cret");
        assertThat(config).doesNotExist();

        Command.Result right =
                new Command(sluice.process(init)).run(ODD_PASSWORD + "\n").orFail();
        assertThat(right + Files.readString(config)).doesNotContain("k@9");
        assertThat(Files.readString(config)).contains("\n# pseudonymize = [\"@personal\"]");
        assertThat(Files.readString(dotEnv)).startsWith("OTHER=1\n");
        for (Path file : List.of(config, dotEnv)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
        }
        assertThat(sluice.run("call", "db_query_prod", "query=SELECT 6 * 7")
                        .orFail()
                        .out())
                .contains("[[42]]");
    }

    @Test
    void withoutATerminalItNamesTheMissingFlag() {
        Command.Result result = sluice.run("init", "--url", "postgres://app:s3cret@127.0.0.1/shop");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("--env").doesNotContain("s3cret");
        assertThat(config).doesNotExist();
    }

    @Test
    void onATerminalItAsksAgainAndEchoesNoPassword() throws Exception {
        Database db = Backend.POSTGRESQL.newDatabase();
        Path screen = sluice.home().resolve("screen");
        ProcessBuilder init = sluice.process("init");
        String line = init.command().stream().map(Quote::forShell).collect(Collectors.joining(" "));
        Process terminal = init.command(Programs.find("script").toString(), "-qec", line, "/dev/null")
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile())
                .start();
        try (PrintStream keys = new PrintStream(terminal.getOutputStream(), true, UTF_8)) {
            for (List<String> step : List.of(
                    List.of("may hold a password): ", db.url().replace("@", ":" + Server.PASSWORD + "@")),
                    List.of("used for?", "prod-eu"),
                    List.of("Say what", "Prod"),
                    List.of("Name [", "shop"),
                    List.of("agent do?", "insert, update"),
                    List.of("as pseudonyms?", ""))) {
                Await.until(step.getFirst(), () -> Files.readString(screen).contains(step.getFirst()));
                keys.println(step.getLast());
            }
            assertThat(terminal.waitFor(Duration.ofMinutes(1))).isTrue();
        } finally {
            terminal.destroy();
        }
        assertThat(Files.readString(screen)).contains("Connected").doesNotContain(Server.PASSWORD);
        assertThat(Files.readString(config))
                .contains(
                        "env = \"prod\"",
                        "\npseudonymize = [\"@personal\"]",
                        "[\"read\", \"insert\", \"update\"]",
                        "${SLUICE_PASSWORD_SHOP}")
                .doesNotContain(Server.PASSWORD);
    }
}
