package dev.sluice.it.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RedisFaultIT {
    private static Server server;
    private static Database db;
    private static FaultProxy proxy;
    private static Session session;
    private static Client direct;
    private static Client proxied;

    @BeforeAll
    static void start() {
        server = Backend.REDIS.start("--busy-reply-threshold", "200");
        db = server.database("1");
        proxy = new FaultProxy(server);
        session = Sluice.with(db.config("direct", "dev", Client.EVERYTHING)
                        + "limits = { max_connections = 2, timeout_ms = 50000 }\n"
                        + db.via(proxy).config("proxied", "dev", "read", "insert", "update", "delete", "call")
                        + "allow_scripts = true\nlimits = { timeout_ms = 1500 }\n")
                .serve();
        direct = new Client(session, "direct");
        proxied = new Client(session, "proxied");
    }

    @AfterAll
    static void stop() {
        session.close();
        proxy.close();
        server.close();
    }

    @BeforeEach
    void plant() {
        for (int i = 0; i < 4; i++) {
            server.database("" + i).execute("SET home " + i, "SET counter 0", "SETRANGE slow 2000 x");
        }
        direct.query("PING").json();
        proxy.heal();
        Await.until("a link", () -> !proxied.query("PING").isError());
    }

    @Test
    void neverAnswersFromTheWrongDatabase() throws Exception {
        List<Future<Boolean>> calls = new ArrayList<>();
        Semaphore overlapping = new Semaphore(50);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 1_000; i++) {
                String schema = Integer.toString(1 + i % 3);
                overlapping.acquire();
                calls.add(threads.submit(() -> {
                    try {
                        Answer answer = direct.call("db_query", "query", "GET home", "schema", schema);
                        if (answer.isError()) {
                            answer.refused("unavailable");
                            return false;
                        }
                        assertThat(answer.json("reply")).isEqualTo("\"" + schema + "\"");
                        return true;
                    } finally {
                        overlapping.release();
                    }
                }));
                if (i % 40 == 0) {
                    db.execute("CLIENT KILL TYPE normal");
                }
            }
        }
        int answered = 0;
        for (Future<Boolean> call : calls) {
            answered += call.get() ? 1 : 0;
        }
        assertThat(answered).isGreaterThan(950);
    }

    @Test
    void evictsAnIdleLinkAtMaxConnections() {
        db.execute("CLIENT KILL TYPE normal");
        for (String schema : List.of("1", "2", "3")) {
            direct.call("db_query", "query", "GET home", "schema", schema).json();
        }
        Await.until(
                "two links",
                () -> db.execute("CLIENT LIST")
                                .lines()
                                .filter(line -> line.contains("name=sluice"))
                                .count()
                        == 2);
    }

    @Test
    void failsWhenSelectIsRefusedAfterAReconnect() {
        db.execute("ACL SETUSER default -select", "CLIENT KILL TYPE normal");
        try {
            assertThat(direct.query("GET home").refused("database_error")).contains("could not be selected");
        } finally {
            server.restart();
        }
    }

    @Test
    void repeatsAReadAndNeverAWrite() {
        proxy.cutAfter("home");
        assertThat(proxied.reply("GET home")).isEqualTo("\"1\"");
        proxy.cutAfter("INCR");
        proxied.write("INCR counter").refused("outcome_unknown");
        assertThat(proxied.reply("GET counter")).isEqualTo("\"1\"");
        proxy.cutBefore("INCR");
        proxied.write("INCR counter").refused("outcome_unknown");
        assertThat(proxied.reply("GET counter")).isEqualTo("\"1\"");
    }

    @Test
    void endsACallOnAStalledOrDrippingLink() {
        proxy.drip();
        proxied.query("GET slow").refused("timeout");
        proxy.stall();
        proxied.query("GET home").refused("timeout");
        assertThat(direct.reply("GET home")).isEqualTo("\"1\"");
        proxy.heal();
        assertThat(proxied.reply("GET counter")).isEqualTo("\"0\"");
        proxy.stall();
        proxied.write("INCR counter").refused("outcome_unknown");
    }

    @Test
    void stopsAScriptThatRunsPastItsTime() {
        proxied.write("EVAL \"while true do end\" 0").refused("outcome_unknown");
        Await.until("the script to end", () -> db.execute("PING").equals("PONG"));
    }

    @Test
    void cancellationFreesTheLinkAndStopsAScript() {
        String config = db.via(proxy).config("only", "dev", "read", "insert", "update", "delete", "call")
                + "allow_scripts = true\nlimits = { max_connections = 1, timeout_ms = 120000 }\n";
        try (RawSession raw = Sluice.with(config).serveRaw()) {
            raw.initialize();
            call(raw, 1, "db_write", "EVAL 'while true do end' 0");
            Await.until("the script to start", RedisFaultIT::isBusy);
            cancel(raw, 1);
            Await.until("the script to end", () -> !isBusy());

            db.execute("CLIENT PAUSE 60000 WRITE");
            call(raw, 2, "db_write", "INCR counter");
            Await.until("the write to wait", () -> db.execute("INFO clients").contains("blocked_clients:1"));
            cancel(raw, 2);
            call(raw, 3, "db_query", "GET home");
            JsonNode answer = raw.receive();
            assertThat(answer.get("id").asInt()).isEqualTo(3);
            assertThat(answer.at("/result/content/0/text").asString()).contains("{\"reply\":\"1\"}");
            Await.until("the write to go", () -> db.execute("INFO clients").contains("blocked_clients:0"));
        } finally {
            db.execute("CLIENT UNPAUSE");
        }
        assertThat(db.execute("GET counter")).isEqualTo("0");
    }

    private static boolean isBusy() {
        try {
            return !db.execute("PING").equals("PONG");
        } catch (RuntimeException refused) {
            return String.valueOf(refused.getMessage()).contains("BUSY");
        }
    }

    private static void call(RawSession raw, int id, String tool, String query) {
        raw.send("""
                {"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"%s","arguments":{"query":"%s"}}}\
                """.formatted(id, tool, query));
    }

    private static void cancel(RawSession raw, int id) {
        raw.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":" + id + "}}");
    }

    @Test
    void recoversAfterARestartAndStartsAScanAgain() {
        db.execute(Client.repeat(300, "'SET','k'..i,i"));
        String cursor = direct.query("SCAN 0").nextCursor();
        server.kill();
        assertThat(direct.query("PING").refused("unavailable")).doesNotContain("127.0.0.1");
        server.restart();
        assertThat(direct.reply("PING")).isEqualTo("\"PONG\"");
        assertThat(direct.call("db_query", "query", "SCAN 0", "cursor", cursor).json("notes"))
                .contains("started again");
    }
}
