package dev.sluice.domain.document.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.TestJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Judges each case of cases.txt with no server. SearchCasesIT sends the same cases to real ones, and reads the answers. */
class SearchCasesTest {
    private static final Masking MASKING = new Masking(
            Glob.all(List.of("salary", "whereabouts", "profile.phone", "contacts.address", "shop-staff.badge")),
            List.of());
    private static final TableRules RULES =
            new TableRules(List.of(), List.of(), Glob.all(List.of("shop-payroll")), false);

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String server : List.of("elasticsearch", "opensearch")) {
            FixtureIndices indices = new FixtureIndices(lines("shop.txt"), server.equals("opensearch"));
            List<String> heading = List.of();
            for (String line : lines("cases.txt")) {
                if (line.startsWith("[")) {
                    // The guard passes what only the store refuses.
                    heading = line.endsWith(" by the store")
                            ? List.of("ok", "people")
                            : List.of(line.substring(1, line.length() - 1).split(" ", -1));
                } else if (heading.size() == 2 || heading.get(2).equals(server)) {
                    List<String> group = heading;
                    tests.add(dynamicTest(server + " " + line, () -> check(indices, group, line)));
                }
            }
        }
        assertThat(tests.size()).isGreaterThan(400);
        return tests;
    }

    private static void check(FixtureIndices indices, List<String> group, String line) {
        String[] parts = (line + " => ").split(" => ", -1);
        String outcome = outcome(indices, "shop-" + group.get(1), parts[0]);
        if (group.getFirst().equals("ok") || group.getFirst().equals("database_error")) {
            assertThat(outcome).as("%s %s", group, line).isEqualTo("sent");
        } else {
            assertThat(outcome)
                    .as("%s %s", group, line)
                    .startsWith(group.getFirst() + ": ")
                    .contains(parts[1]);
        }
    }

    private static String outcome(FixtureIndices indices, String target, String body) {
        try {
            Request request =
                    Request.of(Tool.DB_QUERY, null, null).with(new Request.Subject(body, List.of(), target, null));
            Operation operation = new SearchGuard(TestJson.JSON).judge(request);
            CatalogFacts facts = indices.facts(operation.needs().tables());
            for (TableName name : operation.needs().tables()) {
                if (!facts.isOpen(name, RULES, null)) {
                    throw RULES.tableRefusal(name);
                }
            }
            operation.maskPlan(MASKING, facts);
            return "sent";
        } catch (Refusal refusal) {
            return refusal.code().label() + ": " + refusal.getMessage();
        }
    }

    private static List<String> lines(String file) throws IOException {
        return Files.readString(Path.of("src/test/resources/search", file))
                .replace("PREFIX", "shop")
                .replace("\n  ", "")
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
    }
}
