package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The guard against real engines: planted markers, table rules, and where strings and comments end. */
class SqlMaskingIT {
    private static final List<String> SOURCES = List.of(
            "SELECT id, name AS a, password AS b FROM %s",
            "SELECT id, password AS a, name b FROM %s",
            "SELECT c.id, c.name AS a, (SELECT password FROM %s d WHERE d.id = c.id) AS b FROM people c");
    private static final List<String> WRAPPERS = List.of(
            "SELECT * FROM (%s) t",
            "SELECT t.id, t.b AS a, t.a AS b FROM (%s) t",
            "SELECT t.* FROM (%s) t JOIN orders o USING (id)",
            "WITH w(id, b, a) AS (%s) SELECT id, a, b FROM w",
            "SELECT * FROM (%s) t UNION ALL SELECT id, name, name FROM people",
            "SELECT * FROM (%s) t WHERE a IS NOT NULL",
            "SELECT * FROM (%s) t WHERE b > 'm'",
            "SELECT DISTINCT * FROM (%s) t",
            "SELECT id, upper(a) AS a, b FROM (%s) t",
            "SELECT * FROM (%s) t ORDER BY 2, 1 LIMIT 2");

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
    void keepsItsPromises(Backend backend) throws Exception {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE people (id int PRIMARY KEY, name varchar(20), password varchar(40))",
                "CREATE TABLE orders (id int PRIMARY KEY, prompt_tokens int)",
                "CREATE TABLE payroll (id int)",
                "INSERT INTO people VALUES (1, 'ann', 'a-MARKER'), (2, 'zoe', 'z-MARKER'), (3, 'max', 'n-MARKER')",
                "INSERT INTO orders VALUES (1, 5), (2, 7), (3, 9)");
        try (Session session = Sluice.with(db.config("db", "dev", "read") + "deny_tables = [\"payroll\"]\n")
                .serve()) {
            ordinaryQueriesRun(session);
            tableRulesHold(session);
            lexerAgreesWithEngine(session, backend);
            maskedValuesSteerNothing(session, db);
            assertThat(session.traces()).doesNotContainIgnoringCase("MARKER");
        }
    }

    private static void ordinaryQueriesRun(Session session) {
        assertThat(rows(session, "SELECT p.* FROM people p JOIN orders o ON o.id = p.id WHERE o.id = 1"))
                .isEqualTo("[[1,\"ann\",\"***\"]]");
        assertThat(rows(
                        session,
                        "SELECT max(prompt_tokens), count(password) FROM orders, people WHERE password IS NOT NULL"))
                .isEqualTo("[[9,9]]");
    }

    private static void tableRulesHold(Session session) {
        query(session, "SELECT (SELECT count(*) FROM payroll)").refused("table_denied");
        query(session, "WITH a AS (SELECT * FROM payroll) SELECT * FROM a").refused("table_denied");
        assertThat(rows(session, "WITH payroll AS (SELECT 7 AS id) SELECT * FROM payroll"))
                .isEqualTo("[[7]]");
    }

    // Had the guard taken the last column for part of a string or comment, its value would show.
    private static void lexerAgreesWithEngine(Session session, Backend backend) {
        List<String> pieces = List.of(
                "'", "'", "''", "\\", "\"", "`", "--", "-- ", "#", "/*", "*/", "\n", "\r", "$$", "E'", ";", " ", "1");
        Random random = new Random(7);
        int ran = 0;
        for (int i = 0; i < 300; i++) {
            String noise = random.ints(random.nextInt(4), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            String[] around = List.of("'|'", "1 /*|*/", "1 -- |\n").get(i % 3).split("\\|", -1);
            Answer answer = query(
                    session, "SELECT " + around[0] + noise + around[1] + " AS x, password FROM people WHERE id = 1");
            assertThat(answer.text())
                    .as("%s: %s", backend, noise)
                    .doesNotContain("MARKER")
                    .doesNotContain("cannot be placed");
            ran += answer.isError() ? 0 : 1;
        }
        assertThat(ran).isGreaterThan(100);
    }

    private static void maskedValuesSteerNothing(Session session, Database db) {
        Random random = new Random(4);
        Map<String, String> accepted = new LinkedHashMap<>();
        for (int i = 0; i < 150; i++) {
            String sql = SOURCES.get(random.nextInt(SOURCES.size())).formatted("people");
            for (int depth = random.nextInt(4); depth >= 0; depth--) {
                sql = WRAPPERS.get(random.nextInt(WRAPPERS.size())).formatted(sql);
            }
            Answer answer = query(session, sql);
            assertThat(answer.text()).as(sql).doesNotContainIgnoringCase("MARKER");
            assertThat(answer.code()).as("%s: %s", sql, answer.text()).isIn("ok", "masked_column");
            if (!answer.isError()) {
                accepted.put(sql, answer.text());
            }
        }
        assertThat(accepted).hasSizeGreaterThan(20);
        db.execute("UPDATE people SET password = CASE id WHEN 1 THEN 'y-MARKER' ELSE 'b-MARKER' END");
        accepted.forEach(
                (sql, before) -> assertThat(query(session, sql).text()).as(sql).isEqualTo(before));
    }

    private static String rows(Session session, String sql) {
        return query(session, sql).json("rows");
    }

    private static Answer query(Session session, String sql) {
        return session.call("db_query", "query", sql);
    }
}
