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
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

    private static final List<String> TEN =
            IntStream.rangeClosed(1, 10).mapToObj(n -> "t" + n).toList();

    @ParameterizedTest
    @CsvSource({
        // a read, one with params, a description, a page of a target, a later page of a query
        "POSTGRESQL, 1, 1, 1, 2, 4",
        "MYSQL,      2, 3, 2, 3, 2",
        "MARIADB,    2, 3, 2, 3, 2"
    })
    void anAnswerWaitsForFew(Backend backend, int read, int withParams, int description, int page, int later)
            throws InterruptedException {
        count(backend.newDatabase(), backend != Backend.POSTGRESQL, read, withParams, description, page, later);
    }

    @Test
    void soItDoesOnMySql57() throws InterruptedException {
        try (Server server = Server.mysql57()) {
            count(server.newDatabase(), true, 2, 3, 2, 3, 2);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 4", "MYSQL, 6", "MARIADB, 6"})
    void tenTablesAreDescribedTogether(Backend backend, int trips) {
        Database db = backend.newDatabase();
        db.execute("CREATE TABLE parent (id int PRIMARY KEY)");
        TEN.forEach(name -> db.execute("""
                CREATE TABLE %s (id int PRIMARY KEY, of_%<s int, password varchar(9) DEFAULT 'planted',
                  FOREIGN KEY (of_%<s) REFERENCES parent (id) ON DELETE CASCADE)""".formatted(name)));
        try (FaultProxy proxy = new FaultProxy(db.server());
                Session session = Sluice.with(config(db.via(proxy))).serve()) {
            new Counter(proxy, session)
                    .expect(trips, "on delete cascade", "db_schema", "target", String.join(",", TEN));
            describesAsOneByOne(session, TEN);
        }
    }

    @Test
    void anUndoOnPostgresTakesOneForEachUpdatedRow() {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int)",
                "INSERT INTO t SELECT n, n FROM generate_series(1, 60) n");
        try (FaultProxy proxy = new FaultProxy(db.server())) {
            Database far = db.via(proxy);
            String config = far.config("db", "staging", "read", "update");
            try (Session session = Sluice.with(config.replace(far.url(), far.url() + "?sslmode=disable"))
                    .serve()) {
                String undo = session.call("db_write", "query", "UPDATE t SET n = 0")
                        .json()
                        .get("undo")
                        .asString();
                assertThat(proxy.roundTripsOf(
                                () -> session.call("db_write", "undo", undo).json()))
                        .hasSizeBetween(60, 90);
            }
        }
        assertThat(db.execute("SELECT count(*) FROM t WHERE n = id")).isEqualTo("60");
    }

    @Test
    void collectionsAreSampledTogether() {
        Database db = Backend.MONGODB.newDatabase();
        db.execute("{create: 't1', collation: {locale: 'fr'}}");
        TEN.forEach(name -> db.execute(documents(name, n -> "_id: {$oid: '%024x'}".formatted(n))));
        try (FaultProxy proxy = new FaultProxy(db.server());
                Session session =
                        Sluice.with(db.via(proxy).config("db", "dev", "read")).serve()) {
            Counter counter = new Counter(proxy, session);
            counter.expect(5, "\"t10\"", "db_schema");
            counter.expect(5, "newest_of_t7", "db_schema", "search", "newest_of");
            // The indexes of each take one.
            counter.expect(5 + TEN.size(), "newest_of_t10", "db_schema", "target", String.join(",", TEN));

            db.execute("{profile: 2}");
            session.call("db_schema", "search", "newest_of").json();
            assertThat(db.execute("{count: 'system.profile', query: {docsExamined: {$gt: 100}}}"))
                    .as("samples that read more than ten documents of each")
                    .contains("\"n\": 0");

            db.execute(
                    documents("falling", n -> "_id: " + -n),
                    "{insert: 'brief', documents: [{password: {hint: 'planted'}}]}",
                    "{create: 'bare'}",
                    "{create: 'seen', viewOn: 't2', pipeline: []}");
            describesAsOneByOne(session, List.of("t1", "t2", "falling", "brief", "bare", "seen"));
        }
    }

    /** More than a sample takes. Only the last has a field {@code newest_of_…}. */
    private static String documents(String collection, IntFunction<String> id) {
        return IntStream.rangeClosed(1, 150)
                .mapToObj(n -> "{%s, %s: 1}".formatted(id.apply(n), n < 150 ? "old" : "newest_of_" + collection))
                .collect(Collectors.joining(",", "{insert: '" + collection + "', documents: [", "]}"));
    }

    private static void describesAsOneByOne(Session session, List<String> names) {
        Function<String, Stream<String>> described = target -> session.call("db_schema", "target", target)
                .json()
                .get("tables")
                .valueStream()
                .map(table -> table.toString().replaceAll("\"(\\w+_)?bytes\":\\d+", ""));
        assertThat(described.apply(String.join(",", names)))
                .hasSameSizeAs(names)
                .noneMatch(table -> table.contains("planted"))
                .containsExactlyElementsOf(names.stream().flatMap(described).toList());
    }

    private static String config(Database far) {
        return far.config("db", "dev", "read").replace(far.url(), far.url() + "?sslmode=disable")
                + "limits = { max_connections = 1 }\n";
    }

    private static void count(
            Database db, boolean resets, int read, int withParams, int description, int page, int later)
            throws InterruptedException {
        db.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name varchar(9), password varchar(9))",
                "CREATE TABLE orders (id int PRIMARY KEY, customer_id int, FOREIGN KEY (customer_id) REFERENCES customers (id))",
                "CREATE VIEW named AS SELECT id, name, 'a \"b\", (é)' AS remark FROM customers",
                "INSERT INTO customers VALUES (1, 'Kim', 'planted'), (2, 'Lee', 'planted'), (3, 'Max', 'planted')",
                "INSERT INTO orders VALUES (1, 1)");
        try (FaultProxy proxy = new FaultProxy(db.server())) {
            try (Session session = Sluice.with(config(db.via(proxy))).serve()) {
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
                counter.expect(page, "Lee", "db_query", "target", "customers", "limit", 2);

                String names = "SELECT a.name FROM customers a, customers b, customers c ORDER BY a.name";
                cursor = session.call("db_query", "query", names, "limit", 24)
                        .json()
                        .get("next_cursor")
                        .asString();
                counter.expect(later, "[[\"Max\"],[\"Max\"],[\"Max\"]]", "db_query", "query", names, "cursor", cursor);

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
