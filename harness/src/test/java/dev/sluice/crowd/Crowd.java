package dev.sluice.crowd;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Database;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import dev.sluice.testing.TinyProvider;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Connects many people to one server over TLS, has all of them call at once, and reports the server's peak memory. */
public final class Crowd {
    private static final long MOST_MIB = 512;
    private static final int ROUNDS = 12;
    private static final List<String> CALLS = List.of(
            call("db_query", "\"query\":\"SELECT * FROM orders WHERE id = 77\""),
            call("db_query", "\"query\":\"SELECT * FROM orders\",\"limit\":1000"),
            call("db_schema", "\"connection\":\"shop\",\"target\":\"orders\""),
            call("db_query_prod", "\"query\":\"SELECT note FROM orders WHERE id = 5\""));

    private Crowd() {}

    public static void main(String[] arguments) throws Exception {
        int people = Integer.parseInt(arguments[0]);
        Database shop = Backend.POSTGRESQL.newDatabase();
        shop.execute(
                "CREATE TABLE orders AS SELECT i AS id, repeat('note ', 10) AS note FROM generate_series(1, 10000) i",
                "ALTER TABLE orders ADD PRIMARY KEY (id)");
        String who = "who = [\"group:staff\"]\n";
        String tls = "tls_cert = \"%s\"\ntls_key = \"%s\"\n"
                .formatted(Certificates.SERVER.cert(), Certificates.SERVER.key());
        boolean sound;
        try (TinyProvider provider = new TinyProvider();
                SharedServer server = new SharedServer(Sluice.with(SharedServer.TABLE
                        + tls
                        + "[limits]\ntimeout_ms = 120000\n" + provider.table()
                        + shop.config("shop", "dev", "read")
                        + who
                        + shop.config("live", "prod", "read").replace(shop.url(), shop.url() + "?sslmode=disable")
                        + who));
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            SSLContext trust = Certificates.trust();
            // One client each, since a shared one would pool their connections.
            List<HttpClient> clients = Stream.generate(() -> HttpClient.newBuilder()
                            .version(HttpClient.Version.HTTP_1_1)
                            .sslContext(trust)
                            .executor(threads)
                            .build())
                    .limit(people)
                    .toList();
            for (HttpClient client : clients) {
                client.send(server.request("/healthz", null).build(), HttpResponse.BodyHandlers.discarding());
            }
            List<Future<Integer>> answered = IntStream.range(0, people)
                    .mapToObj(i ->
                            threads.submit(() -> work(clients.get(i), server, provider.token("person" + i, "staff"))))
                    .toList();
            int total = 0;
            for (Future<Integer> count : answered) {
                total += count.get();
            }
            Path process = Path.of("/proc/" + server.running().process().pid());
            long peak = peakMib(process);
            System.out.printf(
                    "%d people, %d open sockets, %d of %d calls answered, peak memory %d MiB%n",
                    people, sockets(process), total, people * ROUNDS, peak);
            sound = total == people * ROUNDS && peak <= MOST_MIB;
            clients.forEach(HttpClient::close);
        }
        System.exit(sound ? 0 : 1);
    }

    private static int work(HttpClient client, SharedServer server, String token) throws Exception {
        int answered = 0;
        for (int round = 0; round < ROUNDS; round++) {
            HttpResponse<String> response = client.send(
                    server.post(token, CALLS.get(round % CALLS.size())).build(), HttpResponse.BodyHandlers.ofString());
            if (response.body().contains("\"isError\":false")) {
                answered++;
            } else {
                System.err.println(response.statusCode() + " " + response.body().strip());
            }
        }
        return answered;
    }

    private static long peakMib(Path process) throws IOException {
        String line = Files.readAllLines(process.resolve("status")).stream()
                .filter(entry -> entry.startsWith("VmHWM"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }

    private static int sockets(Path process) throws IOException {
        int count = 0;
        try (var files = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path file : files) {
                count += Files.readSymbolicLink(file).toString().startsWith("socket:") ? 1 : 0;
            }
        }
        return count;
    }

    private static String call(String tool, String arguments) {
        return "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"%s\",\"arguments\":{%s}}}"
                .formatted(tool, arguments);
    }
}
