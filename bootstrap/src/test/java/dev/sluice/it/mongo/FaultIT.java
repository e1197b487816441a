package dev.sluice.it.mongo;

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
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultIT {
    /** Takes minutes, in small steps, so that the server notices when it is told to stop. */
    private static final String SLOW_FILTER = "{'$expr':{'$lt':[{'$sum':{'$range':['$_id',300000]}},0]}}";

    private static final String SLOW = "{'op':'count','filter':" + SLOW_FILTER + "}";
    private static final String QUICK = "{'op':'count','filter':{'_id':1}}";

    private static Server server;
    private static Database database;
    private static FaultProxy proxy;
    private static Sluice sluice;
    private static Session session;

    @BeforeAll
    static void start() {
        server = Backend.MONGODB.start();
        database = server.newDatabase();
        Mongo.generate(database, "items", 50_000, "n: 0");

        proxy = new FaultProxy(server);
        String proxied = database.via(proxy).url();
        sluice = Sluice.with(
                Mongo.config("patient", database.url(), "limits = { timeout_ms = 120000 }", "read", "update")
                        + Mongo.config("hasty", proxied, "limits = { timeout_ms = 1500 }", "read", "update")
                        + Mongo.config("idle", database.url() + "?maxIdleTimeMS=500&appName=idler", "", "read"));
        session = sluice.serve();
    }

    @AfterAll
    static void stop() {
        session.close();
        proxy.close();
        server.close();
    }

    private static Answer query(String connection, String query) {
        return Mongo.call(session, "db_query", connection, "items", query);
    }

    private static boolean serverHas(String filter) {
        return !Answer.parse(server.database("admin").execute("""
                        {aggregate: 1, cursor: {}, pipeline: [{$currentOp: {idleConnections: true, idleCursors: true}}, {$match: %s}]}""".formatted(filter)))
                .at("/cursor/firstBatch")
                .isEmpty();
    }

    private static boolean busy() {
        return serverHas("{ns: '" + database.name() + ".items'}");
    }

    private static void awaitAnswer(String connection) {
        Await.until("an answer", () -> !query(connection, QUICK).isError());
    }

    @Test
    void aTimeoutStopsTheServersWork() {
        awaitAnswer("hasty");
        query("hasty", SLOW).refused("timeout");
        Mongo.call(
                        session,
                        "db_write",
                        "hasty",
                        "items",
                        "{'op':'update','many':true,'update':{'$inc':{'n':1}},'filter':" + SLOW_FILTER + "}")
                .refused("timeout");
        Await.until("the server to stop", Duration.ofSeconds(5), () -> !busy());
    }

    /** The server ends a read when its client goes, but not a write. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            false | db_query | command | {'op':'count','filter':{'$expr':{'$lt':[{'$sum':{'$range':['$_id',300000]}},0]}}}
            false | db_write | update  | {'op':'update','filter':{},'many':true,'update':[{'$set':{'x':{'$sum':{'$range':['$_id',300000]}}}}]}
            true  | db_write | update  | {'op':'update','filter':{},'many':true,'update':[{'$set':{'x':{'$sum':{'$range':['$_id',300000]}}}}]}
            """)
    void cancellationOrSigtermStopsTheServersWork(boolean sigterm, String tool, String kind, String query) {
        try (RawSession raw = sluice.serveRaw()) {
            raw.initialize();
            raw.send(Mongo.json("{'jsonrpc':'2.0','id':7,'method':'tools/call','params':{'name':'" + tool
                    + "','arguments':{'connection':'patient','target':'items','query':" + query + "}}}"));
            Await.until(
                    "the work to start", () -> serverHas("{op: '" + kind + "', ns: '" + database.name() + ".items'}"));
            if (sigterm) {
                raw.process().toHandle().destroy();
                raw.awaitExit();
            } else {
                raw.send(Mongo.json("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':7}}"));
            }
            Await.until("the server to stop", Duration.ofSeconds(10), () -> !busy());
        }
    }

    @Test
    void aFullAnswerLeavesNoCursorOpen() {
        Mongo.generate(
                database,
                "large",
                12,
                "pad: {$reduce: {input: {$range: [0, 22]}, initialValue: 'x', in: {$concat: ['$$value', '$$value']}}}, "
                        + IntStream.range(0, 20)
                                .mapToObj(i -> "f" + i + ": {$range: [0, 300]}")
                                .collect(Collectors.joining(",")));
        assertThat(session.call("db_query", "connection", "patient", "target", "large")
                        .nextCursor())
                .isNotNull();
        assertThat(serverHas("{ns: '" + database.name() + ".large'}")).isFalse();
    }

    @Test
    void aStalledOrDrippingLinkEndsInATimeoutAndThenRecovers() {
        for (Runnable fault : List.<Runnable>of(proxy::stall, proxy::drip)) {
            awaitAnswer("hasty");
            fault.run();
            query("hasty", "{'op':'find'}").refused("timeout");
            assertThat(query("patient", QUICK).json("count")).isEqualTo("1");
            proxy.heal();
        }
        awaitAnswer("hasty");
    }

    @Test
    void aReadWhoseLinkIsCutIsRepeated() {
        awaitAnswer("hasty");
        proxy.cutAfter("aggregate");
        assertThat(query("hasty", QUICK).json("count")).isEqualTo("1");
        assertThat(proxy.armed()).isFalse();
    }

    @Test
    void theFirstReadAfterARestartWorks() {
        database.execute("{insert: 'durable', documents: [{}], writeConcern: {j: true}}");
        awaitAnswer("patient");
        server.restart();
        assertThat(query("patient", QUICK).json("count")).isEqualTo("1");
    }

    @Test
    void idleConnectionsAreReleased() {
        for (int round = 0; round < 2; round++) {
            assertThat(query("idle", QUICK).json("count")).isEqualTo("1");
            Await.until("the connections to close", () -> !serverHas("{appName: 'idler'}"));
        }
    }
}
