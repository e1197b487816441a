package dev.sluice.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jwt.PlainJWT;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import dev.sluice.testing.TinyProvider;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Who gets what from a shared server: every route and tool, with every kind of credential that should not open it. */
class HttpAccessIT {
    /** A call that succeeds for Ana, for each tool. */
    private static final Map<String, String> CALLS = Map.of(
            "db_list", "{}",
            "db_schema", "{\"connection\":\"anas_dev\"}",
            "db_health", "{\"connection\":\"anas_dev\"}",
            "db_query", "{\"connection\":\"anas_dev\",\"query\":\"SELECT * FROM hidden\"}",
            "db_query_prod", "{\"connection\":\"anas_live\",\"query\":\"SELECT * FROM hidden\"}",
            "db_write",
                    "{\"connection\":\"anas_dev\",\"query\":\"INSERT INTO hidden (n) VALUES (2)\",\"dry_run\":true}",
            "db_write_prod",
                    "{\"connection\":\"anas_live\",\"query\":\"INSERT INTO hidden (n) VALUES (2)\",\"dry_run\":true}",
            "count_hidden", "{}");

    private static final TinyProvider PROVIDER = new TinyProvider();
    private static SharedServer server;
    private static String ana;

    @BeforeAll
    static void start() {
        server = new SharedServer(Sluice.with(SharedServer.TABLE + "auditors = [\"ana\"]\n" + PROVIDER.table()
                + connection("anas_dev", "dev", "\"ana\"")
                + connection("anas_live", "prod", "\"ana\"")
                + connection("common", "dev", "\"ana\", \"group:staff\", \"token:group:bots\"")
                + Backend.SQLITE.newDatabase().config("nobodys", "dev", "read")
                + """
                [queries.count_hidden]
                connection = "anas_dev"
                description = "Counts"
                query = "SELECT count(*) FROM hidden"
                """));
        ana = PROVIDER.token("ana");
    }

    @AfterAll
    static void stop() {
        server.close();
        PROVIDER.close();
    }

    static Stream<Arguments> strangers() {
        String console = server.token("ana", "--groups", "bots", "--console");
        try (TinyProvider other = new TinyProvider()) {
            return Stream.of(
                    Arguments.of("no token", null, null, 401),
                    Arguments.of(
                            "an expired token",
                            PROVIDER.sign(PROVIDER.claims("ana")
                                    .expirationTime(Date.from(Instant.now().minusSeconds(600)))),
                            null,
                            401),
                    Arguments.of(
                            "one that never expires",
                            PROVIDER.sign(PROVIDER.claims("ana").expirationTime(null)),
                            null,
                            401),
                    Arguments.of(
                            "a wrong audience",
                            PROVIDER.sign(PROVIDER.claims("ana").audience("wiki")),
                            null,
                            401),
                    Arguments.of("a wrong issuer", PROVIDER.sign(other.claims("ana")), null, 401),
                    Arguments.of("another's signature", other.sign(PROVIDER.claims("ana")), null, 401),
                    Arguments.of(
                            "no signature", new PlainJWT(PROVIDER.claims("ana").build()).serialize(), null, 401),
                    Arguments.of("no name", PROVIDER.sign(PROVIDER.claims(null)), null, 401),
                    Arguments.of("an unknown token", "sluice_" + "0".repeat(64), null, 401),
                    Arguments.of("a console token", console, null, 401),
                    Arguments.of("a foreign origin", ana, "https://other.example", 403),
                    Arguments.of("an opaque origin", ana, "null", 403));
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("strangers")
    void aStrangerGetsNoRouteAndNoTool(String kind, @Nullable String token, @Nullable String origin, int status) {
        int audited = server.sluice().audit().size();
        List<HttpRequest.Builder> requests = new ArrayList<>(List.of(
                server.request("/metrics", token),
                server.request("/mcp", token),
                server.request("/mcp", token).DELETE(),
                server.post(token, Rpc.request(1, "initialize", "\"protocolVersion\":\"2025-11-25\"")),
                server.post(token, Rpc.request(1, "tools/list", "")),
                stateless(
                        server.post(token, Rpc.request(1, "server/discover", Rpc.STATELESS)), "server/discover", "")));
        CALLS.keySet().forEach(tool -> requests.addAll(callsOf(tool, token)));
        if (origin != null) {
            Stream.of("/", "/approvals", "/healthz", "/.well-known/oauth-protected-resource")
                    .forEach(path -> requests.add(server.request(path, token)));
            requests.forEach(request -> request.header("Origin", origin));
        }

        for (HttpRequest.Builder request : requests) {
            HttpResponse<String> response = SharedServer.send(request);
            assertThat(response.statusCode()).as("%s: %s", kind, response).isEqualTo(status);
            assertThat(response.body()).doesNotContain("hidden", "anas_");
            assertThat(response.headers().firstValue("WWW-Authenticate").isPresent())
                    .isEqualTo(status == 401);
        }
        assertThat(server.sluice().audit()).hasSize(audited);
    }

    @Test
    void itsOwnerGetsEveryToolInBothEras() {
        assertThat(tools(ana).valueStream().map(tool -> tool.get("name").asString()))
                .containsExactlyInAnyOrderElementsOf(CALLS.keySet());
        for (String tool : CALLS.keySet()) {
            for (HttpRequest.Builder request : callsOf(tool, ana)) {
                Answer answer =
                        Rpc.answer(SharedServer.message(SharedServer.send(request.header("Origin", server.origin()))));
                assertThat(answer.code()).as(answer::text).isEqualTo("ok");
            }
        }
        assertThat(server.call(ana, "db_list").text()).doesNotContain("nobodys");
        assertThat(SharedServer.send(server.request("/metrics", ana)).body())
                .contains(
                        "sluice_calls_seconds_count{connection=\"anas_live\",outcome=\"ok\",tool=\"db_write_prod\"} 2");
    }

    @Test
    void anotherPersonCannotTellThatHerConnectionsExist() {
        // A token called ana is not the provider's Ana.
        for (String other : List.of(PROVIDER.token("bob", "staff"), server.token("ana", "--groups", "bots"))) {
            assertThat(tools(other).toString()).contains("common").doesNotContain("anas_", "hidden", "_prod");
            assertThat(SharedServer.send(server.request("/metrics", other)).statusCode())
                    .isEqualTo(403);
            CALLS.forEach((tool, arguments) -> {
                String hers = Rpc.call(1, tool, arguments);
                JsonNode answer = SharedServer.message(SharedServer.send(server.post(other, hers)));
                String nobodys = hers.replace("anas_", "absent_").replace("count_hidden", "absent");
                assertThat(answer).isEqualTo(SharedServer.message(SharedServer.send(server.post(other, nobodys))));
                assertThat(answer.toString()).doesNotContain("anas_", "hidden");
            });
        }
    }

    @Test
    void aRemovedTokenStopsAtOnce() {
        String token = server.token("ci", "--groups", "bots");
        server.call(token, "db_list").json();
        assertThat(server.sluice().run("token", "list").orFail().out())
                .contains("agent    ci  bots")
                .doesNotContain(token);

        server.sluice().run("token", "remove", "ci").orFail();

        assertThat(SharedServer.send(server.post(token, Rpc.call(1, "db_list", "{}")))
                        .statusCode())
                .isEqualTo(401);
        assertThat(server.sluice().auditText() + server.sluice().log())
                .contains("token:ci")
                .doesNotContain(token);
    }

    @Test
    void aClientWithoutATokenIsToldWhereToLogIn() {
        String path = "/.well-known/oauth-protected-resource/mcp";
        HttpResponse<String> refused = SharedServer.send(server.request("/mcp?access_token=" + ana, null));
        assertThat(refused.headers().firstValue("WWW-Authenticate"))
                .hasValue("Bearer realm=\"sluice\", resource_metadata=\"" + server.origin() + path + "\"");

        JsonNode metadata = SharedServer.message(SharedServer.send(server.request(path, null)));
        assertThat(metadata.get("resource").asString()).isEqualTo(server.origin() + "/mcp");
        assertThat(metadata.at("/authorization_servers/0").asString()).isEqualTo(PROVIDER.issuer());
        assertThat(SharedServer.send(server.request("/healthz", null)).body()).isEqualTo("ok\n");
    }

    @Test
    void stdioLoadsNoneOfThisThoughItsConfigHasIt() throws IOException {
        Sluice sluice = Sluice.with(SharedServer.TABLE + PROVIDER.table() + connection("live", "prod", "\"ana\""));
        Path classes = sluice.home().resolve("classes");
        try (RawSession stdio = sluice.env("SLUICE_JAVA_OPTS", "-Xlog:class+load:file=" + classes)
                .serveRaw()) {
            stdio.send(Rpc.call(1, "db_query_prod", "{\"query\":\"SELECT 1\"}"));
            Rpc.answer(stdio.receive()).json();
        }
        assertThat(Files.readAllLines(classes))
                .anyMatch(line -> line.contains("ToolEndpoint"))
                .noneMatch(Pattern.compile("jetty|nimbusds|micrometer|prometheus|mcp\\.http|adapter\\.web")
                        .asPredicate());
    }

    @Test
    void nothingIsExported() {
        assertThat(tools(ana).toString()).doesNotContain("export");
        assertThat(server.call(ana, "count_hidden", "export", "csv").refused("bad_argument"))
                .contains("shared server");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # version  | Mcp-Method | Mcp-Name                | body's version | method     | status | error
            2026-07-28 | tools/call | db_list                 | 2026-07-28     | tools/call | 200    | 0
            2026-07-28 | tools/call | =?base64?ZGJfbGlzdA==?= | 2026-07-28     | tools/call | 200    | 0
            2026-07-28 | tools/call | db_query                | 2026-07-28     | tools/call | 400    | -32020
            2026-07-28 | tools/call |                         | 2026-07-28     | tools/call | 400    | -32020
            2026-07-28 | tools/list | db_list                 | 2026-07-28     | tools/call | 400    | -32020
            2025-11-25 | tools/call | db_list                 | 2026-07-28     | tools/call | 400    | -32020
                       | tools/call | db_list                 | 2026-07-28     | tools/call | 400    | -32020
            2099-01-01 | tools/call | db_list                 | 2099-01-01     | tools/call | 400    | -32022
            2026-07-28 | tools/call | db_list                 |                | tools/call | 400    | -32602
            2026-07-28 | nothing    |                         | 2026-07-28     | nothing    | 404    | -32601
            2025-06-18 |            |                         |                | nothing    | 200    | -32601
            1999-01-01 |            |                         |                | tools/call | 400    | -32022
                       |            |                         |                | tools/call | 200    | 0
            """)
    void headersMustAgreeWithTheBody(
            String version, String methodHeader, String name, String inBody, String method, int status, int error) {
        String meta = inBody == null ? "" : "," + Rpc.STATELESS.replace("2026-07-28", inBody);
        HttpRequest.Builder request = server.post(ana, Rpc.request(1, method, "\"name\":\"db_list\"" + meta));
        Optional.ofNullable(version).ifPresent(value -> request.header("MCP-Protocol-Version", value));
        Optional.ofNullable(methodHeader).ifPresent(value -> request.header("Mcp-Method", value));
        Optional.ofNullable(name).ifPresent(value -> request.header("Mcp-Name", value));

        HttpResponse<String> response = SharedServer.send(request);

        assertThat(response.statusCode()).as(response::body).isEqualTo(status);
        assertThat(SharedServer.message(response).at("/error/code").asInt(0)).isEqualTo(error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                     | 400
            not json                                               | 400
            [{"jsonrpc":"2.0","id":1,"method":"ping"}]             | 400
            {"jsonrpc":"2.0","method":"notifications/initialized"} | 202
            {"jsonrpc":"2.0","method":"tools/call"}                | 202
            {"jsonrpc":"2.0","id":1,"result":{}}                   | 202
            """)
    void whatIsNoRequestGetsNoResult(String body, int status) {
        HttpResponse<String> response = SharedServer.send(server.post(ana, body));
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).doesNotContain("\"id\"", "\"result\"");
    }

    /** It takes a race to lose one, so this tries often. */
    @Test
    void noRequestIsLostAfterANotification() {
        String token = PROVIDER.token("chatty");
        String notification = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}";
        for (int i = 0; i < 300; i++) {
            assertThat(SharedServer.send(server.post(token, notification)).statusCode())
                    .isEqualTo(202);
        }
    }

    static HttpRequest.Builder stateless(HttpRequest.Builder request, String method, String name) {
        return request.headers("MCP-Protocol-Version", "2026-07-28", "Mcp-Method", method, "Mcp-Name", name);
    }

    private static List<HttpRequest.Builder> callsOf(String tool, @Nullable String token) {
        return List.of(
                server.post(token, Rpc.call(1, tool, CALLS.get(tool))),
                stateless(server.post(token, Rpc.call(1, tool, CALLS.get(tool), Rpc.STATELESS)), "tools/call", tool));
    }

    private static JsonNode tools(String token) {
        return SharedServer.message(SharedServer.send(server.post(token, Rpc.request(1, "tools/list", ""))))
                .at("/result/tools");
    }

    private static String connection(String name, String env, String who) {
        Database database = Backend.SQLITE.newDatabase();
        database.execute("CREATE TABLE hidden (id INTEGER PRIMARY KEY, n INTEGER)");
        return database.config(name, env, "read", "insert") + "who = [" + who + "]\n";
    }
}
