package dev.sluice.it.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Paging, totals, limits, structure and faults, on both servers. */
@ParameterizedClass
@EnumSource(names = {"ELASTICSEARCH", "OPENSEARCH"})
class SearchReadIT {
    private static final int EVENTS = 12_000;

    private static Database db;
    private static FaultProxy proxy;
    private static Session session;
    private static String events;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        db = backend.newDatabase();
        events = index("events");
        db.execute(
                "PUT /" + events + """
                 {"settings":{"number_of_shards":3,"number_of_replicas":0},"aliases":{"%s-recent":{}},"mappings":{"properties":{
                "n":{"type":"integer"},"day":{"type":"integer"},"kind":{"type":"keyword"},"trace":{"type":"keyword"},
                "user":{"properties":{"password":{"type":"keyword"},"id":{"type":"alias","path":"n"}}}}}}""".formatted(db.name()),
                "POST /" + events + "/_bulk?refresh=true "
                        + IntStream.range(0, EVENTS)
                                .mapToObj(n ->
                                        "{\"index\":{\"_id\":\"%d\"}}\n{\"n\":%d,\"day\":%d,\"kind\":\"click\",\"trace\":\"%s\"}\n"
                                                .formatted(
                                                        n,
                                                        n,
                                                        n / 700,
                                                        UUID.nameUUIDFromBytes(new byte[] {(byte) n, (byte) (n >> 8)})
                                                                .toString()
                                                                .repeat(4)))
                                .collect(Collectors.joining()));
        proxy = new FaultProxy(db.server());
        session = Sluice.with("default_connection = \"plain\"\n"
                        + db.config("plain", "dev", "read")
                        + db.config("wide", "dev", "read") + "limits = { max_chars = 100000 }\n"
                        + db.config("ruled", "dev", "read")
                        + "allow_tables = [\"%1$s-stream\", \"%1$s-events\"]\n".formatted(db.name())
                        + db.via(proxy).config("faulty", "dev", "read") + "limits = { timeout_ms = 1500 }\n")
                .serve();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        session.close();
        proxy.close();
    }

    @Test
    void pagesThroughLongHistogramsAndThenTheDocuments() {
        String query = """
        {"size":2,"query":{"range":{"n":{"lt":4000}}},"aggs":{"top":{"max":{"field":"n"}},
        "coarse":{"histogram":{"field":"n","interval":5}},"fine":{"histogram":{"field":"n","interval":1}}}}""";
        List<Integer> keys = new ArrayList<>();
        Answer page = session.call("db_query", "target", events, "query", query, "limit", 1000);
        assertThat(page.json("aggregations")).contains("\"value\":3999");
        while (page.json().has("buckets")) {
            page.json()
                    .get("buckets")
                    .forEach(bucket -> keys.add(bucket.get("key").asInt()));
            page = session.call(
                    "db_query", "target", events, "query", query, "limit", 1000, "cursor", page.nextCursor());
        }
        assertThat(keys)
                .isEqualTo(IntStream.concat(
                                IntStream.range(0, 4000),
                                IntStream.range(0, 800).map(n -> n * 5))
                        .boxed()
                        .toList());
        assertThat(page.json().get("documents")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"_source\":false}",
                "{\"_source\":false,\"query\":{\"match\":{\"kind\":\"click\"}}}",
                "{\"_source\":false,\"sort\":[{\"day\":\"desc\"}]}"
            })
    void pagesPastTenThousandHitsWithoutLossOrRepeat(String query) {
        List<String> ids = new ArrayList<>();
        Answer last = pageThrough(query, ids);

        assertThat(ids).hasSize(EVENTS).doesNotHaveDuplicates();
        assertThat(last.json().has("notes") ? last.json("notes") : "").doesNotContain("Paging ends");
    }

    @Test
    void saysWhyItCannotPageThroughOneLongTie() {
        List<String> ids = new ArrayList<>();
        Answer last = pageThrough("{\"_source\":false,\"sort\":[\"kind\"]}", ids);

        assertThat(ids).hasSize(10_000).doesNotHaveDuplicates();
        assertThat(last.json("notes")).contains("Paging ends here", "unique field");
    }

    @Test
    void aCursorAppearsOnlyWhenMoreFollow() {
        String three =
                "{\"query\":{\"range\":{\"n\":{\"lt\":3}}},\"sort\":\"n\",\"_source\":false,\"aggs\":{\"top\":{\"max\":{\"field\":\"n\"}}}}";
        assertThat(query(three, "limit", 3).nextCursor()).isNull();
        Answer cut = query(three, "limit", 2);
        assertThat(cut.json("aggregations")).isEqualTo("{\"top\":{\"value\":2.0}}");
        assertThat(query(three, "cursor", cut.nextCursor()).json().toString())
                .isEqualTo("{\"total\":3,\"documents\":[{\"_id\":\"2\",\"_sort\":[2]}]}");
    }

    @Test
    void theBodysSizeBoundsAllPagesTogether() {
        List<String> ids = new ArrayList<>();
        pageThrough("{\"sort\":\"n\",\"from\":10,\"size\":1500,\"_source\":false}", ids);

        assertThat(ids).hasSize(1500).startsWith("10").endsWith("1509");
    }

    @Test
    void aTotalSaysWhenItIsALowerBound() {
        Answer bounded = query("{\"query\":{\"range\":{\"n\":{\"gt\":0}}},\"track_total_hits\":5}", "limit", 1);

        assertThat(bounded.json("total")).isEqualTo("{\"at_least\":5}");
        assertThat(query("{\"query\":{\"range\":{\"n\":{\"gt\":0}}},\"size\":0}", "limit", 1)
                        .json("total"))
                .isEqualTo("11999");
        assertThat(session.call("db_query", "target", events).json("total")).isEqualTo("12000");
    }

    @Test
    void aPartialSearchSaysSo() {
        db.execute("PUT /" + index("odd") + "/_doc/1?refresh=true {\"kind\":5}");
        Answer failed = session.call(
                "db_query",
                "target",
                events + "," + index("odd"),
                "query",
                "{\"query\":{\"term\":{\"kind\":\"click\"}},\"size\":1}");

        assertThat(failed.json("notes")).contains("Only 3 of 4 shards answered", index("odd"));
        assertThat(query("{\"terminate_after\":1,\"query\":{\"range\":{\"n\":{\"gt\":5}}}}", "limit", 9)
                        .json("notes"))
                .contains("terminate_after");
        assertThat(query("{\"timeout\":\"1ms\",\"query\":" + slow() + "}", "limit", 1)
                        .text())
                .contains("timed out");
    }

    @Test
    void explainsWithoutRunning() {
        Answer plan = query("{\"query\":{\"term\":{\"kind\":\"click\"}}}", "explain", true);

        assertThat(plan.json("plan")).contains(events, "kind:click");
        assertThat(plan.json().has("documents")).isFalse();
        assertThat(query("{\"query\":{\"term\":{\"n\":\"x\"}}}", "explain", true)
                        .refused("database_error"))
                .contains("not valid");
        query("{\"query\":{\"term\":{\"user.password\":\"x\"}}}", "explain", true)
                .refused("masked_column");
    }

    @Test
    void aPageOfHugeDocumentsIsStillAnAnswer() {
        String big = index("big");
        db.execute("PUT /" + big + " {\"mappings\":{\"dynamic\":false}}");
        for (int id = 0; id < 3; id++) {
            db.execute("PUT /%s/_doc/%d?refresh=true {\"text\":\"%s\",\"list\":[%s1],\"pwd\":\"planted\",\"last\":%2$d}"
                    .formatted(big, id, "é\\n".repeat(2_000_000), "1,".repeat(1_000_000)));
        }
        Answer page = session.call("db_query", "target", big);

        assertThat(page.nextCursor()).isNull();
        assertThat(page.text()).hasSizeLessThanOrEqualTo(16_000).doesNotContain("planted");
        assertThat(page.json().get("documents")).hasSize(3).allSatisfy(document -> {
            assertThat(document.get("text").asString()).startsWith("é\né\n").endsWith("…[cut]");
            assertThat(document.get("last").asString())
                    .isEqualTo(document.get("_id").asString());
        });
    }

    @Test
    void documentsStartOnTheNextPageWhenAggregationsFillTheFirst() {
        String body = "{\"sort\":[\"n\"],\"aggs\":{\"each\":{\"terms\":{\"field\":\"n\",\"size\":2000}}}}";
        Answer first = query(body, "limit", 5);
        assertThat(first.json("documents")).isEqualTo("[]");

        Answer second = query(body, "cursor", first.json().get("next_cursor").asString());
        assertThat(second.json().get("documents").get(0))
                .isEqualTo(query("{\"sort\":[\"n\"]}", "limit", 5)
                        .json()
                        .get("documents")
                        .get(0));
    }

    @Test
    void anIndexWithNoShardInServiceIsUnavailable() {
        String index = index("unplaced");
        db.execute("PUT /" + index
                + "?wait_for_active_shards=0 {\"settings\":{\"routing.allocation.require._name\":\"none\"}}");
        try {
            assertThat(session.call("db_query", "target", index).code()).isEqualTo("unavailable");
        } finally {
            db.execute("DELETE /" + index);
        }
    }

    @Test
    void readsADocumentThatWasStoredWithComments() {
        db.execute("PUT /" + index("commented")
                + "/_doc/1?refresh=true {/* \"{ */ \"a\": 1 // ]\n, \"pwd\": \"planted\"}");

        assertThat(session.call("db_query", "target", index("commented")).json("documents"))
                .isEqualTo("[{\"_id\":\"1\",\"a\":1,\"pwd\":\"***\"}]");
    }

    @Test
    void systemIndicesStayClosedBehindAnAliasOrAPattern() {
        String door = index("door");
        db.execute(
                "PUT /." + door + " {\"aliases\":{\"" + door + "\":{}}}",
                "PUT /." + door + "/_doc/1?refresh=true {\"hash\":\"planted\"}",
                "PUT /" + index("open-door") + "/_doc/1?refresh=true {\"hash\":\"plain\"}");

        session.call("db_query", "target", door).refused("table_denied");
        session.call("db_query", "target", "." + door).refused("table_denied");
        session.call("db_query", "target", door + "," + index("open-*") + ",-none*")
                .refused("table_denied");
        String everywhere =
                "{\"aggs\":{\"all\":{\"global\":{},\"aggs\":{\"h\":{\"terms\":{\"field\":\"hash.keyword\"}}}}}}";
        assertThat(session.call("db_query", "target", "*" + db.name() + "*door", "query", everywhere)
                        .text())
                .doesNotContain("planted");
        assertThat(session.call("db_schema").text())
                .contains(index("open-door"))
                .doesNotContain(door);
    }

    @Test
    void describesIndicesAliasesAndMappings() {
        assertThat(session.call("db_schema").text())
                .containsIgnoringCase(backend.name())
                .contains(events, index("recent"), "alias", "12000");
        assertThat(session.call("db_schema", "target", index("recent")).text())
                .contains("user.password", "masked", "alias of n", events);
        assertThat(session.call("db_schema", "search", "trac").text()).contains(events, "trace");
        assertThat(session.call("db_schema", "target", index("evnts")).text()).contains(events);
    }

    @Test
    void aDataStreamIsKnownByItsOwnName() {
        assumeTrue(backend == Backend.OPENSEARCH, "The test distribution of Elasticsearch has no data streams");
        String stream = index("stream");
        db.execute(
                "PUT /_index_template/%1$s {\"index_patterns\":[\"%1$s*\"],\"data_stream\":{}}".formatted(stream),
                "POST /" + stream + "/_doc?refresh=true {\"@timestamp\":\"2024-01-01\"}",
                "POST /" + stream + "/_rollover",
                "POST /" + stream + "/_doc?refresh=true {\"@timestamp\":\"2024-01-02\"}",
                "POST /" + stream + "-other/_doc?refresh=true {\"@timestamp\":\"2024-01-02\"}");

        assertThat(session.call("db_query", "connection", "ruled", "target", stream)
                        .json("total"))
                .isEqualTo("2");
        assertThat(session.call("db_query", "connection", "ruled", "target", ".ds-" + stream + "-000001")
                        .json("total"))
                .isEqualTo("1");
        session.call("db_query", "connection", "ruled", "target", ".ds-" + stream + "-other-000001")
                .refused("table_denied");
        assertThat(session.call("db_schema", "connection", "ruled").text())
                .contains(stream, "data stream")
                .doesNotContain("other", ".ds-");
    }

    @Test
    void aBrokenLinkEndsInAnAnswerAndTheNextCallWorks() {
        Supplier<Answer> count = () -> query("{\"size\":0}", "connection", "faulty");
        Await.until("the first call to be answered", () -> !count.get().isError());
        proxy.cutAfter("_search");
        assertThat(count.get().json("total")).isEqualTo("12000");
        assertThat(proxy.armed()).isFalse();
        proxy.stall();
        count.get().refused("timeout");
        proxy.drip();
        count.get().refused("timeout");
        proxy.refuse();
        assertThat(count.get().refused("unavailable")).doesNotContain("127.0.0.1");
        proxy.heal();
        assertThat(count.get().json("total")).isEqualTo("12000");
    }

    @Test
    void cancellationReachesTheServer() {
        Supplier<String> tasks = () -> db.execute("GET /_tasks?actions=indices:data/read/search*");
        try (RawSession raw = Sluice.with(db.config("plain", "dev", "read") + "limits = { timeout_ms = 600000 }\n")
                .serveRaw()) {
            raw.initialize();
            raw.send("""
                    {"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"db_query","arguments":{"target":"%s","query":%s}}}""".formatted(events, "{\"size\":0,\"query\":" + slow() + "}"));
            // With size 0 this is the only search, since no documents are weighed first.
            Await.until("a shard to start on it", () -> tasks.get().contains("phase/query"));
            raw.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7}}");
            Await.until("the server to mark it cancelled", () -> tasks.get().contains("\"cancelled\":true"));
            Await.until("the search to end", () -> !tasks.get().contains("cancellable"));
        }
    }

    /** Each clause reads every term of the field to its end. */
    private static String slow() {
        return IntStream.range(0, 900)
                .mapToObj(n -> "{\"wildcard\":{\"trace\":\"*%d*z\"}}".formatted(n))
                .collect(Collectors.joining(",", "{\"bool\":{\"should\":[", "]}}"));
    }

    private static Answer pageThrough(String query, List<String> ids) {
        Map<String, Object> arguments =
                new HashMap<>(Map.of("connection", "wide", "target", events, "query", query, "limit", 997));
        while (true) {
            Answer page = session.call("db_query", arguments);
            for (JsonNode document : page.json().get("documents")) {
                ids.add(document.get("_id").asString());
            }
            if (page.nextCursor() == null) {
                return page;
            }
            assertThat(page.nextCursor()).hasSizeLessThan(64);
            arguments.put("cursor", page.nextCursor());
        }
    }

    private static Answer query(String body, String argument, Object value) {
        return session.call("db_query", "target", events, "query", body, argument, value);
    }

    private static String index(String name) {
        return db.name() + "-" + name;
    }
}
