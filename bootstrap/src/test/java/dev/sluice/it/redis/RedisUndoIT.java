package dev.sluice.it.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Taking Redis writes back. */
class RedisUndoIT {
    private static final int PASSES = Integer.getInteger("sluice.passes", 2);

    /** A line for each key: its name, type, instant of expiry and contents, a stream's groups included. */
    private static final String SNAPSHOT = """
            EVAL "local out={} for _,k in ipairs(redis.call('KEYS','*')) do
            local t,e=redis.call('TYPE',k).ok,{}
            if t=='string' then e={redis.sha1hex(redis.call('GET',k))}
            elseif t=='hash' then local h=redis.call('HGETALL',k) for i=1,#h,2 do e[#e+1]=h[i]..'='..h[i+1] end table.sort(e)
            elseif t=='list' then e=redis.call('LRANGE',k,0,-1)
            elseif t=='set' then e=redis.call('SMEMBERS',k) table.sort(e)
            elseif t=='zset' then e=redis.call('ZRANGE',k,0,-1,'WITHSCORES')
            else e={redis.call('XRANGE',k,'-','+')} for _,g in ipairs(redis.call('XINFO','GROUPS',k)) do
            e[#e+1]={g[2],g[4],g[8],redis.call('XPENDING',k,g[2])} end end
            out[#out+1]=k..' '..t..' '..string.format('%d',redis.call('PEXPIRETIME',k))..' '..cjson.encode(e) end
            table.sort(out) return out" 0\
            """.replace('\n', ' ');

    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();
    private static Database db;
    private static FaultProxy proxy;
    private static Session session;

    @BeforeAll
    static void start() {
        db = Backend.REDIS.newDatabase();
        db.execute("ACL SETUSER no_restore reset on nopass ~* +@all -restore");
        proxy = new FaultProxy(db.server());
        String config = db.via(proxy).config("stage", "staging", Client.EVERYTHING)
                + db.config("live", "prod", Client.EVERYTHING)
                + db.config("limited", "prod", Client.EVERYTHING) + "user = \"no_restore\"\npassword = \"${"
                + Sluice.PASSWORD_VARIABLE + "}\"\n";
        session = Sluice.with(config)
                .onElicitation(form -> {
                    PROMPTS.add(form.message());
                    return new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true));
                })
                .serve();
    }

    @BeforeEach
    void empty() {
        db.execute("FLUSHDB");
    }

    @AfterAll
    static void stop() {
        String traces = session.traces();
        session.close();
        proxy.close();
        db.execute("ACL DELUSER no_restore");
        assertThat(traces + PROMPTS).doesNotContain("PLANTED");
    }

    @Test
    void aPatternDeletesWhatScanWouldCountAndIsUndone() {
        db.execute("MSET c:1 a c:2 b other x session:PLANTED s", "HSET c:3 password PLANTED name n");
        String before = db.execute(SNAPSHOT);
        Answer preview = session.call("db_write", "query", "DELMATCH c:*", "dry_run", true);
        assertThat(preview.json("affected")).isEqualTo("4");
        assertThat(preview.text()).contains("c:3", "3 key(s) match").doesNotContain("PLANTED");
        assertThat(session.call("db_write", "query", "DELMATCH session:P*").json("affected"))
                .isEqualTo("0");
        assertThat(session.call("db_write", "query", "DELMATCH session:P*", "dry_run", true)
                        .json("affected"))
                .isEqualTo("0");
        assertThat(session.call("db_write", "query", "DEL c:*").text()).contains("DELMATCH");
        assertThat(db.execute(SNAPSHOT)).isEqualTo(before);

        Answer all = session.call("db_write_prod", "connection", "live", "query", "DELMATCH *");
        assertThat(db.execute("DBSIZE")).as(all.text()).isEqualTo("0");
        assertThat(session.call("db_write_prod", "connection", "live", "undo", idOf(all))
                        .json("affected"))
                .isEqualTo("6");
        assertThat(db.execute(SNAPSHOT)).isEqualTo(before);

        db.execute(Client.repeat(2_001, "'SET','many:'..i,i"));
        session.call("db_write", "query", "DELMATCH many:*").refused("too_many_affected");
        assertThat(db.execute("DBSIZE")).isEqualTo("2006");
    }

    @Test
    void generatedWritesAreUndoneInReverseAndTheUndoOfAnUndoAppliesThemAgain() {
        RandomWrites writes = new RandomWrites(18);
        record Done(String write, String id, String before) {}
        int undone = 0;
        for (int round = 0; round < PASSES * RandomWrites.forms(); round += 3) {
            db.execute(writes.database());
            Deque<Done> done = new ArrayDeque<>();
            for (int i = 0; i < 3; i++) {
                String write = writes.write(round + i);
                String before = db.execute(SNAPSHOT);
                Answer answer = session.call("db_write", "query", write);
                if (!answer.isError() && answer.json().has("undo")) {
                    done.push(new Done(write, idOf(answer), before));
                } else {
                    assertThat(db.execute(SNAPSHOT)).as(write + answer).isEqualTo(before);
                }
            }
            for (Done write : done) {
                String after = db.execute(SNAPSHOT);
                Answer undo = undo(write.id());
                assertThat(db.execute(SNAPSHOT)).as("%s%s", write, undo).isEqualTo(write.before());
                if (undone++ % 4 == 0) {
                    Answer redo = undo(idOf(undo));
                    assertThat(db.execute(SNAPSHOT)).as("%s%s", write, redo).isEqualTo(after);
                    undo(idOf(redo)).json();
                }
            }
        }
        assertThat(undone).isGreaterThan(PASSES * RandomWrites.forms() / 2);
    }

    @Test
    void aPersonApprovesTheUndoOfADeletedSecretAndTheIdServesOnce() {
        db.execute("HSET user:1 name ann password PLANTED bin \"\\xff\\x00\"", "PEXPIREAT user:1 9999999999123");
        String before = db.execute(SNAPSHOT);
        String id = idOf(session.call("db_write_prod", "connection", "live", "query", "DEL user:1"));
        assertThat(PROMPTS.getLast()).contains("can be undone");

        Answer undo = session.call("db_write_prod", "connection", "live", "undo", id);

        assertThat(undo.text()).doesNotContain("PLANTED");
        assertThat(PROMPTS.getLast()).contains("insert 3 elements into user:1");
        assertThat(db.execute(SNAPSHOT)).isEqualTo(before);
        assertThat(session.call("db_write_prod", "connection", "live", "undo", id)
                        .text())
                .contains("serves once");
    }

    @Test
    void laterWorkIsNeverOverwritten() {
        for (String later : List.of("SET b later", "DEL b", "EXPIRE b 900")) {
            db.execute("MSET a 1 b 1");
            String id = write("MSET a 2 b 2");
            db.execute(later);
            String before = db.execute(SNAPSHOT);

            assertThat(undo(id).refused("rows_changed")).contains("1 key has", "\"b\"");
            assertThat(db.execute(SNAPSHOT)).isEqualTo(before);
        }
    }

    @Test
    void aBusyKeyLosesNoneOfAnotherClientsWrites() {
        CompletableFuture<?> other = CompletableFuture.runAsync(
                () -> {
                    for (int i = 0; i < 300; i++) {
                        db.execute("RPUSH queue theirs");
                    }
                },
                Thread::startVirtualThread);
        while (!other.isDone()) {
            assertThat(undo(write("RPUSH queue ours")).code()).isIn("ok", "rows_changed");
        }
        other.join();

        assertThat(db.execute("LRANGE queue 0 -1").lines().filter("theirs"::equals))
                .hasSize(300);
    }

    @Test
    void aWriteThatLosesItsLinkIsNotGuessedAt() {
        db.execute("SET a old");
        proxy.cutBefore("fresh");
        assertThat(undo(idIn(session.call("db_write", "query", "SET a fresh").refused("outcome_unknown")))
                        .refused("rows_changed"))
                .contains("as they were before");

        proxy.cutAfter("fresh");
        undo(idIn(session.call("db_write", "query", "SET a fresh").refused("outcome_unknown")))
                .refused("outcome_unknown");
        assertThat(db.execute("GET a")).isEqualTo("fresh");
    }

    @Test
    void aDroppedLinkIsNotTakenForAServerWithoutTransactions() {
        db.execute("SET a old");
        proxy.cutBefore("MULTI");
        String id = write("SET a new");
        proxy.cutBefore("WATCH");

        assertThat(undo(id).json("affected")).isEqualTo("1");

        assertThat(proxy.armed()).isFalse();
        assertThat(db.execute("GET a")).isEqualTo("old");
    }

    @Test
    void aChangeBetweenTheUndosCheckAndItsWriteIsKept() {
        db.execute("SET a old");
        String id = write("SET a new");
        proxy.before("ABSTTL", () -> db.execute("SET a later"));

        undo(id).refused("rows_changed");

        assertThat(db.execute("GET a")).isEqualTo("later");
    }

    @Test
    void aKeyThatAWrongExpiryRemovedComesBack() {
        db.execute("SET config kept");
        String id = write("PEXPIRE config 30");
        Await.until("the key to expire", () -> db.execute("EXISTS config").equals("0"));

        undo(id).json();

        assertThat(db.execute("GET config") + db.execute("TTL config")).isEqualTo("kept-1");
    }

    @Test
    void aHashIsKnownAgainInAnotherOrder() {
        db.execute(Client.repeat(600, "'HSET','wide','f'..i,i"));
        String id = write("HDEL wide f1");
        db.execute(Client.repeat(5_000, "'HSET','wide','g'..i,i"), Client.repeat(5_000, "'HDEL','wide','g'..i"));

        undo(id).json();

        assertThat(db.execute("HLEN wide")).isEqualTo("600");
    }

    @Test
    void aStreamsIdIsNotGivenOutAgain() {
        db.execute("XADD events 5-0 f v");

        undo(write("XADD events 5-1 f v")).json();

        assertThat(db.execute("XLEN events")).isEqualTo("1");
        assertThat(db.execute("XADD events 5-* f v")).isEqualTo("5-2");
    }

    @Test
    void aRightGuessAtAMaskedValueLooksLikeAWrongOne() {
        db.execute("HSET user:1 password guess1");

        for (String guess : List.of("guess1", "guess2")) {
            assertThat(undo(write("HSET user:1 password " + guess)).json("affected"))
                    .isEqualTo("1");
        }
    }

    @Test
    void thePromptSaysWhatCannotBeUndone() {
        db.execute("SETRANGE big 2000000 x");
        Map.of("live", "more than the 1 MiB", "limited", "RESTORE").forEach((connection, why) -> {
            Answer answer = session.call("db_write_prod", "connection", connection, "query", "APPEND big y");

            assertThat(answer.json().has("undo")).isFalse();
            assertThat(PROMPTS.getLast().lines().toList().get(2)).contains("cannot be undone", why);
        });
    }

    private static String write(String command) {
        return idOf(session.call("db_write", "query", command));
    }

    private static Answer undo(String id) {
        return session.call("db_write", "undo", id);
    }

    private static String idOf(Answer answer) {
        return answer.json("undo").replace("\"", "");
    }

    private static String idIn(String message) {
        return message.replaceAll("(?s).*undo id is (\\w+).*", "$1");
    }
}
