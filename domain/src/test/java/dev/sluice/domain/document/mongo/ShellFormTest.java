package dev.sluice.domain.document.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.value.TestJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellFormTest {
    private static final MongoGuard GUARD = new MongoGuard(TestJson.JSON);

    static List<String> cases() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/mongo/shell.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void readsAsItsJsonFormOrSaysWhyNot(String line) {
        String[] parts = line.split(line.contains(" !! ") ? " !! " : " => ", 2);
        if (line.contains(" !! ")) {
            assertThatThrownBy(() -> judge(Tool.DB_QUERY, parts[0]))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(parts[1]);
            return;
        }
        String json = parts[1].replace('\'', '"');
        assertThat(QueryReading.read(parts[0]).query().body()).isEqualTo(TestJson.JSON.parse(json));
        assertThat(redact(parts[0]).statement()).isEqualTo(redact(json).statement());
    }

    @Test
    void theAuditTrailGetsTheCollectionAndNoLiteral() {
        assertThat(redact("db.a.b.find({name: /hunter2/, n: 7}) // hunter2"))
                .isEqualTo(new Guard.Redacted("{\"op\":\"find\",\"filter\":{\"name\":\"?\",\"n\":\"?\"}}", "a.b"));
        assertThat(redact("db.a.find({name: hunter2})").statement()).isEqualTo("?");
    }

    @Test
    void aWriteToolNeverRunsWhatWasOnlyToBeExplained() {
        assertThat(judge(Tool.DB_QUERY, "db.c.explain().deleteMany({})").explain())
                .isTrue();
        assertThatThrownBy(() -> judge(Tool.DB_WRITE, "db.c.explain().deleteMany({})"))
                .hasMessageContaining("query tool");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "{a:", "Long("})
    void nestingIsBounded(String level) {
        assertThatThrownBy(() -> judge(Tool.DB_QUERY, "db.c.find(" + level.repeat(100_000)))
                .hasMessageContaining("nested more than 200");
    }

    @Test
    void aDamagedQueryIsJudgedOrRefused() throws IOException {
        Random random = new Random(20);
        int refused = 0;
        for (String line : cases()) {
            for (int i = 0; i < 100; i++) {
                StringBuilder query = new StringBuilder(line.split(" => | !! ", 2)[0]);
                query.setCharAt(random.nextInt(query.length()), line.charAt(random.nextInt(line.length())));
                assertThat(redact(query.toString()).statement()).isNotEmpty();
                try {
                    var _ = judge(Tool.DB_QUERY, query.toString());
                } catch (Refusal _) {
                    refused++;
                }
            }
        }
        assertThat(refused).isBetween(1, cases().size() * 100 - 1);
    }

    private static MongoOperation judge(Tool tool, String query) {
        return (MongoOperation) GUARD.judge(Request.of(tool, null, query));
    }

    private static Guard.Redacted redact(String query) {
        return GUARD.redact(Request.of(Tool.DB_QUERY, null, query), Masking.BUILT_IN);
    }
}
