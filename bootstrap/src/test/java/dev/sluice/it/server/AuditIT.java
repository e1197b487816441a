package dev.sluice.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AuditIT {
    private final Database database = Backend.POSTGRESQL.newDatabase();
    private final Sluice sluice = Sluice.with(database.config("shop", "dev", "read", "insert"));

    @BeforeEach
    void fill() {
        database.execute("CREATE TABLE t (note text, password text)");
    }

    @Test
    void recordsTheCallWithoutItsValues() {
        database.execute("INSERT INTO t VALUES ('planted', 'planted'), ('planted', 'planted')");
        try (Session session = sluice.serve("--log-level", "debug")) {
            session.call(
                    "db_query",
                    "query",
                    "SELECT password FROM t WHERE note IN ('planted', ?)",
                    "params",
                    List.of("planted"),
                    "limit",
                    1);
            session.call("db_query", "query", "SELECT 'planted'::int").refused("database_error");
            session.call("db_query", "query", "SELECT 'planted");
            assertThat(session.traces()).doesNotContain("planted", Server.PASSWORD, Server.USER);
        }
        JsonNode line = sluice.audit().getFirst();
        assertThat(line.propertyNames())
                .containsExactly(
                        "v",
                        "id",
                        "ts",
                        "tool",
                        "connection",
                        "env",
                        "schema",
                        "target",
                        "statement",
                        "param_count",
                        "permissions",
                        "rows",
                        "truncated",
                        "masked",
                        "outcome",
                        "code",
                        "duration_ms");
        assertThat(line.toString())
                .contains(
                        "\"param_count\":1,\"permissions\":[\"read\"],\"rows\":1,\"truncated\":true,\"masked\":[\"password\"],\"outcome\":\"ok\"");
        assertThat(sluice.audit().get(1).get("outcome").asString()).isEqualTo("error");
    }

    @Test
    void onAFullDiskReadsGoOnAndWritesDoNotRun() throws IOException {
        Files.createDirectories(sluice.auditFolder());
        for (int day = -1; day <= 1; day++) {
            Files.createSymbolicLink(
                    sluice.auditFolder()
                            .resolve(LocalDate.now(ZoneId.systemDefault()).plusDays(day) + ".jsonl"),
                    Path.of("/dev/full"));
        }
        try (Session session = sluice.serve()) {
            session.call("db_write", "query", "INSERT INTO t VALUES ('x')").refused("audit_failed");
            assertThat(session.call("db_query", "query", "SELECT count(*) FROM t")
                            .json("rows"))
                    .isEqualTo("[[0]]");
            assertThat(session.stderr().lines()).singleElement().asString().contains("audit trail");
        }
    }

    @Test
    void eightServersShareOneTrail() {
        List<RawSession> servers = Stream.generate(sluice::serveRaw).limit(8).toList();
        servers.forEach(RawSession::initialize);
        // Longer than a page, so that a write that was not atomic would show.
        String query = "SELECT 1 FROM t WHERE note IN (" + "note, ".repeat(1_000) + "note)";
        IntStream.range(0, 50).forEach(id -> servers.forEach(server -> server.send(Rpc.query(id, query))));
        servers.forEach(RawSession::close);
        assertThat(sluice.audit())
                .extracting(line -> line.get("id"))
                .hasSize(400)
                .doesNotHaveDuplicates();
    }

    @Test
    void aKillInMidWriteLeavesNoWriteUnrecorded() {
        RawSession server = sluice.serveRaw();
        IntStream.range(0, 400)
                .forEach(id -> server.send(Rpc.call(id, "db_write", "{\"query\":\"INSERT INTO t VALUES ('x')\"}")));
        IntStream.range(0, 20).forEach(_ -> server.receive());
        server.process().destroyForcibly().onExit().join();
        sluice.run("call", "db_list").orFail();
        List<String> lines = sluice.auditText().lines().toList();
        long applied = Long.parseLong(database.execute("SELECT count(*) FROM t").strip());
        assertThat(applied)
                .isBetween(
                        20L,
                        lines.stream()
                                .filter(line -> line.endsWith("\"outcome\":\"intent\"}"))
                                .count());
        assertThat(Answer.parse(lines.getLast()).get("tool").asString()).isEqualTo("db_list");
    }
}
