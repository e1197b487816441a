package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How often an answer waits for a far server. */
class RoundTripsIT {
    private static final String MYSQL_RESET = "\1\0\0\0\u001f";

    /** Closes a prepared statement. The server gives no reply, so it may be seen alone or with what follows it. */
    private static final String MYSQL_CLOSE = "\5\0\0\0\u0019.{4}";

    /** What nothing waits for: the message just ahead of a read on a rested PostgreSQL link, and MySQL's clean-up. */
    private static final Pattern ASIDE = Pattern.compile("(?s)C\0\0\0\6P\0H\0\0\0\4|(" + MYSQL_CLOSE + ")?(|.*"
            + MYSQL_RESET + "|.{5,7}ROLLBACK|.*_expiry = 0 \\*/, sql_select_limit = \\d+)");

    /** Longer than a link is trusted for. */
    private static final Duration REST = Duration.ofMillis(700);

    private static final String JOIN = """
            SELECT c.name, count(*) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.name""";

    @ParameterizedTest
    @CsvSource({
        // a read, one with params, a description, a later page
        "POSTGRESQL, 1, 1, 1, 2",
        "MYSQL,      2, 3, 2, 4",
        "MARIADB,    2, 3, 2, 4"
    })
    void anAnswerWaitsForFew(Backend backend, int read, int withParams, int description, int page)
            throws InterruptedException {
        count(backend.newDatabase(), backend != Backend.POSTGRESQL, read, withParams, description, page);
    }

    @Test
    void soItDoesOnMySql57() throws InterruptedException {
        try (Server server = Server.mysql57()) {
            count(server.newDatabase(), true, 2, 3, 2, 4);
        }
    }

    private static void count(Database db, boolean resets, int read, int withParams, int description, int page)
            throws InterruptedException {
        db.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name varchar(9), password varchar(9))",
                "CREATE TABLE orders (id int PRIMARY KEY, customer_id int, FOREIGN KEY (customer_id) REFERENCES customers (id))",
                "CREATE VIEW named AS SELECT id, name, 'a \"b\", (é)' AS remark FROM customers",
                "INSERT INTO customers VALUES (1, 'Kim', 'planted'), (2, 'Lee', 'planted'), (3, 'Max', 'planted')",
                "INSERT INTO orders VALUES (1, 1)");
        try (FaultProxy proxy = new FaultProxy(db.server())) {
            Database far = db.via(proxy);
            String config = far.config("db", "dev", "read").replace(far.url(), far.url() + "?sslmode=disable")
                    + "limits = { max_connections = 1 }\n";
            try (Session session = Sluice.with(config).serve()) {
                Counter counter = new Counter(proxy, session);
                counter.expect(read, "\"Kim\",\"***\"", "db_query", "query", "SELECT * FROM customers WHERE id = 1");
                counter.expectAfterRest(read, "SELECT * FROM customers WHERE id = 1");
                counter.expect(read, "\"Kim\",1", "db_query", "query", JOIN);
                counter.expect(read, "Lee", "db_query", "query", "SELECT * FROM named WHERE id = 2");
                counter.expect(
                        withParams,
                        "Max",
                        "db_query",
                        "query",
                        "SELECT name FROM customers WHERE id = ?",
                        "params",
                        List.of(3));
                counter.expect(description, "\"columns\":[[\"id\",", "db_schema", "target", "orders");

                String cursor = session.call("db_query", "target", "customers", "limit", 2)
                        .json()
                        .get("next_cursor")
                        .asString();
                counter.expect(page, "Max", "db_query", "target", "customers", "cursor", cursor);

                if (resets) {
                    answersBeforeItCleansUp(proxy, session);
                }
            }
        }
    }

    private static void answersBeforeItCleansUp(FaultProxy proxy, Session session) {
        // With one connection, this waits for the last clean-up, and needs none itself.
        session.call("db_schema").json();
        int connections = proxy.accepted();
        CompletableFuture<String> answered = new CompletableFuture<>();
        proxy.before(MYSQL_RESET, answered::join);
        answered.complete(session.call("db_query", "query", "SELECT 1").json("rows"));
        assertThat(session.call("db_query", "query", "SELECT 2").json("rows")).isEqualTo("[[2]]");
        assertThat(proxy.armed()).isFalse();
        assertThat(proxy.accepted()).isEqualTo(connections);
    }

    private record Counter(FaultProxy proxy, Session session) {
        /** Counts after two calls. The first learns the facts, and the second prepares their check. */
        void expect(int trips, String inAnswer, String tool, Object... arguments) {
            Runnable call = () ->
                    assertThat(session.call(tool, arguments).json().toString()).contains(inAnswer);
            call.run();
            call.run();
            // A pause of the machine's lets the link rest, which can add a ping. Nothing takes a round trip away.
            assertThat(Stream.generate(() -> awaited(call)).limit(3).min(Comparator.comparingInt(List::size)))
                    .get(LIST)
                    .as(Arrays.toString(arguments))
                    .hasSize(trips);
        }

        /** A model's calls come seconds apart. */
        void expectAfterRest(int trips, String query) throws InterruptedException {
            Thread.sleep(REST);
            assertThat(awaited(() -> session.call("db_query", "query", query).json()))
                    .as("after a rest")
                    .hasSize(trips);
        }

        private List<String> awaited(Runnable call) {
            return proxy.roundTripsOf(call).stream()
                    .filter(ASIDE.asMatchPredicate().negate())
                    .toList();
        }
    }
}
