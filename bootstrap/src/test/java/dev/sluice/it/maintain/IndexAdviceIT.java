package dev.sluice.it.maintain;

import static dev.sluice.testing.Backend.MARIADB;
import static dev.sluice.testing.Backend.MONGODB;
import static dev.sluice.testing.Backend.MYSQL;
import static dev.sluice.testing.Backend.POSTGRESQL;
import static dev.sluice.testing.Backend.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The advice that comes with a plan. {@code scripts/bench-engines advice} measures what building it gains. */
class IndexAdviceIT {
    private static final String SECRET = "hunter2planted";
    private static final Map<String, Database> DATABASES = new LinkedHashMap<>();
    private static boolean hasHypopg;
    private static Session session;

    @BeforeAll
    static void start() {
        for (Backend backend : List.of(POSTGRESQL, MYSQL, MARIADB, SQLITE)) {
            DATABASES.put(backend.name().toLowerCase(Locale.ROOT), shop(backend));
        }
        Database mongo = MONGODB.newDatabase();
        DATABASES.put("mongodb", mongo);
        mongo.execute("""
                {aggregate: 1, cursor: {}, pipeline: [{$documents: [{n: {$range: [0, 2000]}}]}, {$unwind: '$n'},
                 {$replaceWith: {_id: '$n', customer: '$n', placed: '$n'}}, {$out: 'orders'}]}""");
        StringBuilder config = new StringBuilder();
        DATABASES.forEach((name, db) -> config.append(db.config(name, "dev", "read", "ddl")));

        Database tested = shop(POSTGRESQL);
        DATABASES.put("tested", tested);
        hasHypopg = tested.execute("SELECT count(*) FROM pg_available_extensions WHERE name = 'hypopg'")
                .equals("1");
        String reader = "adviser_" + tested.name();
        tested.execute(
                hasHypopg ? "CREATE EXTENSION hypopg" : "SELECT 1",
                "CREATE EXTENSION pg_stat_statements",
                "CREATE ROLE " + reader + " LOGIN PASSWORD '" + Server.PASSWORD + "' IN ROLE pg_read_all_stats",
                "GRANT SELECT ON orders TO " + reader);
        // With one connection, every call gets the session that the advice used.
        config.append(tested.config("tested", "dev", "read").replace(Server.USER + "@", reader + "@"))
                .append("limits = { max_connections = 1 }\n")
                .append(tested.config("closed", "dev", "read"))
                .append("deny_tables = [\"orders\"]\n");
        session = Sluice.with(config.toString()).serve();
    }

    private static Database shop(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE orders (id int PRIMARY KEY, customer int, placed int, note text)",
                "CREATE TABLE tiny (a int)",
                "INSERT INTO tiny VALUES (1)",
                "INSERT INTO orders WITH RECURSIVE t(d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM t WHERE d < 99)"
                        + " SELECT a.d * 100 + b.d, a.d * 10 + b.d, b.d, '" + SECRET + "' FROM t a, t b",
                backend == MYSQL || backend == MARIADB ? "ANALYZE TABLE orders, tiny" : "ANALYZE");
        return db;
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "sqlite"})
    void theAdvisedIndexCanBeBuiltAndThePlanThenUsesIt(String connection) {
        String query = "SELECT * FROM orders o WHERE customer = 7 AND note = 'x' ORDER BY placed DESC LIMIT 5";
        JsonNode advice = explain(connection, query).json().get("index_advice");

        assertThat(advice.get("gain").asString()).startsWith("Untested");
        assertThat(advice.get("indexes")).hasSize(1);
        String create = advice.at("/indexes/0").asString();
        assertThat(create).containsPattern("orders \\(customer, note(\\(191\\))?, placed\\)$");
        session.call("db_write", "connection", connection, "query", create).json();
        assertThat(explain(connection, query).text())
                .contains("orders_customer_note_placed")
                .doesNotContain("index_advice");
        assertThat(explain(connection, "SELECT * FROM tiny WHERE a = 1").json().has("index_advice"))
                .isFalse();
        explain(connection, "SELECT nothing FROM orders WHERE placed = 1").refused("database_error");
    }

    @Test
    void hypopgGivesCostsAndLeavesNoIndexBehind() {
        assumeTrue(hasHypopg);
        String query = "SELECT * FROM orders WHERE customer = ? OR id = 5";
        Answer answer =
                session.call("db_query", "connection", "tested", "query", query, "params", List.of(7), "explain", true);

        JsonNode advice = answer.json().get("index_advice");
        assertThat(advice.get("indexes").toString())
                .isEqualTo("[\"CREATE INDEX CONCURRENTLY ON public.orders (customer)\"]");
        assertThat(advice.get("cost_after").asInt() * 2)
                .isLessThan(advice.get("cost_before").asInt());
        assertThat(answer.json("rows")).contains("Seq Scan");
        assertThat(session.call("db_query", "connection", "tested", "query", "SELECT count(*) FROM hypopg()")
                        .json("rows"))
                .isEqualTo("[[0]]");
        // Every row has this note, which only the planner can know.
        assertThat(explain("tested", "SELECT * FROM orders WHERE note = '" + SECRET + "'")
                        .json()
                        .has("index_advice"))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tested", "mysql"})
    void theSlowestStatementsComeWithAdvice(String connection) {
        assumeTrue(hasHypopg);
        String column = connection.equals("mysql") ? "placed" : "customer";
        DATABASES
                .get(connection)
                .execute("SELECT sum(length(upper(repeat(note, 300000)))) FROM orders WHERE " + column
                        + " = 7 AND note <> '" + SECRET + "x'");

        String slow = session.call("db_health", "connection", connection, "topic", "slow")
                .text();

        assertThat(slow)
                .contains(".orders (" + column + ")", connection.equals("mysql") ? "Untested" : "cost_after")
                .doesNotContain(SECRET);
        assertThat(session.call("db_health", "connection", "closed", "topic", "slow")
                        .text())
                .doesNotContain("orders");
    }

    @Test
    void mongoAdviceIsAWriteThatCanBeSent() {
        String query = "{\"op\":\"find\",\"filter\":{\"customer\":7},\"sort\":{\"placed\":-1}}";
        DATABASES
                .get("mongodb")
                .execute("{profile: 2}", "{find: 'orders', filter: {note: '" + SECRET + "'}}", "{profile: 0}");
        assertThat(session.call("db_health", "connection", "mongodb", "topic", "slow")
                        .text())
                .contains("\"keys\":{\"note\":1}")
                .doesNotContain(SECRET);

        JsonNode index = session.call(
                        "db_query", "connection", "mongodb", "target", "orders", "query", query, "explain", true)
                .json()
                .at("/index_advice/indexes/0");

        assertThat(index.at("/query/keys").toString()).isEqualTo("{\"customer\":1,\"placed\":1}");
        session.call(
                        "db_write",
                        "connection",
                        "mongodb",
                        "target",
                        index.get("target").asString(),
                        "query",
                        index.get("query").toString())
                .json();
        assertThat(session.call(
                                "db_query",
                                "connection",
                                "mongodb",
                                "target",
                                "orders",
                                "query",
                                query,
                                "explain",
                                true)
                        .text())
                .contains("IXSCAN")
                .doesNotContain("index_advice");
    }

    private static Answer explain(String connection, String query) {
        return session.call("db_query", "connection", connection, "query", query, "explain", true);
    }
}
