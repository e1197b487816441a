package dev.sluice.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What every engine must do alike when the network fails it. */
class NetworkFaultIT {
    /** Only the hosts file that Sluice's JVM is given knows this name, and it knows no other. */
    private static final String HOST = "planted-host.test";

    private static final String UNKNOWN_HOST = "planted-nowhere.test";
    private static final int STUCK_CALLS = 12;

    private final StringBuilder answers = new StringBuilder();

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "REDIS", "MONGODB", "OPENSEARCH"})
    void aBrokenConnectionHoldsUpNothingAndNamesNoHost(Backend backend) {
        Language language = Language.of(backend);
        Database database = backend.newDatabase();
        String table = database.name() + "-items";
        table = language == Language.SEARCH ? table : "items";
        database.execute(language.create(table, "label", List.of("one", "two")).toArray(String[]::new));
        Map<String, Object> read = language.read(table, 2);

        try (FaultProxy stuck = new FaultProxy(database.server());
                FaultProxy flaky = new FaultProxy(database.server())) {
            String patient = "limits = { timeout_ms = 600000, connect_timeout_ms = 60000 }\n";
            Sluice sluice = Sluice.with(database.config("healthy", "dev", "read")
                    + config(database, "stuck", HOST + ":" + stuck.port()) + patient
                    + config(database, "flaky", HOST + ":" + flaky.port()) + "limits = { timeout_ms = 1000 }\n"
                    + config(database, "closed", HOST + ":" + Scratch.port())
                    + config(database, "unknown", UNKNOWN_HOST));
            Path hosts = sluice.write("hosts", "127.0.0.1 " + HOST + " localhost");
            RawSession server = sluice.env("SLUICE_JAVA_OPTS", "-Djdk.net.hosts.file=" + hosts)
                    .serveRaw("--log-level", "debug");
            server.initialize();

            // From here on, more calls than the pool holds wait on a server that never answers.
            call(server, "stuck", read).json();
            stuck.stall();
            IntStream.range(0, STUCK_CALLS).forEach(id -> send(server, "stuck" + id, "stuck", read));

            assertThat(call(server, "healthy", read).text()).contains("one", "two");
            call(server, "closed", read).refused("unavailable");
            call(server, "unknown", read).refused("unavailable");
            for (Runnable fault : List.<Runnable>of(flaky::stall, flaky::drip, flaky::refuse)) {
                fault.run();
                assertThat(call(server, "flaky", read).code()).isIn("timeout", "unavailable");
                flaky.refuse();
            }

            server.process().toHandle().destroy();
            for (String line = server.receiveLine(); line != null; line = server.receiveLine()) {
                answers.append(line);
            }
            assertThat(server.awaitExit()).isEqualTo(128 + 15);
            assertThat(sluice.audit())
                    .filteredOn(line -> line.path("connection").asString().equals("stuck"))
                    .hasSize(1 + STUCK_CALLS);
            assertThat(answers + server.stderr() + sluice.log() + sluice.auditText())
                    .doesNotContain("planted-", "127.0.0.1", Server.USER, Server.PASSWORD);
        }
    }

    /** MongoDB ends a read when its client goes, but not a write. */
    @Test
    void aSignalStopsAWriteOnMongoDb() {
        Database database = Backend.MONGODB.newDatabase();
        List<String> labels = Collections.nCopies(20_000, "x");
        database.execute(Language.MONGO.create("items", "label", labels).toArray(String[]::new));
        RawSession server = Sluice.with(
                        database.config("main", "dev", "read", "update") + "limits = { timeout_ms = 600000 }\n")
                .serveRaw();
        String running = "{currentOp: 1, op: 'update', ns: '" + database.name() + ".items'}";
        BooleanSupplier busy =
                () -> database.server().database("admin").execute(running).contains("opid");

        server.send("""
                {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"db_write","arguments":{"target":"items",\
                "query":{"op":"update","filter":{},"many":true,\
                "update":[{"$set":{"n":{"$sum":{"$range":[{"$strLenCP":"$label"},300000]}}}}]}}}}""");
        Await.until("the write to start", busy::getAsBoolean);
        server.process().toHandle().destroy();

        answer(server.receive()).refused("outcome_unknown");
        assertThat(server.awaitExit()).isEqualTo(128 + 15);
        Await.until("the write to stop", Duration.ofSeconds(10), () -> !busy.getAsBoolean());
    }

    private static String config(Database database, String name, String address) {
        return new Database(database.server(), database.name(), address).config(name, "dev", "read");
    }

    /** The next answer must be this call's. */
    private Answer call(RawSession server, String connection, Map<String, Object> arguments) {
        send(server, connection, connection, arguments);
        JsonNode response = server.receive();
        answers.append(response);
        assertThat(response.path("id").asString()).as(response::toString).isEqualTo(connection);
        return answer(response);
    }

    private static void send(RawSession server, String id, String connection, Map<String, Object> more) {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("connection", connection);
        server.send("""
                {"jsonrpc":"2.0","id":"%s","method":"tools/call","params":{"name":"db_query","arguments":%s}}\
                """.formatted(id, JsonMapper.shared().writeValueAsString(arguments)));
    }

    private static Answer answer(JsonNode response) {
        return new Answer(
                response.at("/result/content/0/text").asString(),
                response.at("/result/isError").asBoolean());
    }
}
