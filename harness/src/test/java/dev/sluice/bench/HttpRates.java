package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.SharedServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Loads each server's HTTP mode with wrk, and times a new client's first answer. */
final class HttpRates {
    private static final int ORDERS = 25_000;
    /** The optimising compiler goes by counts, and has settled after half of these, however long they take. */
    private static final int ANSWERS_TO_COMPILE = 200_000;

    private static final String LOOKUP = """
            {"jsonrpc":"2.0","id":%%d,"method":"tools/call","params":{"name":"%s","arguments":\
            {"%s":"SELECT * FROM orders WHERE id = %%d"}}}""";
    private static final List<String> HANDSHAKE =
            List.of("""
            {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18",\
            "capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}""", "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}");

    /** @param lookup with a {@code %d} for the message's id, and one for the key */
    private record Endpoint(String url, String token, String lookup) {}

    /** The processor times are of one lookup, in microseconds. */
    private record Figures(double perSecond, double ownTime, double databaseTime, double firstAnswer) {}

    private final Path cache;
    private final Database database;
    private List<String> sluiceCommand = List.of();

    private HttpRates(Path cache, Database database) {
        this.cache = cache;
        this.database = database;
    }

    static void print(Path cache, Server postgres) throws IOException {
        Database database = Shop.load(postgres.newDatabase(), 4 * ORDERS);
        database.execute("VACUUM ANALYZE");
        new HttpRates(cache, database).print();
    }

    private void print() throws IOException {
        Figures own = sluice();
        Figures bare = peer(BareBuild.overHttp(sluiceCommand, database), "--host", 15);
        Contender toolbox = Contender.toolbox(cache, database);
        ProcessBuilder toolboxServer = toolbox.process().get();
        toolboxServer.command().remove("--stdio");
        Figures best = peer(toolboxServer, "--address", 2);
        ProcessBuilder dbHubServer = Contender.dbHub(cache, database).process().get();
        dbHubServer.command().replaceAll(word -> word.equals("stdio") ? "http" : word);
        Figures dbHub = peer(dbHubServer, "--host", 5);
        double launch = Wire.median(5, () -> {
            long start = System.nanoTime();
            try (Wire wire = new Wire(toolbox.process().get())) {
                wire.time(
                        toolbox.query()
                                .apply("SELECT * FROM orders WHERE id = 7")
                                .on(wire),
                        "Order 7.");
                return Wire.millisSince(start);
            }
        });

        Markdown.header("Over HTTP", "Sluice", Contender.BARE, "DBHub", "Toolbox", "Sluice ÷ Toolbox");
        List<Figures> all = List.of(own, bare, dbHub, best);
        row("Lookups a second, 32 clients", all, Figures::perSecond);
        row("The server's processor time for one, µs", all, Figures::ownTime);
        row("PostgreSQL's, µs", all, Figures::databaseTime);
        row("A new client's first answer, ms", all, Figures::firstAnswer);
        Markdown.row(
                "The same, against Toolbox's launch over stdio, ms",
                own.firstAnswer,
                Double.NaN,
                Double.NaN,
                launch,
                own.firstAnswer / launch);
    }

    private static void row(String label, List<Figures> all, ToDoubleFunction<Figures> figure) {
        double ratio = figure.applyAsDouble(all.getFirst()) / figure.applyAsDouble(all.getLast());
        Markdown.row(
                label,
                DoubleStream.concat(all.stream().mapToDouble(figure), DoubleStream.of(ratio))
                        .toArray());
    }

    private Figures sluice() throws IOException {
        String config = SharedServer.TABLE + "requests_per_minute = 100000000\nmax_open_calls = 256\n"
                + Contender.withoutTls(database, "shop") + "who = [\"bench\"]\n";
        try (SharedServer server = new SharedServer(Contender.installed(cache, config))) {
            Endpoint endpoint = new Endpoint(
                    server.origin() + "/mcp", server.token("bench"), LOOKUP.formatted("db_query", "query"));
            for (double answers = 0; answers < Waits.scaled(ANSWERS_TO_COMPILE); ) {
                answers += load(endpoint, 5) * Waits.scaled(5);
            }
            long pid = server.running().process().pid();
            sluiceCommand = Wire.commandLine(pid);
            return measure(endpoint, pid, 2);
        }
    }

    private Figures peer(ProcessBuilder server, String hostOption, int warmUpSeconds) throws IOException {
        int port = Scratch.port();
        server.command().addAll(List.of(hostOption, "127.0.0.1", "--port", Integer.toString(port)));
        Process running = server.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            Endpoint endpoint =
                    new Endpoint("http://127.0.0.1:" + port + "/mcp", "", LOOKUP.formatted("execute_sql", "sql"));
            Await.until("the peer to listen", () -> firstAnswer(endpoint) > 0);
            return measure(endpoint, running.pid(), warmUpSeconds);
        } finally {
            running.destroyForcibly().onExit().join();
        }
    }

    private Figures measure(Endpoint endpoint, long pid, int warmUpSeconds) throws IOException {
        var _ = load(endpoint, warmUpSeconds);
        long postgres = database.server().local().pid();
        double ownBefore = processorMicros(pid);
        double databaseBefore = processorMicros(postgres);
        double perSecond = load(endpoint, 5);
        double lookups = perSecond * Waits.scaled(5);
        return new Figures(
                perSecond,
                (processorMicros(pid) - ownBefore) / lookups,
                (processorMicros(postgres) - databaseBefore) / lookups,
                Wire.median(51, () -> firstAnswer(endpoint)));
    }

    /** Of a process and its children, those that have ended too: a pool may replace its connections. */
    private static double processorMicros(long pid) throws IOException {
        String stat;
        try {
            stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
        } catch (NoSuchFileException _) {
            return 0;
        }
        // After the name, the 12th to 15th fields are its own and its ended children's times, in hundredths of a
        // second.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        double micros =
                Arrays.stream(fields, 11, 15).mapToDouble(Double::parseDouble).sum() * 10_000;
        for (ProcessHandle child :
                ProcessHandle.of(pid).stream().flatMap(ProcessHandle::children).toList()) {
            micros += processorMicros(child.pid());
        }
        return micros;
    }

    /** Answers a second, all of which held a row. */
    private static double load(Endpoint endpoint, int seconds) {
        String report = Command.of(
                        "wrk",
                        "-t1",
                        "-c32",
                        "-d" + Waits.scaled(seconds),
                        "--timeout",
                        "30s",
                        "-s",
                        "src/test/wrk/lookups.lua",
                        endpoint.url,
                        "--",
                        endpoint.lookup,
                        Integer.toString(ORDERS),
                        endpoint.token)
                .run()
                .orFail()
                .out();
        assertThat(report).doesNotContain("Wrong answer", "Socket errors");
        return Double.parseDouble(report.replaceFirst("(?s).*Requests/sec:\\s*([\\d.]+).*", "$1"));
    }

    private static double firstAnswer(Endpoint endpoint) throws IOException {
        long start = System.nanoTime();
        for (String message : HANDSHAKE) {
            var _ = post(endpoint, message);
        }
        String answer = post(endpoint, endpoint.lookup.formatted(1, 7));
        double millis = Wire.millisSince(start);
        assertThat(answer).contains("Order 7.");
        return millis;
    }

    /** Each message opens a connection of its own. */
    private static String post(Endpoint endpoint, String message) throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) URI.create(endpoint.url).toURL().openConnection();
        http.setRequestProperty("Connection", "close");
        http.setRequestProperty("Content-Type", "application/json");
        http.setRequestProperty("Accept", "application/json, text/event-stream");
        http.setRequestProperty("MCP-Protocol-Version", "2025-06-18");
        if (!endpoint.token.isEmpty()) {
            http.setRequestProperty("Authorization", "Bearer " + endpoint.token);
        }
        http.setDoOutput(true);
        try {
            http.getOutputStream().write(message.getBytes(UTF_8));
            return new String(http.getInputStream().readAllBytes(), UTF_8);
        } finally {
            http.disconnect();
        }
    }
}
