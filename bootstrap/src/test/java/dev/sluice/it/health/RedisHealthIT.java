package dev.sluice.it.health;

import static dev.sluice.it.health.Patient.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** On a server of its own, since its counters and settings are the whole server's. */
class RedisHealthIT {
    @Test
    void eachTroubleIsFound() throws IOException {
        try (Server server = Backend.REDIS.start("--slowlog-log-slower-than", "100000000")) {
            Database database = server.database("0");
            database.execute("ACL SETUSER plain on >" + Server.PASSWORD + " ~* +@read +select +ping");
            String plain = database.config("plain", "prod", "read").replace("redis://", "redis://plain@")
                    + "password = \"${" + Sluice.PASSWORD_VARIABLE + "}\"\n";
            try (Patient patient = new Patient(database, "", plain)) {
                patient.assertHealthy();
                assertThat(Patient.notChecked(patient.ask("plain", "")))
                        .contains("memory", "client_backlog", "slow_command");
                assertThat(Patient.notChecked(patient.ask("all", "slow"))).containsExactly("latency");
                keysAndCommands(database, patient);
                clients(database, patient);
                limits(database, patient);
                replication(database, patient);
            }
        }
    }

    private static void keysAndCommands(Database database, Patient patient) {
        database.execute(
                "CONFIG SET slowlog-log-slower-than 50000",
                "CONFIG SET latency-monitor-threshold 50",
                "EVAL \"for i = 1, 5000 do redis.call('SET', 'user:' .. i .. ':cart', string.rep('x', 500)) end\" 0",
                "EVAL \"for i = 1, 50 do redis.call('SET', 'session:' .. i, 'a') end\" 0",
                "MSET vault:1 a session:" + SECRET + " a user:" + SECRET + " a " + SECRET + " a",
                "EVAL \"local t = redis.call('TIME') repeat local n = redis.call('TIME')"
                        + " until (n[1] - t[1]) * 1e6 + n[2] - t[2] > 150000\" 1 user:" + SECRET + " " + SECRET,
                "CONFIG SET slowlog-log-slower-than 0",
                "GET vault:1",
                "CONFIG SET slowlog-log-slower-than 100000000");
        JsonNode largest = patient.ask("all", "space").at("/key_patterns/0");
        assertThat(largest.get("pattern").asString()).isEqualTo("user:*:cart");
        assertThat(largest.get("estimated_keys").asLong()).isBetween(4_900L, 5_054L);
        assertThat(patient.ask("all", "space").get("key_patterns").valueStream().skip(1))
                .as("a few masked keys must not pass for large ones")
                .allMatch(other -> other.get("estimated_bytes").asLong() < 100_000);
        assertThat(largest.get("sampled_keys").asLong()).isLessThan(2_500);
        assertThat(patient.findings("slow", "slow_command").toString()).contains("EVAL user:*");
        assertThat(patient.ask("all", "slow").toString()).contains("GET vault:*", "\"event\":\"command\"");
        patient.assertNothingLeaks();
    }

    private static void clients(Database database, Patient patient) throws IOException {
        database.execute("SETRANGE large 10000000 x");
        try (Socket deaf = send(database, "GET large\r\n".repeat(4));
                Socket _ = send(database, "BLPOP jobs:" + SECRET + " 0\r\n")) {
            Await.until(
                    "a blocked client",
                    () -> patient.ask("all", "activity")
                            .at("/blocked_clients/0/command")
                            .asString("")
                            .equals("blpop"));
            assertThat(patient.finding("", "client_backlog").get("fix").asString())
                    .matches("CLIENT KILL ID [0-9]+");
            patient.assertNothingLeaks();
            assertThat(patient.ask("all", "activity").get("clients").findValuesAsString("command"))
                    .contains("get")
                    .doesNotContain("client|list");
            patient.mend("activity", "client_backlog", "");
            assertThat(deaf.getInputStream().readAllBytes().length).isLessThan(40_000_000);
        }
    }

    private static void limits(Database database, Patient patient) throws IOException {
        database.execute("CONFIG SET maxmemory 12mb");
        assertThat(patient.finding("", "memory").get("severity").asString()).isEqualTo("critical");
        database.execute("CONFIG SET maxmemory-policy allkeys-lru", "SET one more");
        assertThat(patient.finding("", "eviction").at("/measured/evicted_keys").asLong())
                .isPositive();
        assertThat(patient.findings("", "memory")).isEmpty();
        database.execute("CONFIG SET maxmemory 0");

        try (Socket admin = send(database, "CONFIG SET maxclients 4\r\n")) {
            assertThat(patient.finding("", "connections").at("/measured/limit").asInt())
                    .isEqualTo(4);
            admin.getOutputStream().write("CONFIG SET maxclients 100\r\n".getBytes(UTF_8));
            assertThat(new String(admin.getInputStream().readNBytes(10), UTF_8)).isEqualTo("+OK\r\n+OK\r\n");
        }

        Files.createDirectory(
                Path.of(database.execute("CONFIG GET dir").lines().toList().getLast(), "dump.rdb"));
        database.execute("BGSAVE");
        assertThat(patient.finding("", "persistence")
                        .at("/measured/rdb_last_bgsave_status")
                        .asString())
                .isEqualTo("err");
    }

    private static void replication(Database database, Patient patient) {
        try (Server other = Backend.REDIS.start()) {
            database.execute("CONFIG SET repl-diskless-sync-delay 0");
            other.database("0")
                    .execute("REPLICAOF 127.0.0.1 " + database.server().port());
            Await.until(
                    "the replica", () -> database.execute("INFO replication").contains("state=online"));
            patient.assertFoundFrom("replication_lag", 0, 10);
            assertThat(patient.findings("", "replication_lag")).isEmpty();

            other.database("0").execute("REPLICAOF NO ONE", "CONFIG SET requirepass other");
            database.execute("REPLICAOF 127.0.0.1 " + other.port());
            assertThat(patient.finding("", "replication_stopped").toString()).doesNotContain("127.0.0.1");
            database.execute("REPLICAOF NO ONE");
        }
    }

    private static Socket send(Database database, String commands) throws IOException {
        Socket socket = new Socket(database.server().host(), database.server().port());
        socket.getOutputStream().write(commands.getBytes(UTF_8));
        return socket;
    }
}
