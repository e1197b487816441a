package dev.sluice.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Database;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import dev.sluice.testing.TinyProvider;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One server's life over TLS: cancelling, limits, a reload, a store that fails, and at last a drain. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HttpOperationsIT {
    private static final TinyProvider PROVIDER = new TinyProvider();
    private static final Database SHOP = Backend.POSTGRESQL.newDatabase();
    private static final Database STATE = Backend.POSTGRESQL.newDatabase();
    private static final String ANA = PROVIDER.token("ana");
    private static final String BOB = PROVIDER.token("bob");
    private static final Sluice SLUICE = Sluice.with(config("\"ana\", \"bob\", \"token:ci\""));
    private static SharedServer server;

    @BeforeAll
    static void start() throws IOException {
        install(Certificates.SERVER.cert(), Certificates.SERVER.key());
        server = new SharedServer(SLUICE);
    }

    @AfterAll
    static void stop() {
        server.close();
        PROVIDER.close();
    }

    @Test
    @Order(1)
    void theSdksClientCallsAndTheTrailNamesItsPerson() {
        var transport = HttpClientStreamableHttpTransport.builder(server.origin())
                .clientBuilder(HttpClient.newBuilder().sslContext(Certificates.trust()))
                .httpRequestCustomizer((request, _, _, _, _) -> request.header("Authorization", "Bearer " + ANA))
                .build();
        try (McpSyncClient client = McpClient.sync(transport).build()) {
            client.initialize();
            var result = client.callTool(McpSchema.CallToolRequest.builder("db_query")
                    .arguments(Map.of("query", "SELECT 41 + 1"))
                    .build());
            assertThat(result.content().toString()).contains("[[42]]");
        }
        assertThat(SLUICE.run("audit", "--json").orFail().out()).contains("\"ana\"");
    }

    @Test
    @Order(2)
    void onlyItsOwnSessionCancelsACallAndItsLimitHoldsUpNobodyElse() {
        String cancel = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7}}";
        var first =
                SharedServer.start(server.post(ANA, Rpc.query(7, Rpc.ENDLESS)).header("Mcp-Session-Id", "one"));
        var second =
                SharedServer.start(server.post(ANA, Rpc.query(7, Rpc.ENDLESS)).header("Mcp-Session-Id", "two"));
        Rpc.awaitEndless(SHOP, 2);

        SharedServer.send(server.post(BOB, cancel).header("Mcp-Session-Id", "one"));
        assertThat(server.call(BOB, "db_query", "query", "SELECT 1").json("rows"))
                .isEqualTo("[[1]]");
        HttpResponse<String> third = SharedServer.send(server.post(ANA, Rpc.query(8, "SELECT 1")));
        assertThat(third.statusCode()).isEqualTo(429);
        assertThat(third.body()).contains("max_open_calls");

        SharedServer.send(server.post(ANA, cancel).header("Mcp-Session-Id", "one"));
        assertThat(first.join().body()).doesNotContain("result");
        Rpc.awaitEndless(SHOP, 1);
        assertThat(second).isNotDone();
        SharedServer.send(server.post(ANA, cancel).header("Mcp-Session-Id", "two"));
        second.join();
        Rpc.awaitEndless(SHOP, 0);
    }

    @Test
    @Order(3)
    void closingTheStreamCancelsAStatelessCall() {
        var call = SharedServer.start(HttpAccessIT.stateless(
                server.post(ANA, Rpc.query(1, Rpc.ENDLESS, Rpc.STATELESS)), "tools/call", "db_query"));
        Rpc.awaitEndless(SHOP, 1);
        call.cancel(true);
        Rpc.awaitEndless(SHOP, 0);
    }

    @Test
    @Order(4)
    void aLargeRequestIsRefusedWhetherOrNotItSaysSo() {
        byte[] large = Rpc.query(1, "SELECT 1" + " ".repeat(17_000)).getBytes(UTF_8);
        for (var body : List.of(
                HttpRequest.BodyPublishers.ofByteArray(large),
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))) {
            HttpResponse<String> response =
                    SharedServer.send(server.request("/mcp", ANA).POST(body));
            assertThat(response.statusCode()).isEqualTo(413);
            assertThat(response.body()).contains("16 KiB");
        }
    }

    @Test
    @Order(5)
    void withoutItsStateStoreProductionFailsClosed() {
        String token = server.token("ci");
        assertThat(server.call(token, "db_query_prod", "query", "SELECT 1").json("rows"))
                .isEqualTo("[[1]]");

        SHOP.execute(
                "ALTER DATABASE " + STATE.name() + " ALLOW_CONNECTIONS false",
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '" + STATE.name() + "'");
        try {
            server.call(ANA, "db_query_prod", "query", "SELECT 1").refused("state_failed");
            Await.until(
                    "tokens to be refused",
                    () -> SharedServer.send(server.post(token, Rpc.request(1, "ping", "")))
                                    .statusCode()
                            == 503);
            HttpResponse<String> page = SharedServer.send(server.request("/sign-in", null)
                    .header("Origin", server.origin())
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString("token=" + token)));
            assertThat(page.statusCode()).isEqualTo(503);
            assertThat(page.headers().firstValue("Content-Type")).hasValue("text/html;charset=utf-8");
            assertThat(page.body()).contains("cannot reach its state store").doesNotContain(STATE.name());
        } finally {
            SHOP.execute("ALTER DATABASE " + STATE.name() + " ALLOW_CONNECTIONS true");
        }
        assertThat(server.call(token, "db_query_prod", "query", "SELECT 1").json("rows"))
                .isEqualTo("[[1]]");
    }

    @Test
    @Order(6)
    void aHangupReloadsThePolicyAndTheCertificateOrNeither() throws Exception {
        String cy = PROVIDER.token("cy");
        Certificates.Identity renewed = Certificates.issue("renewed", "IP:127.0.0.1");
        SLUICE.write(".config/sluice/config.toml", config("\"ana\", \"cy\""));

        install(renewed.cert(), Certificates.SERVER.key());
        server.signal("HUP");
        Await.until("the reload to fail", () -> SLUICE.log().contains("tls_key is not the key"));
        server.call(cy, "db_query", "query", "SELECT 1").refused("permission_denied");

        install(renewed.cert(), renewed.key());
        server.signal("HUP");
        assertThat(server.running().receiveLine()).startsWith("Reloaded");
        assertThat(server.call(cy, "db_query", "query", "SELECT 1").json("rows"))
                .isEqualTo("[[1]]");
        server.call(BOB, "db_query", "query", "SELECT 1").refused("permission_denied");
        try (var socket = (SSLSocket) Certificates.trust()
                .getSocketFactory()
                .createSocket("127.0.0.1", URI.create(server.origin()).getPort())) {
            assertThat(socket.getSession().getPeerPrincipal().getName()).isEqualTo("CN=renewed");
        }
    }

    @Test
    @Order(7)
    void aDrainFinishesOpenCallsAndTakesNoMore() throws Exception {
        SHOP.execute("CREATE TABLE held AS SELECT 5 AS n");
        try (Connection holder = SHOP.connect();
                Statement lock = holder.createStatement()) {
            lock.execute("BEGIN; LOCK held");
            var open = SharedServer.start(server.post(ANA, Rpc.query(1, "TABLE held")));
            Await.until(
                    "the call to wait",
                    () -> SHOP.execute(
                                    "SELECT count(*) FROM pg_locks WHERE relation = 'held'::regclass AND NOT granted")
                            .strip()
                            .equals("1"));

            server.signal("TERM");
            Await.until(
                    "the drain",
                    () -> SharedServer.send(server.request("/healthz", null)).statusCode() == 503);
            lock.execute("COMMIT");

            assertThat(Rpc.answer(SharedServer.message(open.join())).json("rows"))
                    .isEqualTo("[[5]]");
        }
        assertThat(server.running().awaitExit()).isZero();
    }

    private static void install(Path cert, Path key) throws IOException {
        SLUICE.write("cert.pem", Files.readString(cert));
        SLUICE.write("key.pem", Files.readString(key));
    }

    private static String config(String who) {
        String open = "who = [" + who + "]\n";
        return SharedServer.TABLE
                + """
                tls_cert = "~/cert.pem"
                tls_key = "~/key.pem"
                max_open_calls = 2
                max_request_kb = 16
                [limits]
                timeout_ms = 600000
                [state]
                url = "%s?sslmode=disable"
                password = "${%s}"
                """.formatted(STATE.url(), Sluice.PASSWORD_VARIABLE)
                + PROVIDER.table()
                + SHOP.config("shop", "dev", "read")
                + open
                + Backend.SQLITE.newDatabase().config("live", "prod", "read")
                + open;
    }
}
