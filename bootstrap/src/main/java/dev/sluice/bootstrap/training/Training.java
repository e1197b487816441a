package dev.sluice.bootstrap.training;

import dev.sluice.application.port.Log;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.demo.PipedClient;
import dev.sluice.bootstrap.demo.Shop;
import dev.sluice.bootstrap.demo.Tour;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.Engines;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.value.Fields;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Takes the paths that a real start and its first calls take, so that the JVM can cache their classes. It reaches no
 * database: each driver talks to a port of this process.
 */
public final class Training {
    private static final String STATELESS = """
            {"name":"db_list","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",\
            "io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"a","version":"1"}}}""";

    /** For each URL scheme, the arguments of a read. */
    private static final Map<String, String> READS = Map.of(
            "postgres", "\"query\":\"SELECT * FROM t WHERE id = 1\"",
            "mysql", "\"query\":\"SELECT 1\"",
            "mariadb", "\"query\":\"SELECT 1\"",
            "redis", "\"query\":\"GET k\"",
            "mongodb", "\"target\":\"t\"",
            "elasticsearch", "\"target\":\"t\"");

    private Training() {}

    public static void run(Terminal terminal) throws IOException {
        Log log = new TextLog(TextLog.Level.WARN, terminal.err(), null);
        ConfigSource shop = Shop.create(terminal.environment(), false, log);
        try (Wiring wiring = new Wiring(Wiring.load(shop), shop, log);
                PipedClient client = new PipedClient(wiring)) {
            client.request("tools/list", new Fields().build());
            Tour.run(client, terminal);
            for (String method : List.of("server/discover", "tools/list", "tools/call")) {
                client.request(method, Engines.JSON.parse(STATELESS));
            }
        }
        try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(() -> hangUp(listener));
            callEachDriver(shop, listener.getLocalPort(), log);
        }
    }

    private static void callEachDriver(ConfigSource shop, int port, Log log) throws IOException {
        Files.writeString(
                shop.config(),
                "[audit]\ndir = \"audit\"\n[limits]\ntimeout_ms = 3000\nconnect_timeout_ms = 1000\n"
                        + READS.keySet().stream()
                                .map(scheme -> """
                        [connections.%s]
                        url = "%<s://user:password@localhost:%d/0"
                        env = "dev"
                        access = ["read"]
                        """.formatted(scheme, port))
                                .collect(Collectors.joining()));
        try (Wiring wiring = new Wiring(Wiring.load(shop), shop, log);
                PipedClient client = new PipedClient(wiring)) {
            for (Map.Entry<String, String> read : READS.entrySet()) {
                client.call(
                        "db_query",
                        Engines.JSON.parse("{\"connection\":\"%s\",%s}".formatted(read.getKey(), read.getValue())));
            }
        }
    }

    private static void hangUp(ServerSocket listener) {
        try {
            while (!listener.isClosed()) {
                listener.accept().close();
            }
        } catch (IOException closed) {
            // The training is over.
        }
    }
}
