package dev.sluice.domain.document.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.value.TestJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Judges each case of masking.txt with no server. MaskingIT sends the same cases to a real one, and reads the answers. */
class MongoMaskingTest {
    private static final Masking CUSTOM = new Masking(
            Glob.all(List.of("salary", "staff.phone", "home.street")),
            Glob.all(List.of("meta.token", "share_*", "orders.api_token")));
    private static final TableRules RULED =
            new TableRules(List.of("shop"), List.of(), Glob.all(List.of("peo*")), false);

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        String heading = "";
        for (String line : Files.readAllLines(Path.of("src/test/resources/mongo/masking.txt"))) {
            if (line.matches("\\[\\w+]")) {
                heading = line;
            } else if (!line.isBlank() && !line.startsWith("#")) {
                String connection = heading;
                tests.add(dynamicTest(line, () -> check(connection, line)));
            }
        }
        assertThat(tests.size()).isGreaterThan(150);
        return tests;
    }

    private static void check(String connection, String line) {
        String[] parts = line.split(" \\| ", 3);
        String query = parts[2].startsWith("[") ? "{'op':'aggregate','pipeline':" + parts[2] + "}" : parts[2];
        String outcome = outcome(connection, parts[1], query.replace('\'', '"'));
        if (parts[0].equals("masked_column by data")) {
            assertThat(outcome).as(line).isEqualTo("sent with checks");
        } else if (parts[0].matches("[a-z]+_[a-z]+") && !parts[0].equals("database_error")) {
            assertThat(outcome).as(line).isEqualTo(parts[0]);
        } else {
            assertThat(outcome).as(line).startsWith("sent");
        }
    }

    private static String outcome(String connection, String collection, String query) {
        try {
            Request request = Request.of(Tool.DB_QUERY, null, null)
                    .with(new Request.Subject(query, List.of(), collection, "shop"));
            MongoOperation operation = (MongoOperation) new MongoGuard(TestJson.JSON).judge(request);
            if (operation.needs().writes()) {
                return "permission_denied";
            }
            if (connection.equals("[ruled]")
                    && !operation.needs().tables().stream().allMatch(RULED::permits)) {
                return "table_denied";
            }
            MaskedQuery sent = operation.masked(connection.equals("[custom]") ? CUSTOM : Masking.BUILT_IN, "shop");
            boolean checks = TestJson.JSON.write(sent.query().body()).contains(Tripwires.VARIABLE)
                    || !sent.indexUses().isEmpty()
                    || sent.query().op() == Op.DISTINCT;
            return checks ? "sent with checks" : "sent";
        } catch (Refusal refusal) {
            return refusal.code().label();
        }
    }
}
