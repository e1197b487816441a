package dev.sluice.bootstrap.training;

import dev.sluice.application.port.Log;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.demo.PipedClient;
import dev.sluice.bootstrap.demo.Shop;
import dev.sluice.bootstrap.demo.Tour;
import dev.sluice.bootstrap.serve.Serving;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.Engines;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.value.Fields;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/**
 * Takes the paths that a real start and its first calls take, so that the JVM can cache their classes. It reaches no
 * database: each driver talks to a port of this process.
 */
public final class Training {
    private static final String STATELESS = """
            {"name":"db_list","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",\
            "io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"a","version":"1"}}}""";

    private static final String SQL_READ = "\"query\":\"SELECT * FROM t WHERE id BETWEEN 1 AND 2 ORDER BY id\"";

    /** For each URL scheme with no stand-in, the arguments of a read. */
    private static final Map<String, String> OTHER_READS = Map.of(
            "mysql", SQL_READ,
            "mariadb", SQL_READ,
            "redis", "\"query\":\"GET k\"",
            "mongodb", "\"target\":\"t\"",
            "elasticsearch", "\"target\":\"t\"");

    private final Log log;
    private final ConfigSource shop;

    private interface Conversation {
        void hold(Socket socket) throws IOException;
    }

    private Training(Terminal terminal) throws IOException {
        log = new TextLog(TextLog.Level.WARN, terminal.err(), null);
        shop = Shop.create(terminal.environment(), false, log);
    }

    /**
     * Trains for SQLite and PostgreSQL, or for every engine. The JVM loads all of a cache as it starts, so a small one
     * saves time and memory where it is enough.
     */
    public static int run(Terminal terminal, boolean everyEngine) throws IOException {
        Training training = new Training(terminal);
        training.tour(terminal);
        training.read("postgres", SQL_READ, PostgresStandIn::serve);
        if (everyEngine) {
            for (Map.Entry<String, String> read : OTHER_READS.entrySet()) {
                training.read(read.getKey(), read.getValue(), Socket::close);
            }
        }
        // Last, a whole start and end of the server, as its input is empty.
        return Serving.plain(List.of("--config", training.shop.config().toString()), terminal)
                .orElseThrow()
                .run();
    }

    private void tour(Terminal terminal) throws IOException {
        try (Wiring wiring = new Wiring(Wiring.load(shop), shop, log);
                PipedClient client = new PipedClient(wiring)) {
            client.request("tools/list", new Fields().build());
            Tour.run(client, terminal);
            for (String method : List.of("server/discover", "tools/list", "tools/call")) {
                client.request(method, Engines.JSON.parse(STATELESS));
            }
        }
    }

    private void read(String scheme, String arguments, Conversation server) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(() -> accept(listener, server));
            Files.writeString(shop.config(), """
                    audit = { dir = "audit" }
                    [limits]
                    timeout_ms = 5000
                    [connections.training]
                    url = "%s://user:%s@localhost:%d/0"
                    env = "dev"
                    access = ["read"]
                    """.formatted(scheme, PostgresStandIn.PASSWORD, listener.getLocalPort()));
            try (Wiring wiring = new Wiring(Wiring.load(shop), shop, log);
                    PipedClient client = new PipedClient(wiring)) {
                log.warn(scheme + " answered: " + client.call("db_query", Engines.JSON.parse("{" + arguments + "}")));
            }
        }
    }

    private static void accept(ServerSocket listener, Conversation server) {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                server.hold(socket);
            } catch (IOException _) {
                // The driver has hung up, or the training is over.
            }
        }
    }
}
