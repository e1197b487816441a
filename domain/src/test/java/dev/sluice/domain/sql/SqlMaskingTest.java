package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeysUnknown;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.value.TestJson;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Judges each case of masking.txt with no server. SqlMaskingIT sends the same cases to real ones, and reads the answers. */
class SqlMaskingTest {
    private static final Map<String, Server> SERVERS =
            Map.of("p", Server.POSTGRESQL, "m", Server.MYSQL, "a", Server.MARIADB, "s", Server.SQLITE);
    private static final List<String> MASK = List.of("c.phone", "parts.note", "folk.phone", "folk.pay");
    private static final List<String> PSEUDONYMIZE =
            List.of("folk.email", "folk.pin", "folk.password", "post.sender", "shadow.phone");
    private static final Masking MASKING = new Masking(
            Glob.all(Stream.concat(MASK.stream(), PSEUDONYMIZE.stream()).toList()),
            List.of(),
            Glob.all(MASK),
            Glob.all(List.of("folk.phone")));

    /** What the columns hold that a case may have looked at. A look at any other fails the test. */
    private static final Map<String, String> STORED = Map.of(
            "options.option_name", "blogname smtp_password mailserver_pass",
            "renamed_options.k", "blogname smtp_password",
            "labels.name", "colour",
            "pieces.body", "{\"password\":\"a\"}",
            "changes.column_name", "name password",
            "j.doc", "{\"city\":\"Oslo\",\"password\":\"a\",\"auth\":{\"apiKey\":\"b\"}}",
            "plain.doc", "{\"city\":\"Oslo\"}",
            "plain.env", "[{\"name\":\"DB_PASSWORD\",\"value\":\"a\"}]",
            "h.tags", "\"api_key\"=>\"a\"",
            "packed.body", "{\"password\":\"a\"}");

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Map.Entry<String, Server> server : SERVERS.entrySet()) {
            FixtureCatalog catalog = new FixtureCatalog(server.getKey(), server.getValue().dialect);
            List<String> group = List.of();
            for (String line : lines()) {
                String[] parts = line.split(" ", 2);
                if (parts[0].equals("==")) {
                    group = List.of(parts[1].split(" ", -1));
                } else if ((parts[0].equals("*") || parts[0].contains(server.getKey())) && !group.contains("setup")) {
                    List<String> heading = group;
                    tests.add(dynamicTest(line, () -> check(server.getValue(), catalog, heading, parts[1])));
                }
            }
        }
        assertThat(tests.size()).isGreaterThan(900);
        return tests;
    }

    private static List<String> lines() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String file : List.of("masking-leeway.txt", "masking.txt")) {
            lines.addAll(Files.readAllLines(Path.of("src/test/resources/sql", file)));
        }
        return lines;
    }

    private static void check(Server server, FixtureCatalog catalog, List<String> group, String line) {
        String[] holds = (line + " => ").split(" => ", -1);
        String[] params = (holds[0] + " <= []").split(" <= ", -1);
        Request request = Request.of(group.contains("db_write") ? Tool.DB_WRITE : Tool.DB_QUERY, null, null)
                .asQuery(params[0], ((Value.Arr) TestJson.JSON.parse(params[1])).items());
        String outcome = outcome(new SqlGuard(server.dialect), request, catalog);
        if (Collections.disjoint(group, Set.of("ok", "database_error", "by_result"))) {
            assertThat(outcome)
                    .as("%s: %s", server, line)
                    .startsWith(group.get(1) + ": ")
                    .contains(holds[1]);
        } else {
            assertThat(outcome).as("%s: %s", server, line).isEqualTo("sent");
        }
    }

    /** As in the pipeline, the plan is given only the facts that the operation asked for. */
    private static String outcome(Guard guard, Request request, FixtureCatalog catalog) {
        try {
            Operation operation = guard.judge(request);
            plan(operation, catalog.facts(operation.factsWanted(MASKING)));
            return "sent";
        } catch (Refusal refusal) {
            return refusal.code().label() + ": " + refusal.getMessage();
        }
    }

    private static void plan(Operation operation, CatalogFacts known) {
        try {
            operation.maskPlan(MASKING, known);
        } catch (KeysUnknown unknown) {
            CatalogFacts facts = known;
            for (KeyLook look : unknown.looks()) {
                String stored = STORED.get(look.table().name() + "." + look.column());
                List<String> rows =
                        look.kind() == KeyLook.Kind.SAMPLE ? List.of(stored) : List.of(stored.split("\\W+", -1));
                facts = facts.with(look, StoredKeys.among(rows, look, MASKING, TestJson.JSON));
            }
            plan(operation, facts);
        }
    }
}
