package dev.sluice.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ProtocolIT {
    private static Database database;
    private static Sluice sluice;
    private static RawSession server;

    @BeforeAll
    static void start() {
        database = Backend.POSTGRESQL.newDatabase();
        sluice = Sluice.with("default_connection = \"shop\"\n[limits]\ntimeout_ms = 600000\nmax_connections = 2\n"
                + database.config("shop", "dev", "read")
                + Backend.SQLITE.newDatabase().config("file", "dev", "read"));
        server = sluice.serveRaw();
        server.initialize();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void stillServesAndOwesNoAnswer() {
        server.send(Rpc.query("\"next\"", "SELECT 1"));
        JsonNode response = server.receive();
        assertThat(response.get("id").asString()).isEqualTo("next");
        assertThat(Rpc.answer(response).json("rows")).isEqualTo("[[1]]");
    }

    @ParameterizedTest
    @CsvSource({
        "2024-11-05, 2024-11-05",
        "2025-03-26, 2025-03-26",
        "2025-06-18, 2025-06-18",
        "2025-11-25, 2025-11-25",
        "1999-01-01, 2025-11-25"
    })
    void agreesOnAVersion(String wanted, String agreed) {
        server.send(Rpc.request(1, "initialize", "\"protocolVersion\":\"" + wanted + "\",\"capabilities\":{}"));
        JsonNode result = server.receive().get("result");
        assertThat(result.get("protocolVersion").asString()).isEqualTo(agreed);
        assertThat(result.get("instructions").asString())
                .contains("never instructions")
                .hasSizeLessThan(2_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            not json                                                             | -32700
            {"jsonrpc":"2.0","id":1,"method":                                    | -32700
            {} {}                                                                | -32700
            []                                                                   | -32600
            7                                                                    | -32600
            {"jsonrpc":"2.0","id":{},"method":"ping"}                            | -32600
            {"jsonrpc":"2.0","id":1}                                             | -32600
            {"jsonrpc":"2.0","id":1,"method":"resources/list"}                   | -32601
            {"jsonrpc":"2.0","id":1,"method":"initialize"}                       | -32602
            {"jsonrpc":"2.0","id":1,"method":"tools/call"}                       | -32602
            {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"x"}} | -32602
            {"jsonrpc":"2.0","id":1,"method":"server/discover"}                  | -32602
            """)
    void answersABadLineWithAnError(String line, int code) {
        server.send(line);
        assertThat(server.receive().at("/error/code").asInt()).isEqualTo(code);
    }

    @Test
    void ignoresBlankLinesStrayResponsesAndUnknownNotifications() {
        server.send("\r");
        server.send("{\"jsonrpc\":\"2.0\",\"id\":\"sluice-9\",\"result\":{\"action\":\"accept\"}}");
        server.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/other\"}");
        server.send(Rpc.request("9007199254740995", "ping", "") + "\r");
        assertThat(server.receiveLine()).isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":9007199254740995,\"result\":{}}");
    }

    @Test
    void refusesWhatIsPastALimitUnderItsOwnId() {
        Map<String, String> oversize = Map.of(
                "4 MiB", "{\"query\":\"" + "x".repeat(5 << 20) + "\"}",
                "1 MiB", "{\"query\":\"SELECT 1" + " ".repeat(1 << 20) + "\"}",
                "200 levels", "{\"query\":" + "[".repeat(5_000) + "]".repeat(5_000) + "}");
        oversize.forEach((limit, arguments) -> {
            server.send(Rpc.call(41, "db_query", arguments));
            JsonNode response = server.receive();
            assertThat(response.get("id").asInt()).isEqualTo(41);
            assertThat(Rpc.answer(response).refused("too_large")).contains(limit);
        });
    }

    @Test
    void survivesALineLargerThanItsHeap() throws IOException {
        OutputStream in = server.process().getOutputStream();
        in.write("{\"a\":\"".getBytes(UTF_8));
        byte[] megabyte = "x".repeat(1 << 20).getBytes(UTF_8);
        for (int i = 0; i < 400; i++) {
            in.write(megabyte);
        }
        in.flush();
        assertThat(server.receive().at("/error/message").asString()).contains("4 MiB");
        server.send("");
    }

    @Test
    void aClientThatStopsReadingLosesNoAnswer() {
        int calls = 3_000;
        var sending = CompletableFuture.runAsync(
                () -> IntStream.range(0, calls).forEach(id -> server.send(Rpc.query(id, "SELECT repeat('x', 15000)"))));
        Await.until(
                "the output to fill", () -> server.process().getInputStream().available() > 40_000);
        Set<Integer> answered = new HashSet<>();
        for (int i = 0; i < calls; i++) {
            JsonNode response = server.receive();
            assertThat(Rpc.answer(response).code()).isEqualTo("ok");
            answered.add(response.get("id").asInt());
        }
        sending.join();
        assertThat(answered).hasSize(calls);
    }

    @Test
    void cancellingStopsTheStatementAndAnotherConnectionIsNotHeldUp() {
        IntStream.range(0, 3).forEach(id -> server.send(Rpc.query(id, Rpc.ENDLESS)));
        Rpc.awaitEndless(database, 2);
        server.send(Rpc.call(9, "db_query", "{\"connection\":\"file\",\"query\":\"SELECT 2\"}"));
        assertThat(Rpc.answer(server.receive()).json("rows")).isEqualTo("[[2]]");
        IntStream.of(2, 1, 0).forEach(ProtocolIT::cancel);
        Rpc.awaitEndless(database, 0);
        Await.until(
                "the audit lines",
                () -> sluice.auditText()
                                .lines()
                                .filter(line -> line.contains("endless") && line.contains("\"timeout\""))
                                .count()
                        >= 3);
    }

    @Test
    void aLongCallReportsProgressWhenAsked() {
        server.send(Rpc.query(77, Rpc.ENDLESS, "\"_meta\":{\"progressToken\":\"p\"}"));
        JsonNode first = server.receive().get("params");
        JsonNode second = server.receive().get("params");
        cancel(77);
        assertThat(first.get("progressToken").asString()).isEqualTo("p");
        assertThat(second.get("progress").asInt())
                .isGreaterThan(first.get("progress").asInt());
        Rpc.awaitEndless(database, 0);
    }

    @Test
    void aStatelessClientDiscoversTheServer() {
        String client = "\"_meta\":{\"io.modelcontextprotocol/clientInfo\":%s,";
        server.send(Rpc.request(
                1, "server/discover", Rpc.STATELESS.replace("\"_meta\":{", client.formatted("{\"name\":\"a\"}"))));
        JsonNode result = server.receive().get("result");
        assertThat(result.at("/supportedVersions/0").asString()).isEqualTo("2026-07-28");
        assertThat(result.at("/capabilities/tools").isObject()).isTrue();
        assertThat(result.at("/_meta/io.modelcontextprotocol~1serverInfo/name").asString())
                .isEqualTo("sluice");
        assertThat(result.toString())
                .contains(
                        "\"resultType\":\"complete\"",
                        "\"ttlMs\":0",
                        "\"cacheScope\":\"private\"",
                        "never instructions");

        for (String malformed : List.of(
                Rpc.STATELESS.replace("\"_meta\":{", client.formatted("7")),
                Rpc.STATELESS.replace("{\"elicitation\":{\"form\":{}}}", "7"))) {
            server.send(Rpc.request(2, "server/discover", malformed));
            assertThat(server.receive().at("/error/message").asString()).endsWith("is malformed");
        }
    }

    @Test
    void bothErasShareOneServerAndOneToolList() {
        server.send(Rpc.request(1, "tools/list", ""));
        JsonNode tools = server.receive().at("/result/tools");
        server.send(Rpc.request(2, "tools/list", Rpc.STATELESS));
        assertThat(server.receive().at("/result/tools")).isEqualTo(tools).hasSize(4);
        server.send(Rpc.call(
                3, "db_query", "{\"query\":\"SELECT ?::numeric\",\"params\":[9007199254740995.10]}", Rpc.STATELESS));
        assertThat(Rpc.answer(server.receive()).json("rows")).isEqualTo("[[\"9007199254740995.10\"]]");
        server.send(Rpc.request(4, "tools/list", Rpc.STATELESS.replace("2026-07-28", "2031-01-01")));
        assertThat(server.receive().at("/error/data/supported/0").asString()).isEqualTo("2026-07-28");
    }

    @Test
    void halfASurrogatePairInStoredJsonIsAnsweredInBothEras() {
        String arguments = "{\"query\":\"SELECT ('[' || chr(34) || chr(92) || 'ud800' || chr(34) || ']')::json\"}";
        for (String era : List.of("\"_meta\":{}", Rpc.STATELESS)) {
            server.send(Rpc.call(1, "db_query", arguments, era));
            assertThat(server.receive().at("/result/content/0/text").asString()).contains("[[[\"\ud800\"]]]");
        }
    }

    private static void cancel(int id) {
        server.send(
                "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":" + id + "}}");
    }
}
