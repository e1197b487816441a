package dev.sluice.it.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a person is shown of a production write, and what their approval binds to. */
class RedisApprovalIT {
    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();

    private static Server server;
    private static Database db;
    private static FaultProxy proxy;
    private static Session session;
    private static volatile String meanwhile;

    @BeforeAll
    static void start() {
        server = Backend.REDIS.start();
        db = server.database("0");
        StringBuilder config = new StringBuilder(db.config("live", "prod", Client.EVERYTHING) + """
                max_affected_rows = 30000
                mask = ["user:*.phone"]
                """);
        config.append(db.config("listed", "prod", Client.EVERYTHING)).append("allow_tables = [\"app:*\"]\n");
        proxy = new FaultProxy(server);
        config.append(db.via(proxy).config("proxied", "prod", Client.EVERYTHING));
        for (String command : List.of("watch", "multi", "exec")) {
            db.execute("ACL SETUSER no" + command + " on >" + Server.PASSWORD + " ~* +@all -" + command);
            config.append(Client.config("no" + command, "redis://no" + command + "@" + server.address())
                            .replace("\"dev\"", "\"prod\""))
                    .append("password = \"${" + Sluice.PASSWORD_VARIABLE + "}\"\n");
        }
        session = Sluice.with(config.toString())
                .onElicitation(request -> {
                    PROMPTS.add(request.message());
                    db.execute(meanwhile);
                    return new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true));
                })
                .serve();
    }

    @AfterAll
    static void stop() {
        session.close();
        proxy.close();
        server.close();
        assertThat(session.traces()).doesNotContain("PLANTED");
    }

    @BeforeEach
    void reset() {
        PROMPTS.clear();
        meanwhile = "PING";
        db.execute(
                "FLUSHDB",
                "SET n 1",
                "RPUSH l a b c",
                "SADD s a b c",
                "ZADD z 1 a 2 b 3 c",
                "HSET h f 1",
                Client.repeat(3, "'XADD','x',i..'-0','f',i"),
                "XGROUP CREATE x g 0");
    }

    @Test
    void countsACollectionsElementsInThePromptsFirstLine() {
        db.execute(Client.repeat(20_000, "'RPUSH','jobs','job'..i"));
        write("listed", "DEL jobs").refused("table_denied");
        db.execute("COPY jobs app:jobs");
        write("listed", "DEL app:jobs").refused("too_many_affected");
        write("listed", "SET app:jobs x").refused("too_many_affected");
        write("listed", "EXPIRE app:jobs 0").refused("too_many_affected");
        write("listed", "EXPIRE app:jobs 1").refused("too_many_affected");
        assertThat(write("live", "DEL jobs").json("affected")).isEqualTo("20000");
        List<String> lines = PROMPTS.getFirst().lines().toList();
        assertThat(lines.get(0)).endsWith("delete 20,000 elements from jobs.");
        assertThat(lines.get(1)).endsWith("DEL jobs");
        assertThat(lines).filteredOn(line -> line.contains("\"before\":\"job")).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SPOP s             | Not known: Which members go
            EXPIRE l 60        | Cannot be taken back: When l expires, its 3 element(s) go with it.
            DEL x              | Cannot be taken back: The consumer groups of x go with it.
            XCLAIM x g c 0 1-0 | Not known: Which messages are claimed
            XGROUP SETID x g $ | Cannot be taken back: The group skips
            SETBIT b 17000000 1 | Cannot be taken back: b grows by 2 MiB of zeros.
            """)
    void cautionsInTheThirdLine(String command, String caution) {
        write("live", command).json();
        assertThat(PROMPTS.getFirst().lines().toList().get(2)).startsWith(caution);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LPOP l                            | LPUSH l new      | false
            LPOP l                            | RPUSH l new      | true
            RPOP l 2                          | LPUSH l new      | true
            LSET l 0 new                      | LPOP l           | false
            LTRIM l 0 0                       | RPUSH l new      | false
            DEL l                             | LSET l 1 new     | false
            DEL s                             | SREM s a         | false
            DEL n none                        | SET none 1       | false
            DELMATCH n*                       | SET new 1        | false
            DELMATCH n*                       | RENAME n new     | false
            DELMATCH n*                       | DEL n            | false
            DELMATCH n*                       | SET other 1      | true
            SET fresh 1                       | SET fresh 2      | false
            SET n 0                           | INCR n           | true
            INCR n                            | DEL n            | true
            RPUSH l new                       | LPOP l           | true
            HSET h g 1                        | HSET h g 2       | false
            HSET h f 5                        | HSET h g 2       | true
            ZPOPMIN z                         | ZADD z 0 new     | false
            ZREMRANGEBYSCORE z 1 2            | ZADD z 9 new     | true
            SPOP s                            | SADD s new       | true
            SUNIONSTORE out s                 | SADD out kept    | false
            RENAME l out                      | SET out kept     | false
            RENAME l out                      | DEL l            | false
            LSET l 2 new                      | LPOP l           | false
            XTRIM x MINID 3                   | XADD x * f new   | true
            XTRIM x MAXLEN 1                  | XADD x * f new   | false
            XREADGROUP GROUP g c COUNT 1 STREAMS x > | XREADGROUP GROUP g d COUNT 1 STREAMS x > | false
            """)
    void bindsToTheElementsThatWereShown(String command, String change, boolean runs) {
        meanwhile = change;
        db.execute("CONFIG RESETSTAT");
        Answer answer = write("live", command);
        if (runs) {
            assertThat(answer.json().get("affected").asInt()).isPositive();
            assertThat(answer.text()).doesNotContain("just before");
        } else {
            answer.refused("rows_changed");
            String name = command.substring(0, command.indexOf(' '));
            String calls = "cmdstat_" + name.toLowerCase(Locale.ROOT) + ":calls=";
            assertThat(db.execute("INFO commandstats"))
                    .doesNotContainPattern(calls + (change.startsWith(name) ? "2" : "[1-9]"));
        }
    }

    @Test
    void looksAgainIfAKeyChangesBetweenTheCheckAndTheWrite() {
        proxy.before("LPOP", () -> db.execute("LPUSH l new"));
        write("proxied", "LPOP l").refused("rows_changed");
        assertThat(db.execute("LRANGE l 0 -1")).isEqualTo("new\na\nb\nc");

        proxy.before("LPOP", () -> db.execute("RPUSH l later"));
        assertThat(write("proxied", "LPOP l").text())
                .contains("\"reply\":\"new\"")
                .doesNotContain("just before");

        proxy.cutAfter("LPOP");
        write("proxied", "LPOP l").refused("outcome_unknown");
        assertThat(db.execute("LRANGE l 0 -1")).isEqualTo("b\nc\nlater");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nowatch", "nomulti", "noexec"})
    void checksJustBeforeWhereThereAreNoTransactions(String connection) {
        assertThat(write(connection, "LPOP l").text()).contains("\"reply\":\"a\"", "just before");
        meanwhile = "LPUSH l new";
        write(connection, "LPOP l").refused("rows_changed");
        assertThat(db.execute("LRANGE l 0 -1")).isEqualTo("new\nb\nc");
    }

    @Test
    void writesToKeysThatOthersKeepBusy() {
        AtomicBoolean busy = new AtomicBoolean(true);
        String[] traffic = Collections.nCopies(200, Client.repeat(1, "'RPUSH','l',redis.call('INCR','n')"))
                .toArray(String[]::new);
        CompletableFuture<Void> others = CompletableFuture.runAsync(() -> {
            while (busy.get()) {
                db.execute(traffic);
            }
        });
        try {
            for (String head : List.of("a", "b", "c")) {
                assertThat(write("live", "LPOP l").json().get("reply").asString())
                        .isEqualTo(head);
                assertThat(write("live", "INCRBY n 5").json("affected")).isEqualTo("1");
                assertThat(write("live", "SET n 0").json("affected")).isEqualTo("1");
            }
        } finally {
            busy.set(false);
            others.join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DEL none", "SET n 2 NX", "SREM s none", "LTRIM l 0 -1", "PERSIST l", "XACK x g 1-0"})
    void asksNobodyAboutAWriteThatTouchesNothing(String command) {
        db.execute("CONFIG RESETSTAT");
        assertThat(write("live", command).json("affected")).isEqualTo("0");
        assertThat(PROMPTS).isEmpty();
        assertThat(db.execute("INFO commandstats"))
                .doesNotContainIgnoringCase("cmdstat_" + command.substring(0, command.indexOf(' ')) + ":");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RENAME none l       | database_error | no key none
            RENAMENX none out   | database_error | no key none
            LSET l 3 x          | database_error | no element at that index
            XGROUP CREATE x g $ | database_error | of that name already
            XGROUP SETID x h $  | database_error | no such consumer group
            INCRBY n 1.5        | bad_argument   | whole number
            HINCRBY h f 1.5     | bad_argument   | whole number
            """)
    void tellsAMistakeAsAnErrorAndAsksNobody(String command, String code, String cause) {
        assertThat(preview("live", command).refused(code)).contains(cause);
        assertThat(write("live", command).refused(code)).contains(cause);
        assertThat(PROMPTS).isEmpty();
    }

    @Test
    void masksTheSample() {
        db.execute(
                "HSET user:1 name Ann phone PLANTED password PLANTED",
                "HSET app:session:id4711 PLANTED PLANTED",
                "RPUSH docs '{\"secret\":\"PLANTED\"}'",
                "SET latin \"{\\\"name\\\":\\\"Zo\\xeb\\\",\\\"password\\\":\\\"PLANTED\\\"}\"");
        assertThat(preview("live", "HSET user:1 name Bo phone 7").json("sample"))
                .isEqualTo("""
                [{"table":"user:1","before":{"name":"Ann"},"after":{"name":"Bo"}},\
                {"table":"user:1","before":{"phone":"***"},"after":{"phone":"***"}}]""");
        for (String command : List.of("DEL n user:1", "DEL app:session:id4711 docs", "LPOP docs", "SET latin x")) {
            assertThat(preview("live", command).text()).contains("***").doesNotContain("PLANTED", "id4711");
        }
        assertThat(preview("listed", "DEL app:session:id4711").json("effects"))
                .contains("\"table\":\"*session*\"", "\"rows\":1");
        assertThat(preview("live", "EXPIRE app:session:id4711 60").text()).doesNotContain("id4711");

        write("live", "DEL app:session:id4711").json();
        assertThat(PROMPTS.getFirst())
                .contains("1 element", "DEL app:session:id4711")
                .doesNotContain("PLANTED");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SREM api_keys %s",
                "SADD api_keys %s",
                "HDEL sessions %s",
                "HSETNX sessions %s x",
                "HSET user:1 password %s",
                "SET otp:1 %s",
                "ZADD secrets XX 1 %s",
                "SREM members '{\"password\":\"%s\"}'"
            })
    void answersARightGuessAsAWrongOne(String command) {
        db.execute(
                "SADD api_keys right",
                "HSET sessions right x",
                "HSET user:1 password right",
                "SET otp:1 right",
                "ZADD secrets 1 right",
                "SADD members '{\"password\":\"right\"}'");
        assertThat(preview("live", command.formatted("right")).json())
                .isEqualTo(preview("live", command.formatted("wrong")).json());
    }

    private static Answer write(String connection, String command) {
        return new Client(session, connection).call("db_write_prod", "query", command);
    }

    private static Answer preview(String connection, String command) {
        return new Client(session, connection).call("db_write_prod", "query", command, "dry_run", true);
    }
}
