package dev.sluice.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LifetimeIT {
    private final Database database = Backend.POSTGRESQL.newDatabase();
    private final Sluice sluice =
            Sluice.with("[limits]\ntimeout_ms = 600000\n" + database.config("shop", "dev", "read"));

    @AfterEach
    void leavesNoSession() {
        Await.until(
                "the sessions to end",
                () -> database.execute(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()")
                        .strip()
                        .equals("0"));
    }

    @Test
    void closedInputAnswersWhatWasAcceptedAndEnds() {
        RawSession server = sluice.serveRaw();
        IntStream.range(0, 20)
                .forEach(id -> server.send(Rpc.query(id, "SELECT count(*) FROM generate_series(1, 50000)")));
        server.closeInput();
        for (int i = 0; i < 20; i++) {
            assertThat(Rpc.answer(server.receive()).json("rows")).isEqualTo("[[50000]]");
        }
        assertThat(server.receiveLine()).isNull();
        assertThat(server.awaitExit()).isZero();
        assertThat(server.stderr()).isEmpty();
    }

    @Test
    void aSignalStopsTheRunningStatement() {
        RawSession server = sluice.serveRaw();
        server.send(Rpc.query(1, Rpc.ENDLESS));
        Rpc.awaitEndless(database, 1);
        server.process().toHandle().destroy();
        assertThat(Rpc.answer(server.receive()).refused("timeout")).contains("cancelled");
        assertThat(server.awaitExit()).isEqualTo(128 + 15);
        assertThat(sluice.audit()).hasSize(1);
    }

    @Test
    void aDeadParentEndsItThoughItsInputStaysOpen() throws IOException {
        Path requests = sluice.write("requests", Rpc.query(1, Rpc.ENDLESS) + "\n");
        ProcessBuilder parent = sluice.process();
        parent.command()
                .addAll(0, List.of("sh", "-c", "tail -f \"$0\" | \"$@\" >/dev/null & wait", requests.toString()));
        Process shell = parent.start();
        Rpc.awaitEndless(database, 1);
        List<ProcessHandle> children = shell.children().toList();
        try {
            ProcessHandle jvm = children.stream()
                    .filter(child -> child.info().command().orElse("").endsWith("java"))
                    .findFirst()
                    .orElseThrow();
            shell.toHandle().destroyForcibly();
            // Where nothing reaps orphans the process lingers as a zombie, which has no command.
            Await.until("the server to end", () -> jvm.info().command().isEmpty());
        } finally {
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
