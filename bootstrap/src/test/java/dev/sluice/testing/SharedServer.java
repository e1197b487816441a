package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A running {@code sluice serve --http}. Its config needs {@link #TABLE}, or a {@code listen} of its own. */
public final class SharedServer implements AutoCloseable {
    /** More keys can be appended. */
    public static final String TABLE = "[server]\nlisten = \"127.0.0.1:0\"\n";

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(Certificates.trust())
            .build();

    private final Sluice sluice;
    private final RawSession running;
    private final String origin;
    private final String address;

    public SharedServer(Sluice sluice) {
        this(sluice, "info");
    }

    public SharedServer(Sluice sluice, String logLevel) {
        this.sluice = sluice;
        running = sluice.serveRaw("--http", "--log-level", logLevel);
        String line = running.receiveLine();
        assertThat(line).as(running::stderr).startsWith("Serving ");
        origin = line.substring("Serving ".length(), line.indexOf("/mcp"));
        String listening = line.substring(line.lastIndexOf(' ') + 1);
        address = origin.endsWith(listening.substring(listening.lastIndexOf(':'))) ? origin : "http://" + listening;
    }

    /** Runs {@code sluice token add} with these arguments, and returns the token. */
    public String token(String... arguments) {
        String[] words =
                Stream.concat(Stream.of("token", "add"), Stream.of(arguments)).toArray(String[]::new);
        return sluice.run(words).orFail().out().strip();
    }

    /** Such as {@code http://127.0.0.1:41234}. */
    public String origin() {
        return origin;
    }

    /** Where requests go: its origin, unless that is a proxy's. */
    public String address() {
        return address;
    }

    public HttpRequest.Builder request(String path, @Nullable String token) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(address + path)).timeout(RawSession.PATIENCE);
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    public HttpRequest.Builder post(@Nullable String token, String message) {
        return request("/mcp", token)
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .POST(HttpRequest.BodyPublishers.ofString(message));
    }

    public static HttpResponse<String> send(HttpRequest.Builder request) {
        return start(request).join();
    }

    /** Cancelling the result closes the connection. */
    public static CompletableFuture<HttpResponse<String>> start(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The JSON-RPC response, whether it came alone or at the end of a stream. */
    public static JsonNode message(HttpResponse<String> response) {
        String body = response.body();
        return Answer.parse(
                body.startsWith("{") ? body : body.substring(body.lastIndexOf("\ndata: ") + "\ndata: ".length()));
    }

    /** Calls a tool with names and values in turn: {@code call(token, "db_query", "query", "SELECT 1")}. */
    public Answer call(String token, String tool, Object... namesAndValues) {
        Map<Object, Object> arguments = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            arguments.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        String request = JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "jsonrpc",
                        "2.0",
                        "id",
                        1,
                        "method",
                        "tools/call",
                        "params",
                        Map.of("name", tool, "arguments", arguments)));
        HttpResponse<String> response = send(post(token, request));
        JsonNode result = message(response).path("result");
        assertThat(result.isObject())
                .as(() -> response.statusCode() + " " + response.body())
                .isTrue();
        return new Answer(
                result.at("/content/0/text").asString(), result.get("isError").asBoolean());
    }

    public Sluice sluice() {
        return sluice;
    }

    public RawSession running() {
        return running;
    }

    /** Sends a signal, such as {@code HUP}. */
    public void signal(String name) {
        Command.of("sh", "-c", "kill -s " + name + " " + running.process().pid())
                .run()
                .orFail();
    }

    @Override
    public void close() {
        running.process().destroy();
        running.awaitExit();
    }
}
