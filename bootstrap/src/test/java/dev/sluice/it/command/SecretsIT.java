package dev.sluice.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsIT {
    @Test
    void aRejectedPasswordIsFetchedAgain() {
        Database db = Backend.POSTGRESQL.newDatabase();
        Sluice sluice = Sluice.with(
                db.config("shop", "prod", "read").replaceFirst("password = .*", "password_command = ['./rotate']"));
        sluice.write(".config/sluice/rotate", """
                #!/bin/sh
                if [ -e ran ]; then echo "$%s"; else : > ran; echo expired-s3cret; fi
                """.formatted(Sluice.PASSWORD_VARIABLE))
                .toFile()
                .setExecutable(true);

        try (Session session = sluice.serve()) {
            assertThat(session.call("db_query_prod", "query", "SELECT 1").json("rows"))
                    .isEqualTo("[[1]]");
            assertThat(session.traces()).doesNotContain("s3cret", Server.PASSWORD);
        }
    }

    @Test
    void theSecretServiceKeepsAPassword() throws IOException {
        Database db = Backend.POSTGRESQL.newDatabase();
        Sluice sluice = Sluice.withoutConfig();
        Path socket = sluice.home().resolve("bus");
        sluice.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + socket)
                .env("XDG_RUNTIME_DIR", sluice.home().toString());
        // Stands in front of the real secret-tool, to show what other users could see of it.
        sluice.write("bin/secret-tool", """
                #!/bin/sh
                echo "$@" >> "$HOME/arguments"
                exec %s "$@"
                """.formatted(Programs.find("secret-tool")))
                .toFile()
                .setExecutable(true);
        sluice.env("PATH", sluice.home().resolve("bin") + ":/usr/bin:/bin");
        String[] init = {"init", "--url", db.url(), "--env", "prod", "--name", "shop", "--password-stdin", "--keyring"};

        Command.Result noKeyring = new Command(sluice.process(init)).run(Server.PASSWORD);
        assertThat(noKeyring.status()).isEqualTo(1);
        assertThat(noKeyring.err()).contains("keyring did not keep", "Nothing was written");

        Path busConfig = sluice.write("bus.xml", """
                <busconfig>
                  <listen>unix:path=%s</listen>
                  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
                </busconfig>
                """.formatted(socket));
        List<Process> daemons = new ArrayList<>();
        try {
            daemons.add(start(sluice, "dbus-daemon", "--nofork", "--config-file=" + busConfig));
            Await.until("the bus", () -> Files.exists(socket));
            daemons.add(start(sluice, "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"));
            Await.until(
                    "the keyring",
                    () -> new Command(sluice.process()
                                            .command(
                                                    Programs.find("secret-tool").toString(),
                                                    "store",
                                                    "--label=ready",
                                                    "ready",
                                                    "yes"))
                                    .run("x")
                                    .status()
                            == 0);

            new Command(sluice.process(init)).run(Server.PASSWORD).orFail();
            assertThat(sluice.home().resolve(".config/sluice/.env")).doesNotExist();
            // As a client starts it: with what `sluice register` passes on, and no bus address.
            sluice.env("DBUS_SESSION_BUS_ADDRESS", null);
            assertThat(sluice.run("call", "db_query_prod", "query=SELECT 1")
                            .orFail()
                            .out())
                    .contains("[[1]]");

            String config = Files.readString(sluice.home().resolve(".config/sluice/config.toml"));
            assertThat(sluice.run("remove", "shop").orFail().out()).contains("from the keyring");
            sluice.write(".config/sluice/config.toml", config);
            assertThat(sluice.run("doctor").out()).contains("has no password");
        } finally {
            daemons.forEach(daemon -> daemon.destroyForcibly().onExit().join());
        }
        assertThat(sluice.run("doctor").out()).contains("FAIL", "secret-tool store");
        assertThat(Files.readString(sluice.home().resolve("arguments")))
                .contains("store", "lookup")
                .doesNotContain(Server.PASSWORD);
    }

    private static Process start(Sluice sluice, String program, String... arguments) throws IOException {
        ProcessBuilder process = sluice.process(arguments);
        process.command().set(0, Programs.find(program).toString());
        return process.redirectInput(sluice.write("unlock", "keyring password").toFile())
                .redirectErrorStream(true)
                .redirectOutput(sluice.home().resolve(program + ".log").toFile())
                .start();
    }
}
