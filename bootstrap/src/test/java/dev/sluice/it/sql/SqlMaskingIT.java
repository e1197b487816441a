package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.PseudonymNumbers;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sends each statement to two databases that differ only in their masked values. No answer may tell them apart. */
class SqlMaskingIT {
    private static final Path CASES = Path.of("../domain/src/test/resources/sql");
    private static final Map<Backend, String> LETTERS =
            Map.of(Backend.POSTGRESQL, "p", Backend.MYSQL, "m", Backend.MARIADB, "a", Backend.SQLITE, "s");
    /** The twins differ in the order of their values, their lengths and which of them are equal. */
    private static final List<List<String>> PLANTED =
            List.of(List.of("a-MARKER", "z-MARKER", "n-MARKER"), List.of("y-MARKER2", "b-MARKER2", "b-MARKER2"));

    /** For while a masked column has the marker as its default. */
    private static final String SHOWING_DEFAULTS = """
            p ok SELECT column_default AS d FROM information_schema.columns WHERE table_name = 'secrets' ORDER BY column_name
            ma ok SELECT column_default FROM information_schema.columns WHERE table_name = 'secrets' AND table_schema = DATABASE() ORDER BY column_name
            pma masked_column SELECT 1 FROM information_schema.columns WHERE column_default LIKE '%M%'
            p masked_column SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
            p ok SELECT attmissingval FROM pg_attribute WHERE attrelid = 'secrets'::regclass AND attnum = 3
            ma ok DESCRIBE secrets
            ma ok SHOW FULL COLUMNS FROM secrets
            ma ok SHOW CREATE TABLE secrets
            s ok PRAGMA table_info(secrets)
            s ok SELECT sql FROM sqlite_master WHERE name = 'secrets'
            s ok SELECT p.* FROM sqlite_schema m, pragma_table_xinfo(m.name) p WHERE m.name = 'secrets'
            s masked_column SELECT hex(sql) FROM sqlite_schema
            s masked_column SELECT substr(dflt_value, 2) FROM pragma_table_info('secrets')""";

    private static final int GENERATED = 300;

    private record Case(List<String> group, String sql, String params, String holds) {
        static Case read(String sql) {
            return new Case(List.of("db_query"), sql, "", "");
        }
    }

    private final List<Database> twins = new ArrayList<>();
    private final SoftAssertions softly = new SoftAssertions();

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
    void maskedValuesNeitherShowNorSteer(Backend backend) throws IOException {
        String letter = LETTERS.get(backend);
        List<Case> cases = cases("masking.txt", letter);
        // Its tables come after the others, and its cases before the writes that change those.
        cases.addAll(
                (int) cases.stream()
                        .takeWhile(each -> each.group().contains("setup"))
                        .count(),
                cases("masking-leeway.txt", letter));
        StringBuilder config = new StringBuilder("""
                mask = ["c.phone", "parts.note", "folk.phone", "folk.pay"]
                pseudonymize = ["folk.email", "folk.pin", "folk.password", "post.sender", "shadow.phone"]
                lookup = ["folk.phone"]
                """);
        for (List<String> values : PLANTED) {
            Database db = backend.newDatabase();
            db.execute(cases.stream()
                    .filter(each -> each.group().contains("setup"))
                    .map(each -> each.sql()
                            .replace("{m}", twins.isEmpty() ? "" : "-MARKER")
                            .replace("{t}", twins.isEmpty() ? "" : "2")
                            .replace("{1}", values.get(0))
                            .replace("{2}", values.get(1))
                            .replace("{3}", values.get(2)))
                    .toArray(String[]::new));
            if (backend == Backend.MYSQL || backend == Backend.MARIADB) {
                fixStatistics(db);
            }
            config.append(db.config("db" + twins.size(), "dev", "read", "insert", "update", "delete", "ddl", "call"));
            twins.add(db);
        }
        try (Session session = Sluice.with(config.toString()).serve()) {
            generated(session, letter);
            generatedWithPseudonyms(session, letter);
            newColumnIsMasked(session, letter);
            for (Case each : cases) {
                if (!each.group().contains("setup")) {
                    Answer answer = ask(session, each);
                    softly.assertThat(answer.code())
                            .as("%s: %s", each.sql(), answer.text())
                            .isEqualTo(each.group().get(1));
                    softly.assertThat(answer.text()).as(each.sql()).contains(each.holds());
                }
            }
            softly.assertThat(session.traces()).doesNotContainIgnoringCase("MARKER");
        }
        softly.assertAll();
    }

    /** InnoDB recounts a table in the background, so one twin could get another plan, and its rows in another order. */
    private static void fixStatistics(Database db) {
        db.execute(
                        "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND engine = 'InnoDB'")
                .lines()
                .forEach(table -> db.execute(
                        "ALTER TABLE `" + table + "` STATS_AUTO_RECALC = 0", "ANALYZE TABLE `" + table + "`"));
    }

    private void newColumnIsMasked(Session session, String letter) {
        assertThat(ask(session, Case.read("SELECT DISTINCT * FROM (SELECT * FROM secrets) s"))
                        .json("rows"))
                .isEqualTo("[[1,\"one\"]]");
        twins.forEach(db -> db.execute("ALTER TABLE secrets ADD api_key varchar(9) DEFAULT 'MARKER'"));
        assertThat(ask(session, Case.read("SELECT * FROM secrets")).json("rows"))
                .isEqualTo("[[1,\"one\",\"***\"]]");
        ask(session, Case.read("SELECT DISTINCT * FROM (SELECT * FROM secrets) s"))
                .refused("masked_column");
        for (String line : SHOWING_DEFAULTS
                .lines()
                .filter(each -> each.split(" ", 2)[0].contains(letter))
                .toList()) {
            String[] parts = line.split(" ", 3);
            assertThat(ask(session, Case.read(parts[2])).code()).as(line).isEqualTo(parts[1]);
        }
        twins.forEach(db -> db.execute("ALTER TABLE secrets DROP COLUMN api_key"));
    }

    private void generated(Session session, String letter) {
        MaskedQueries queries = new MaskedQueries(letter, new Random(4));
        int masked = 0;
        int refused = 0;
        for (int i = 0; i < GENERATED; i++) {
            String sql = queries.next();
            Answer answer = ask(session, Case.read(sql));
            softly.assertThat(answer.code()).as("%s: %s", sql, answer.text()).isIn("ok", "masked_column");
            refused += answer.isError() ? 1 : 0;
            masked += answer.text().contains("\"***\"") ? 1 : 0;
        }
        softly.assertThat(List.of(masked, refused)).allMatch(count -> count > GENERATED / 5);
    }

    /** A guess that got a pseudonym, or met one, would match the stored value in the first twin alone. */
    private void generatedWithPseudonyms(Session session, String letter) {
        MaskedQueries queries = new MaskedQueries(letter, new Random(9));
        int shown = 0;
        for (int i = 0; i < GENERATED / 3; i++) {
            String sql = queries.nextWithPseudonyms();
            Answer answer = ask(session, Case.read(sql));
            softly.assertThat(answer.code()).as("%s: %s", sql, answer.text()).isIn("ok", "masked_column");
            shown += answer.text().contains("\"~1\"") ? 1 : 0;
        }
        softly.assertThat(shown).isGreaterThan(GENERATED / 30);
    }

    @Test
    void anHstoreIsKnownThoughItsExtensionIsInAnotherSchema() {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute("""
                CREATE EXTENSION hstore; CREATE SCHEMA app;
                CREATE TABLE app.h AS SELECT 'city=>Oslo, password=>MARKER'::hstore AS tags""");
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            for (String taken : List.of("svals(tags)", "substr(tags::text, 20)")) {
                session.call("db_query", "schema", "app", "query", "SELECT " + taken + " FROM h")
                        .refused("masked_column");
            }
            assertThat(session.call("db_query", "schema", "app", "query", "SELECT tags->'city' FROM h")
                            .json("rows"))
                    .isEqualTo("[[\"Oslo\"]]");
        }
    }

    private Answer ask(Session session, Case each) {
        List<Answer> answers = new ArrayList<>();
        for (Database db : twins) {
            Map<String, Object> arguments =
                    new HashMap<>(Map.of("connection", "db" + answers.size(), "query", each.sql()));
            if (!each.params().isEmpty()) {
                arguments.put("params", Answer.parse(each.params()));
            }
            Answer answer = session.call(each.group().getFirst(), arguments);
            softly.assertThat(answer.text()).as(each.sql()).doesNotContainIgnoringCase("MARKER");
            answers.add(new Answer(PseudonymNumbers.in(answer.text()).replace(db.name(), "db"), answer.isError()));
        }
        if (!each.group().contains("varies")) {
            softly.assertThat(answers.getLast()).as(each.sql()).isEqualTo(answers.getFirst());
        }
        return answers.getFirst();
    }

    private static List<Case> cases(String file, String letter) throws IOException {
        List<Case> cases = new ArrayList<>();
        List<String> group = List.of();
        for (String line : Files.readAllLines(CASES.resolve(file))) {
            String[] parts = line.split(" ", 2);
            if (parts[0].equals("==")) {
                group = List.of(parts[1].split(" ", -1));
            } else if (parts[0].equals("*") || parts[0].contains(letter)) {
                String[] holds = (parts[1] + " => ").split(" => ", -1);
                String[] params = (holds[0] + " <= ").split(" <= ", -1);
                cases.add(new Case(group, params[0], params[1], holds[1]));
            }
        }
        return cases;
    }
}
