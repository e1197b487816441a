package dev.sluice.domain.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RedisGuardTest {
    private static final Masking MASKING =
            new Masking(Glob.all(List.of("vault:*", "user:*.phone", "salary")), Glob.all(List.of("session:stats")));

    private final RedisGuard guard = new RedisGuard();

    static Stream<String> cases() throws IOException {
        try (InputStream fixture = RedisGuardTest.class.getResourceAsStream("commands.txt")) {
            return new String(fixture.readAllBytes(), UTF_8).lines().filter(line -> line.contains(" => "));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void judges(String line) {
        int arrow = line.lastIndexOf(" => ");
        assertThat(verdict(line.substring(0, arrow))).isEqualTo(line.substring(arrow + 4));
    }

    /** Work for each word that grew with the line would keep this running for many minutes. */
    @Test
    void judgesALineAsLongAsAStatementMayBe() {
        assertThat(verdict("SUNIONSTORE" + " a".repeat(500_000))).endsWith(": a");
        assertThat(verdict("SMISMEMBER " + "k".repeat(500_000) + " a".repeat(250_000)))
                .startsWith("read: k");
        assertThat(verdict("SISMEMBER " + "k".repeat(500_000) + " '{" + "\"a\":1,".repeat(50_000) + "}'"))
                .isEqualTo("too_large");
    }

    @Test
    void refusesASecondLine() {
        assertThat(verdict("DEL a\nGET b")).isEqualTo("statement_refused");
        assertThat(verdict("SET a 'one\ntwo'\n")).isEqualTo("insert update: a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SET user:1 hunter2 EX 60        | SET user:1 ? EX ?
            SET user:1 EX                   | SET user:1 ?
            HSET user:1 password hunter2    | HSET user:1 ? ?
            MGET session:abc vault:abc a    | MGET *session* vault:* a
            GET salary:7                    | GET *salary*
            GET api_key_abc                 | GET <secret key>
            SCAN 0 MATCH session:abc*       | SCAN ? MATCH ?
            DELMATCH cache:*                | DELMATCH cache:*
            DELMATCH sess*abc               | DELMATCH ?
            AUTH hunter2                    | AUTH …
            SET session:abc "hunter2        | SET …
            hunter2 hunter2                 | ?
            """)
    void redactsValuesAndMaskedKeys(String query, String audited) {
        assertThat(guard.redact(request(query), MASKING).statement()).isEqualTo(audited);
    }

    @ParameterizedTest
    @CsvSource({
        "*,true",
        "session:*,true",
        "app:sess:*,true",
        "*session*,true",
        "sessions*,true",
        "user:7:*,true",
        "session:a*,false",
        "session:?*,false",
        "session_a*,false",
        "session:[a-f]*,false",
        "a*:session,false",
        "passworda*,false",
        "*:a*:*,false"
    })
    void countsMaskedKeysOnlyWherePatternsCannotSpellThem(String pattern, boolean counts) {
        assertThat(new MaskedKeys(MASKING).mayCount(pattern)).isEqualTo(counts);
    }

    @Test
    void readsBackAnyBytesThatItQuotes() {
        Random random = new Random(5);
        for (int i = 0; i < 2_000; i++) {
            byte[] bytes = new byte[random.nextInt(12)];
            random.nextBytes(bytes);
            assertThat(CommandLine.split("GET " + CommandLine.quote(bytes)))
                    .containsExactly(Bytes.of("GET"), new Bytes(bytes));
        }
    }

    @Test
    void answersAnyArgumentsWithAVerdictAndAnAuditLine() {
        Random random = new Random(7);
        List<String> words = new ArrayList<>(List.of("0", "1", "2", "-1", "a", "session:1", "\"", "''", "~", "*"));
        CommandTable.all().stream()
                .filter(command -> command.options() != null)
                .flatMap(command -> command.options().arguments().keySet().stream())
                .distinct()
                .forEach(words::add);
        for (CommandSpec command : CommandTable.all()) {
            for (int i = 0; i < 200; i++) {
                StringJoiner line = new StringJoiner(" ").add(command.name());
                random.ints(random.nextInt(9), 0, random.nextBoolean() ? 10 : words.size())
                        .forEach(pick -> line.add(words.get(pick)));
                assertThat(verdict(line.toString())).isNotEmpty();
                assertThat(guard.redact(request(line.toString()), MASKING).statement())
                        .doesNotContain("session:1");
            }
        }
    }

    private String verdict(String query) {
        try {
            Operation operation = guard.judge(request(query));
            operation.maskPlan(MASKING, CatalogFacts.NONE);
            RequiredAccess needs = operation.needs();
            String keys = needs.tables().stream().map(TableName::name).collect(Collectors.joining(", "));
            return (String.join(" ", Permission.labels(needs.permissions())) + ": " + keys).strip();
        } catch (Refusal refusal) {
            return refusal.code().label();
        }
    }

    private static Request request(String query) {
        return Request.of(Tool.DB_QUERY, null, query);
    }
}
