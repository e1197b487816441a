package dev.sluice.it.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.sluice.adapter.common.tls.TlsMaterial;
import dev.sluice.domain.connection.Tls;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What lies between Sluice and a cluster: TLS, a proxy's prefix or redirect, and replies that no small node can make. */
class SearchHttpIT {
    private static final String START = "{\"_shards\":{},\"hits\":{\"hits\":[";
    private static final List<String> REQUESTS = new CopyOnWriteArrayList<>();
    private static final AtomicBoolean HUNG_UP = new AtomicBoolean();
    private static final List<HttpServer> SERVERS = new ArrayList<>();

    private static Session session;

    @BeforeAll
    static void start() throws IOException {
        int plain = serve(HttpServer.create());
        int tls = serve(secure(false));
        int mutual = serve(secure(true));
        String ca = "sslrootcert=" + Certificates.CA;
        Map<String, String> urls = new LinkedHashMap<>();
        urls.put("plain", "://127.0.0.1:" + plain + "/my%20search/v1/");
        urls.put("second_host", "://127.0.0.1:" + Scratch.port() + ",127.0.0.1:" + plain);
        urls.put("full", "+https://search.test:" + tls + "?hostaddr=127.0.0.1&" + ca);
        urls.put("full_wrong_name", "+https://other.test:" + tls + "?hostaddr=127.0.0.1&" + ca);
        urls.put("full_by_address", "+https://127.0.0.1:" + tls + "?" + ca);
        // That server's certificate lists 127.0.0.1, which is only the way there.
        urls.put(
                "full_only_address",
                "+https://other.test:" + serve(secure(false, Certificates.SERVER)) + "?hostaddr=127.0.0.1&" + ca);
        urls.put("full_unknown_issuer", "+https://search.test:" + tls + "?hostaddr=127.0.0.1");
        urls.put("issuer", "://127.0.0.1:" + tls + "?sslmode=verify-ca&" + ca);
        urls.put("wrong_issuer", "://127.0.0.1:" + tls + "?sslmode=require&sslrootcert=" + Certificates.WRONG_CA);
        urls.put("require", "://127.0.0.1:" + tls + "?sslmode=require");
        urls.put("require_of_plain", "://127.0.0.1:" + plain + "?sslmode=require");
        urls.put("prefer_of_plain", "://127.0.0.1:" + plain + "?sslmode=prefer");
        urls.put("allow_of_tls", "://127.0.0.1:" + tls + "?sslmode=allow");
        urls.put("no_client_cert", "://127.0.0.1:" + mutual + "?sslmode=require");
        urls.put(
                "client_cert",
                "://127.0.0.1:%d?sslmode=require&sslcert=%s&sslkey=%s"
                        .formatted(mutual, Certificates.CLIENT.cert(), Certificates.CLIENT.key()));
        urls.put(
                "bundle",
                "://127.0.0.1:%d?sslmode=require&sslcert=%s&sslkey=%2$s"
                        .formatted(mutual, Certificates.CLIENT.bundle()));
        StringBuilder config =
                new StringBuilder("unmask = [\"*\"]\n[limits]\nconnect_timeout_ms = 3000\ntimeout_ms = 55000\n");
        urls.forEach((name, url) -> config.append(connection(name, url)));
        config.append(connection("hurried", "://127.0.0.1:" + plain))
                .append("limits = { timeout_ms = 1500, max_connections = 1 }\n");
        config.append(connection("encoded_key", "://127.0.0.1:" + plain)).append("api_key = \"${ENCODED}\"\n");
        config.append(connection("paired_key", "://127.0.0.1:" + plain)).append("api_key = \"${PAIRED}\"\n");
        session = Sluice.with(config.toString())
                .env("ENCODED", "aWQ6a2V5")
                .env("PAIRED", "id:key")
                .serve();
    }

    @AfterAll
    static void stop() {
        session.close();
        SERVERS.forEach(server -> server.stop(0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "second_host",
                "full",
                "issuer",
                "require",
                "prefer_of_plain",
                "allow_of_tls",
                "client_cert",
                "bundle"
            })
    void connects(String connection) {
        assertThat(read(connection, "small").json("documents")).isEqualTo("[{\"_id\":\"1\"}]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "full_wrong_name",
                "full_by_address",
                "full_only_address",
                "full_unknown_issuer",
                "wrong_issuer",
                "require_of_plain",
                "no_client_cert"
            })
    void sendsNothingOverALinkThatIsNotWhatWasAskedFor(String connection) {
        assertThat(read(connection, connection).refused("unavailable")).doesNotContain("other.test", "127.0.0.1");
        assertThat(REQUESTS).noneMatch(request -> request.contains(connection));
    }

    @Test
    void keepsTheHostsNameThroughHostaddr() {
        read("full", "tunnelled").json();

        assertThat(REQUESTS).anyMatch(request -> request.matches("null search\\.test:\\d+ /tunnelled/_search"));
    }

    @Test
    void aTargetStaysOneSegmentAfterThePrefix() {
        read("plain", "a%2Fb+é;c").json();

        assertThat(REQUESTS).anyMatch(request -> request.endsWith(" /my%20search/v1/a%252Fb%2B%C3%A9%3Bc/_search"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"encoded_key", "paired_key"})
    void sendsAnApiKeyEncoded(String connection) {
        read(connection, connection).json();

        assertThat(REQUESTS)
                .anyMatch(request -> request.startsWith("ApiKey aWQ6a2V5 ") && request.contains(connection));
    }

    @Test
    void followsNoRedirect() {
        assertThat(read("plain", "moved").refused("unavailable")).contains("redirect");
        assertThat(REQUESTS).noneMatch(request -> request.contains("elsewhere"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"page", "gateway"})
    void aReplyFromSomethingElseIsNotQuoted(String target) {
        assertThat(read("plain", target).refused("unavailable"))
                .contains("path prefix")
                .doesNotContain("Welcome");
    }

    @Test
    void aFailureBetweenNodesNamesNoneOfThem() {
        assertThat(read("plain", "starting").refused("unavailable"))
                .contains("[a node][search]; [a node] Node not connected");
    }

    @Test
    void aReplyThatIsCutShortIsNotAnAnswer() {
        read("plain", "short").refused("unavailable");
    }

    @Test
    void aCellLargerThanTheHeapIsCut() {
        Answer answer = read("plain", "huge");

        assertThat(answer.text()).hasSizeLessThanOrEqualTo(16_000).contains("aaa…[cut]\",\"after\":true");
    }

    @Test
    void theDeadlineCoversABodyThatDripsAndClosesItsSocket() {
        read("hurried", "endless").refused("timeout");

        Await.until("the socket to close", HUNG_UP::get);
        assertThat(read("hurried", "small").code()).isEqualTo("ok");
    }

    private static Answer read(String connection, String target) {
        return session.call("db_query", "connection", connection, "target", target);
    }

    private static String connection(String name, String url) {
        return "[connections.%s]\nurl = \"elasticsearch%s\"\nenv = \"dev\"\naccess = [\"read\"]\n".formatted(name, url);
    }

    private static HttpsServer secure(boolean needsClient) throws IOException {
        return secure(needsClient, Certificates.issue("search.test", "DNS:search.test"));
    }

    private static HttpsServer secure(boolean needsClient, Certificates.Identity identity) throws IOException {
        Tls files = new Tls(
                Tls.Mode.VERIFY_FULL,
                Certificates.CA.toString(),
                identity.cert().toString(),
                identity.key().toString());
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(new TlsMaterial(files).context()) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
                parameters.setNeedClientAuth(needsClient);
                connection.setSSLParameters(parameters);
            }
        });
        return server;
    }

    private static int serve(HttpServer server) throws IOException {
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
        SERVERS.add(server);
        return server.getAddress().getPort();
    }

    private static void answer(HttpExchange exchange) throws IOException {
        if (exchange.getRequestMethod().equals("HEAD")) {
            // Sluice checks a rested link this way, so whether it comes depends on timing.
            exchange.sendResponseHeaders(200, -1);
            return;
        }
        String path = exchange.getRequestURI().getRawPath();
        REQUESTS.add(exchange.getRequestHeaders().getFirst("Authorization") + " "
                + exchange.getRequestHeaders().getFirst("Host") + " " + path);
        exchange.getRequestBody().readAllBytes();
        exchange.getResponseHeaders().add("Location", "/elsewhere");
        String target = path.replaceAll(".*/(.*)/_search", "$1");
        exchange.sendResponseHeaders(
                Map.of("moved", 307, "gateway", 502, "starting", 503).getOrDefault(target, 200), 0);
        OutputStream out = exchange.getResponseBody();
        switch (target) {
            case "page", "gateway" -> write(out, "<html>Welcome</html>");
            case "starting" -> write(out, """
                    {"error":{"reason":"[node-7][10.1.2.3:9300][search]",\
                    "caused_by":{"reason":"[node-8][[fd00::5]:9300] Node not connected"}}}""");
            case "short" -> write(out, START + "{\"_id\":\"1\"}");
            case "huge" -> {
                write(out, START + "{\"_source\":{\"cell\":\"");
                String megabyte = "a".repeat(1 << 20);
                for (int i = 0; i < 400; i++) {
                    write(out, megabyte);
                }
                write(out, "\",\"after\":true}}]}}");
            }
            case "endless" -> drip(out);
            default -> write(out, START + "{\"_id\":\"1\"}]}}");
        }
    }

    private static void drip(OutputStream out) {
        try {
            write(out, START);
            while (true) {
                write(out, " ");
                Thread.sleep(20);
            }
        } catch (IOException | InterruptedException e) {
            HUNG_UP.set(true);
        }
    }

    private static void write(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        out.flush();
    }
}
