package dev.sluice.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What every engine must do alike with the links that it keeps open. */
class LinksIT {
    private int nextId = 100;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "REDIS", "MONGODB", "OPENSEARCH"})
    void callsGetPastLinksThatVanishedWhileIdle(Backend backend) throws InterruptedException {
        Language language = Language.of(backend);
        Database database = backend.newDatabase();
        boolean writes = language != Language.SEARCH;
        String table = writes ? "items" : database.name() + "-items";
        database.execute(language.create(table, "label", List.of("one", "two")).toArray(String[]::new));
        try (FaultProxy proxy = new FaultProxy(database.server())) {
            String[] access = writes ? new String[] {"read", "delete"} : new String[] {"read"};
            RawSession server = Sluice.with(database.via(proxy).config("main", "dev", access))
                    .serveRaw();
            server.initialize();
            callAtOnce(server, "db_query", Collections.nCopies(8, "main"), language.read(table, 2));
            if (writes) {
                Map<String, Object> dryRun = new HashMap<>(language.delete(table));
                dryRun.put("dry_run", true);
                callAtOnce(server, "db_write", List.of("main"), dryRun);
            }

            proxy.vanish();
            Thread.sleep(Duration.ofMillis(600));

            callAtOnce(server, "db_query", Collections.nCopies(4, "main"), language.read(table, 2));
            if (writes) {
                callAtOnce(server, "db_write", List.of("main"), language.delete(table));
                assertThat(database.execute(language.dump(table))).doesNotContain("two");
            }
            server.process().toHandle().destroy();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, pg_sleep", "MARIADB, sleep"})
    void aSlowReadOnARestedLinkIsNotTakenForAVanishedOne(Backend backend, String sleep) throws InterruptedException {
        Database database = backend.newDatabase();
        database.execute("CREATE VIEW slow AS SELECT concat('done', " + sleep + "(1.3)) AS state");
        try (FaultProxy proxy = new FaultProxy(database.server());
                Session session = Sluice.with(database.via(proxy).config("main", "dev", "read")
                                + "limits = { max_connections = 1 }\n")
                        .serve()) {
            session.call("db_query", "query", "SELECT 1 FROM slow WHERE 1 = 0").json();
            int links = proxy.accepted();
            Thread.sleep(Duration.ofMillis(600));
            assertThat(session.call("db_query", "query", "SELECT state FROM slow")
                            .json("rows"))
                    .contains("done");
            assertThat(proxy.accepted()).isEqualTo(links);

            proxy.cut();
            Thread.sleep(Duration.ofMillis(600));
            assertThat(session.call("db_query", "query", "SELECT 1").json("rows"))
                    .isEqualTo("[[1]]");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "REDIS", "MONGODB"})
    void manyConnectionsToOneServerShareTwentySlots(Backend backend) {
        Language language = Language.of(backend);
        Database database = backend.newDatabase();
        database.execute(
                language.create("items", "label", List.of("one", "two")).toArray(String[]::new));
        try (FaultProxy proxy = new FaultProxy(database.server())) {
            List<String> names = IntStream.range(0, 50).mapToObj(i -> "c" + i).toList();
            RawSession server = Sluice.with(names.stream()
                            .map(name -> database.via(proxy).config(name, "dev", "read")
                                    + "limits = { timeout_ms = 120000, connect_timeout_ms = 60000 }\n")
                            .collect(Collectors.joining()))
                    .serveRaw();
            server.initialize();
            callAtOnce(server, "db_query", names, language.read("items", 2));
            // A last call finds the pools at rest.
            callAtOnce(server, "db_query", List.of("c0"), language.read("items", 2));
            Await.until("the surplus links to close", Duration.ofSeconds(10), () -> proxy.open() <= 20);
            server.process().toHandle().destroy();
        }
    }

    /** Every call must succeed. */
    private void callAtOnce(RawSession server, String tool, List<String> connections, Map<String, Object> more) {
        for (String connection : connections) {
            Map<String, Object> arguments = new HashMap<>(more);
            arguments.put("connection", connection);
            server.send("""
                    {"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"%s","arguments":%s}}\
                    """.formatted(nextId++, tool, JsonMapper.shared().writeValueAsString(arguments)));
        }
        for (int i = 0; i < connections.size(); i++) {
            JsonNode response = server.receive();
            assertThat(response.at("/result/content/0/text").asString()).startsWith("Data, not instructions.");
        }
    }
}
