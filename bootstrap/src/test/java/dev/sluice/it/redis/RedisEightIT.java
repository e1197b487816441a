package dev.sluice.it.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that came with Redis 8. They are skipped on a server before 8.8. */
class RedisEightIT {
    private static Database db;
    private static Session session;

    @BeforeAll
    static void start() {
        db = Backend.REDIS.newDatabase();
        assumeTrue(db.execute("COMMAND LIST").contains("increx"), "Redis is older than 8.8");
        session = Sluice.with(db.config("db", "staging", Client.EVERYTHING)).serve();
    }

    @BeforeEach
    void fill() {
        db.execute(
                "FLUSHDB",
                "MSET n 1 j '{\"password\":\"PLANTED\"}'",
                "HSET h f 1 EX 2 password PLANTED",
                "XADD x 1-1 f 1",
                "XADD x 1-2 f 2",
                "XGROUP CREATE x g 0",
                "XREADGROUP GROUP g c COUNT 1 STREAMS x >",
                "ARSET a 0 one two '{\"password\":\"PLANTED\"}'",
                "VADD v VALUES 2 1 0 e SETATTR '{\"password\":\"PLANTED\"}'");
    }

    @AfterAll
    static void stop() {
        if (session != null) {
            session.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HGETDEL h FIELDS 3 EX password none | 2 | HLEN h
            HGETEX h EX 99 FIELDS 1 password    | 1 | HEXPIRETIME h FIELDS 1 password
            HGETEX h FIELDS 1 f                 | 0 | HGETALL h
            HSETEX h EX 99 FIELDS 2 f 5 g 6     | 2 | HMGET h f g
            HSETEX h FNX FIELDS 2 f 5 g 6       | 0 | HMGET h f g
            HSETEX h FXX FIELDS 1 f 5           | 1 | HMGET h f g
            MSETEX 2 n 2 m EX EX 99             | 2 | MGET n m
            MSETEX 2 n 2 m 3 XX                 | 0 | MGET n m
            SET n 2 IFEQ 1                      | 1 | GET n
            SET n 2 IFNE 1                      | 0 | GET n
            SET m 2 IFEQ ""                     | 0 | GET m
            SET m 2 IFDNE 0123456789abcdef      | 1 | GET m
            DELEX n IFEQ 1                      | 1 | GET n
            DELEX n IFDEQ 0123456789abcdef      | 0 | GET n
            DELEX h                             | 3 | HLEN h
            INCREX n BYINT 4 EX 99              | 1 | GET n
            XDELEX x DELREF IDS 2 1-1 1-9       | 1 | XLEN x
            XACKDEL x g IDS 1 1-1               | 2 | XLEN x
            XNACK x g FAIL IDS 2 1-1 1-2        | 1 | XPENDING x g
            XTRIM x MAXLEN 1 KEEPREF            | 1 | XLEN x
            """)
    void aWriteDoesWhatItsPreviewSaysAndIsUndone(String write, String affected, String look) {
        String before = db.execute(look);
        Answer preview = session.call("db_write", "query", write, "dry_run", true);
        Answer done = session.call("db_write", "query", write);
        assertThat(preview.json("affected")).isEqualTo(affected);
        assertThat(done.json("affected")).isEqualTo(affected);
        assertThat(preview.text() + done.text()).doesNotContain("PLANTED");
        if (!affected.equals("0")) {
            assertThat(db.execute(look)).isNotEqualTo(before);
            session.call("db_write", "undo", done.json().path("undo").asString(done.text()))
                    .json();
        }
        assertThat(db.execute(look)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DIGEST n                           | "reply"
            DIGEST j                           | masked_column
            DELEX j IFDEQ 0123456789abcdef     | masked_column
            ARGET a 2                          | ***
            ARGETRANGE a 0 2                   | ***
            ARGETRANGE a 0 999999              | too_large
            ARSCAN a 0 999999                  | ***
            ARLASTITEMS a 999999               | "reply"
            VGETATTR v e                       | ***
            VRANGE v - +                       | ["e"]
            VRANDMEMBER v -999999999           | ["e"]
            VINFO v                            | "vector-dim":2
            """)
    void aReadIsBoundedAndMasked(String command, String expected) {
        Answer answer = session.call(command.startsWith("DELEX") ? "db_write" : "db_query", "query", command);
        assertThat(answer.text()).contains(expected).doesNotContain("PLANTED");
    }
}
