package dev.sluice.it.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RedisReadIT {
    private static final int MANY = 12_000;
    private static final String TEXT = "aé€😀\"\\\n".repeat(9_000);

    private static Database db;
    private static Session session;
    private static Client redis;

    @BeforeAll
    static void start() {
        db = Backend.REDIS.newDatabase();
        db.execute(
                "SET text hello",
                "SET empty ''",
                "SET \"bin\\xff\" \"\\x00\\xfe\"",
                "HSET small name Ann \"f\\xff\" x",
                "RPUSH three a b c",
                "SADD some c a b",
                "SADD others b c d",
                "ZADD scores 1.5 a 2 b",
                "XADD events 1-1 kind open",
                "XGROUP CREATE events workers 0",
                "XREADGROUP GROUP workers one STREAMS events >",
                "GEOADD places 13.36 38.11 Palermo 15.08 37.50 Catania",
                "PFADD visitors a b c",
                Client.repeat(MANY, "'RPUSH','list','v'..i"),
                Client.repeat(MANY, "'HSET','hash','v'..i,string.rep('x',i%90)"),
                Client.repeat(MANY, "'SADD','set','v'..i"),
                Client.repeat(MANY, "'ZADD','zset',i,'v'..i"),
                Client.repeat(MANY, "'XADD','stream',i..'-1','n','v'..i"),
                Client.repeat(MANY, "'GEOADD','crowd',i/100000,0,'v'..i"),
                Client.repeat(3_000, "'SET','k:'..i,i"),
                Client.repeat(9_000, "'APPEND','long','aé€😀\\\"\\\\\\\\\\\\n'"),
                "SETRANGE huge 40000000 x",
                "EVAL \"redis.call('RPUSH','wide',redis.call('GET','huge'))"
                        + " redis.call('HSET','widehash','f',redis.call('GET','huge'),'g','small')\" 0",
                Client.repeat(MANY, "'RPUSH','skewed',i == 9000 and redis.call('GET','huge') or 'v'..i"));
        session = Sluice.with(db.config("cache", "dev", "read")).serve();
        redis = new Client(session, "cache");
    }

    @AfterAll
    static void stop() {
        session.close();
        db.execute("FLUSHDB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET text                          | "hello"
            GET nothing                       | null
            GET "bin\\xff"                    | {"$base64":"AP4="}
            MGET text nothing three           | ["hello",null,null]
            GETRANGE text 1 -2                | "ell"
            BITCOUNT huge -1 -1               | 4
            EXISTS text three nothing         | 2
            HGETALL small                     | {"name":"Ann","\\"f\\\\xff\\"":"x"}
            HMGET small name none             | ["Ann",null]
            HVALS small                       | ["Ann","x"]
            HGET widehash g                   | "small"
            LRANGE three -2 99                | ["b","c"]
            LRANGE three 2 1                  | []
            LRANGE three 0 -9                 | []
            LRANGE nothing 0 -1               | []
            LINDEX list -1                    | "v12000"
            LPOS three b COUNT 0              | [1]
            SMEMBERS some                     | ["a","b","c"]
            SINTER some others                | ["b","c"]
            SINTER some set                   | []
            SORT some ALPHA DESC LIMIT 0 2    | ["c","b"]
            ZRANGE scores 0 -1 WITHSCORES     | [["a","1.5"],["b","2"]]
            ZRANGE zset +inf 5 BYSCORE REV LIMIT 1 2 | ["v11999","v11998"]
            ZUNION 2 scores some WITHSCORES   | [["c","1"],["a","2.5"],["b","3"]]
            XRANGE events - +                 | [{"id":"1-1","fields":{"kind":"open"}}]
            XREVRANGE stream + - COUNT 1      | [{"id":"12000-1","fields":{"n":"v12000"}}]
            XREAD STREAMS events 0            | [["events",[{"id":"1-1","fields":{"kind":"open"}}]]]
            XPENDING events workers           | [1,"1-1","1-1",[["one","1"]]]
            GEOSEARCH places FROMMEMBER Catania BYRADIUS 200 km | ["Catania","Palermo"]
            GEOSEARCH crowd FROMMEMBER v1 BYRADIUS 0.1 m | ["v1"]
            PFCOUNT visitors                  | 3
            PING                              | "PONG"
            """)
    void answers(String command, String reply) {
        assertThat(redis.reply(command)).isEqualTo(reply);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET huge",
                "MGET text huge",
                "DUMP huge",
                "BITCOUNT huge",
                "BITPOS huge 1",
                "LCS long long",
                "HGETALL hash",
                "HKEYS hash",
                "HVALS widehash",
                "HGET widehash f",
                "HRANDFIELD widehash 1 WITHVALUES",
                "SMEMBERS set",
                "SUNION set some",
                "SINTERCARD 2 set set",
                "ZDIFF 2 zset scores",
                "SORT_RO list ALPHA LIMIT 0 1",
                "LINDEX wide 0",
                "LRANGE wide 0 0",
                "LINDEX skewed 8999",
                "ZRANGEBYSCORE zset -inf +inf LIMIT 900000 1",
                "GEOSEARCH crowd FROMLONLAT 0 0 BYRADIUS 100 km COUNT 1"
            })
    void refusesWhatCannotBeNarrowed(String command) {
        redis.query(command).refused("too_large");
        assertThat(redis.reply("GET text")).isEqualTo("\"hello\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SRANDMEMBER some -9223372036854775807",
                "ZRANDMEMBER zset 99999",
                "HRANDFIELD hash -99999999",
                "XREAD STREAMS stream 0",
                "XINFO STREAM stream FULL COUNT 0",
                "GETRANGE huge 0 -1",
                "GETRANGE long 0 -1"
            })
    void saysWhenItNarrowed(String command) {
        Answer answer = redis.query(command);
        assertThat(answer.json("notes")).contains("narrowed");
        assertThat(answer.text()).hasSizeLessThanOrEqualTo(16_000).doesNotContain("$base64");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LRANGE list 0 2499", "ZRANGE zset 0 2499", "ZRANGEBYSCORE zset -inf +inf LIMIT 0 2500"})
    void continuesARangeWithItsCursor(String command) {
        assertThat(redis.texts("reply", "query", command, "limit", 1000)).isEqualTo(Client.numbered("v", 2_500));
    }

    @Test
    void saysThatMoreFollowOnlyAboveTheLimit() {
        assertThat(redis.call("db_query", "query", "LRANGE three 0 -1", "limit", 3)
                        .nextCursor())
                .isNull();
        assertThat(redis.call("db_query", "query", "LRANGE three 0 -1", "limit", 2)
                        .nextCursor())
                .isNotNull();
        assertThat(redis.all("reply", "query", "XRANGE stream - + COUNT 250"))
                .hasSize(250)
                .doesNotHaveDuplicates();
    }

    @Test
    void pagesEveryKindOfCollectionWithoutLoss() {
        List<String> expected = Client.numbered("v", MANY);
        assertThat(redis.texts("items", "target", "list", "limit", 1000)).isEqualTo(expected);
        assertThat(page("zset").map(item -> item.get(0).asString())).isEqualTo(expected);
        assertThat(page("stream").map(item -> item.at("/fields/n").asString())).isEqualTo(expected);
        assertThat(page("set").map(JsonNode::asString).distinct().sorted())
                .isEqualTo(expected.stream().sorted().toList());
        assertThat(page("hash")
                        .flatMap(item -> item.propertyNames().stream())
                        .distinct()
                        .sorted())
                .isEqualTo(expected.stream().sorted().toList());
    }

    @Test
    void pagesPastAnElementThatIsTooLarge() {
        List<String> items = redis.texts("items", "target", "skewed", "limit", 1000);
        assertThat(items).hasSize(MANY);
        assertThat(redis.call("db_query", "target", "wide").headline()).contains("incomplete");
        assertThat(items.subList(8_998, 9_001))
                .containsExactly("v8999", "(40000001 bytes, too large to show)…[cut]", "v9001");
    }

    @Test
    void pagesAStringOnCharacterBoundaries() {
        assertThat(String.join("", redis.texts("items", "target", "long"))).isEqualTo(TEXT);
        assertThat(redis.texts("items", "target", "empty")).containsExactly("");
        assertThat(redis.call("db_query", "target", "huge").json("length")).isEqualTo("40000001");
        assertThat(redis.query("GET long").json("notes")).contains("target");
    }

    @Test
    void keepsEveryElementOfASetThatChangesBetweenPages() {
        db.execute(Client.repeat(600, "'SADD','moving','v'..i"));
        Set<String> seen = new HashSet<>();
        Answer page = redis.call("db_query", "target", "moving", "limit", 37);
        for (int i = 0; ; i++) {
            page.json().get("items").forEach(item -> seen.add(item.asString()));
            if (page.nextCursor() == null) {
                break;
            }
            if (i < 12) {
                db.execute(Client.repeat(60, "'SADD','moving','new" + i + ":'..i"));
            }
            page = redis.call("db_query", "target", "moving", "limit", 37, "cursor", page.nextCursor());
        }
        assertThat(seen).containsAll(Client.numbered("v", 600));
    }

    @Test
    void scansWithMatchAndType() {
        assertThat(redis.texts("keys", "query", "SCAN 0 MATCH k:*", "limit", 170))
                .hasSameElementsAs(Client.numbered("k:", 3_000));
        assertThat(redis.query("SCAN 0 TYPE stream MATCH e* COUNT 1").json("keys"))
                .isEqualTo("[\"events\"]");
        assertThat(redis.query("HSCAN hash 0 MATCH v90").json("items")).isEqualTo("[{\"v90\":\"\"}]");
    }

    @Test
    void takesBinaryKeysBackAsItGaveThem() {
        String key = redis.query("SCAN 0 MATCH bin*").json().at("/keys/0").toString();
        assertThat(redis.call("db_query", "target", key).json("items")).isEqualTo("[{\"$base64\":\"AP4=\"}]");
        assertThat(redis.call("db_query", "query", "STRLEN", "params", List.of(Map.of("$base64", "Ymlu/w==")))
                        .json("reply"))
                .isEqualTo("2");
    }

    @Test
    void describesKeysAndCountsThem() {
        assertThat(redis.call("db_schema", "target", "hash").text())
                .contains("\"hash\"", "\"length\":12000", "hashtable", "memory_bytes", "ttl_ms");
        assertThat(redis.call("db_schema", "schema", db.name()).text()).contains("\"keys\":" + db.execute("DBSIZE"));
        assertThat(redis.query("XINFO STREAM events")
                        .json()
                        .at("/reply/first-entry/fields/kind")
                        .asString())
                .isEqualTo("open");
        assertThat(redis.reply("INFO")).contains("redis_version").doesNotContain("executable");
    }

    @Test
    void saysWhatToDoAboutAMistake() {
        assertThat(redis.query("GET \"text").refused("bad_argument")).contains("never closed", "params");
        assertThat(redis.query("GET three").refused("database_error")).contains("WRONGTYPE", "target");
        assertThat(redis.query("LRANGE huge 0 -1").refused("database_error")).contains("WRONGTYPE");
        assertThat(redis.query("GTE text").refused("statement_refused")).contains("spelling");
        assertThat(redis.query("KEYS *").refused("statement_refused")).contains("SCAN");
        assertThat(redis.call("db_query", "query", "PING", "schema", "01").refused("bad_argument"))
                .contains("number");
        assertThat(redis.call("db_query", "query", "PING", "schema", "9999").refused("database_error"))
                .contains("selected");
    }

    private static Stream<JsonNode> page(String key) {
        return redis.all("items", "target", key, "limit", 1000).stream();
    }
}
