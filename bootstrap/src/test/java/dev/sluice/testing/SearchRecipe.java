package dev.sluice.testing;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.testcontainers.containers.GenericContainer;

/**
 * A single node without security. It has no databases, so a test gets a name to begin its indices with. A command is
 * {@code METHOD /path body}.
 */
enum SearchRecipe implements Recipe {
    OPENSEARCH("opensearch", "OPENSEARCH", "opensearchproject/opensearch:3.5.0"),
    ELASTICSEARCH("elasticsearch", "ES", "elasticsearch:8.19.21");

    /** Most of what such a server does in a test run is to start. */
    private static final String JVM = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC"
            + " -XX:-AlwaysPreTouch -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String product;
    private final String variablePrefix;
    private final String image;

    SearchRecipe(String product, String variablePrefix, String image) {
        this.product = product;
        this.variablePrefix = variablePrefix;
        this.image = image;
    }

    /** Both write inside their own installation, so each server gets a copy. */
    @Override
    public void start(LocalServer local, List<String> arguments) {
        Path installed = Unchecked.get(() -> Programs.find(product, product).toRealPath())
                .getParent()
                .getParent();
        local.prepare("cp", "-R", installed + "/.", ".").prepare("mkdir", "-p", "logs", "plugins", "tmp");
        // The server refuses a setting that is given twice.
        Map<String, String> settings = settings();
        settings.keySet().removeIf(key -> arguments.stream().anyMatch(given -> given.startsWith("-E" + key + "=")));
        local.unprivileged()
                .env(variablePrefix + "_JAVA_HOME", System.getProperty("java.home"))
                .env(variablePrefix + "_JAVA_OPTS", JVM)
                .env(variablePrefix + "_TMPDIR", local.folder().resolve("tmp").toString())
                .start(
                        "bin/" + product,
                        "-Enetwork.host=127.0.0.1",
                        "-Ehttp.port=" + local.port(),
                        "-Etransport.port=" + Scratch.port(),
                        settings.entrySet().stream()
                                .map(setting -> "-E" + setting)
                                .toList(),
                        arguments);
    }

    @Override
    public Optional<GenericContainer<?>> container() {
        GenericContainer<?> container = new GenericContainer<>(image);
        return Optional.of(container
                .withEnv(settings())
                .withEnv(Map.of(
                        variablePrefix + "_JAVA_OPTS",
                        JVM,
                        "DISABLE_SECURITY_PLUGIN",
                        "true",
                        "DISABLE_INSTALL_DEMO_CONFIG",
                        "true"))
                .withExposedPorts(9200));
    }

    @Override
    public void ping(Server server) {
        send(server, "GET /_cluster/health?wait_for_status=yellow");
    }

    @Override
    public String create(Server server, int number) {
        return "test" + number;
    }

    @Override
    public String url(String address, String database) {
        return product + "://" + address;
    }

    @Override
    public String execute(Server server, String database, List<String> commands) {
        String reply = "";
        for (String command : commands) {
            reply = send(server, command);
        }
        return reply;
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>(
                Map.of("discovery.type", "single-node", "cluster.routing.allocation.disk.threshold_enabled", "false"));
        // By default, timeouts go by a clock that ticks every 200 ms, and a search between two ticks never times out.
        settings.put("thread_pool.estimated_time_interval", "0");
        if (this == ELASTICSEARCH) {
            settings.put("xpack.security.enabled", "false");
        }
        return settings;
    }

    private static String send(Server server, String command) {
        String[] parts = command.split("\\s", 3);
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + server.address() + parts[1]))
                .header("Content-Type", "application/json")
                .method(parts[0], HttpRequest.BodyPublishers.ofString(parts.length > 2 ? parts[2] : ""))
                .build();
        HttpResponse<String> response = Unchecked.get(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
        if (response.statusCode() >= 300 || response.body().contains("\"errors\":true")) {
            throw new IllegalStateException(parts[0] + " " + parts[1] + ": " + response.body());
        }
        return response.body();
    }
}
