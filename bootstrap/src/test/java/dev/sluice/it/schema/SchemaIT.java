package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What db_schema and the hints in errors do alike on every SQL engine. */
@ParameterizedClass
@EnumSource(
        value = Backend.class,
        names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
class SchemaIT {
    private static final List<String> WIDE =
            IntStream.range(0, 300).mapToObj(n -> "measure_" + n).toList();
    private static final List<String> MANY =
            IntStream.range(100, 160).mapToObj(n -> "archive_of_the_year_2" + n).toList();

    private static Session session;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        Database db = backend.newDatabase();
        String quote = backend == Backend.MYSQL || backend == Backend.MARIADB ? "`" : "\"";
        db.execute(
                "CREATE TABLE customers (id integer PRIMARY KEY, email varchar(80) NOT NULL, password_hash varchar(60) DEFAULT 'planted-default', status varchar(9) DEFAULT 'new')",
                "CREATE UNIQUE INDEX by_email ON customers (email)",
                "CREATE TABLE orders (region integer NOT NULL, num integer NOT NULL, customer_id integer, PRIMARY KEY (region, num), FOREIGN KEY (customer_id) REFERENCES customers (id))",
                "CREATE TABLE order_items (n integer, r integer, FOREIGN KEY (r, n) REFERENCES orders (region, num))",
                "CREATE TABLE payroll (id integer PRIMARY KEY, customer_id integer, bonus_email varchar(80), FOREIGN KEY (customer_id) REFERENCES customers (id))",
                "CREATE TABLE reviews (pay_id integer, FOREIGN KEY (pay_id) REFERENCES payroll (id))",
                "CREATE VIEW active AS SELECT id, email FROM customers WHERE status = 'live'",
                "CREATE VIEW weak AS SELECT id FROM customers WHERE password_hash = 'planted-literal'",
                "CREATE VIEW staff AS SELECT id FROM payroll",
                "CREATE TABLE ~Part.List, 'é%~ (~Unit Price~ integer)".replace("~", quote),
                "CREATE TABLE wide (" + String.join(" integer, ", WIDE) + " integer)",
                "INSERT INTO customers (id, email) VALUES (1, 'stored-a'), (2, 'stored-b'), (3, 'stored-c')");
        MANY.forEach(table -> db.execute("CREATE TABLE " + table + " (archived_on date)"));
        switch (backend) {
            case POSTGRESQL ->
                db.execute(
                        "COMMENT ON TABLE orders IS 'One per checkout'",
                        "COMMENT ON COLUMN order_items.n IS 'Checkout number'",
                        "ANALYZE customers");
            case SQLITE -> db.execute("ANALYZE");
            default ->
                db.execute(
                        "ALTER TABLE orders COMMENT 'One per checkout'",
                        "ALTER TABLE order_items MODIFY n integer COMMENT 'Checkout number'",
                        "ANALYZE TABLE customers");
        }
        String reader = db.config("reader", "dev", "read");
        session = Sluice.with("default_connection = \"open\"\n"
                        + db.config("open", "dev", "read")
                        + db.config("denying", "dev", "read")
                        + "deny_tables = [\"pay*\"]\ntrusted_views = [\"staff\"]\n"
                        + db.config("allowing", "dev", "read")
                        + "allow_tables = [\"customers\", \"active\", \"staff\"]\n"
                        + db.config("small", "dev", "read") + "limits = { max_chars = 2000 }\n"
                        + (backend == Backend.SQLITE ? reader : Accounts.as(Accounts.selectOnly(backend, db), reader)))
                .serve();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        session.close();
    }

    @Test
    void overviewNamesTheEngineAndListsTablesWithEstimates() {
        JsonNode overview = schema().json();

        assertThat(overview.get("version").asString()).containsIgnoringCase(backend.name());
        assertThat(overview.get("replica").asBoolean()).isFalse();
        assertThat(overview.get("bytes").asLong()).isPositive();
        assertThat(overview.get("table_count").asInt()).isEqualTo(10 + MANY.size());
        assertThat(overview.get("schemas").propertyNames())
                .containsExactly(overview.get("default_schema").asString());
        assertThat(overview.get("largest").toString()).contains("\"customers\"");
        assertThat(overview.get("tables").toString())
                .contains("[\"customers\",\"table\",3", "[\"active\",\"view\"]")
                .doesNotContain("stored-");
    }

    @Test
    void aLongListingBecomesNamesAndPagesWithoutLoss() {
        List<String> all = schema().json()
                .get("tables")
                .valueStream()
                .map(row -> row.get(0).asString())
                .toList();

        assertThat(pages("tables").stream().map(JsonNode::asString)).containsExactlyElementsOf(all);
    }

    @Test
    void describesColumnsAndKeepsAMaskedDefaultOut() {
        JsonNode customers = describe("open", "customers");

        assertThat(customers.get("columns").valueStream().map(row -> row.get(0).asString() + " " + row.get(2)))
                .containsExactly("id false", "email false", "password_hash true", "status true");
        assertThat(customers.at("/columns/1/1").asString()).endsWith("(80)");
        assertThat(customers.at("/columns/2/3").asString()).isEqualTo("***");
        assertThat(customers.at("/columns/3/3").asString()).startsWith("'new'");
        assertThat(customers.get("masked")).hasToString("[\"password_hash\"]");
        assertThat(customers.get("estimated_rows").asInt()).isEqualTo(3);
        assertThat(customers.get("indexes").toString()).contains("[\"by_email\",[\"email\"],true,\"btree\",3]");
    }

    @Test
    void ownerAndSelectOnlyAccountSeeTheSameKeys() {
        // Later descriptions may fetch the keys in another way.
        for (String connection : List.of("open", "reader", "open", "reader", "open", "reader")) {
            JsonNode orders = describe(connection, "orders");

            assertThat(orders.get("primary_key")).hasToString("[\"region\",\"num\"]");
            assertThat(orders.get("foreign_keys")).hasToString("[[[\"customer_id\"],\"customers\",[\"id\"]]]");
            assertThat(orders.get("referenced_by"))
                    .hasToString("[[[\"region\",\"num\"],\"order_items\",[\"r\",\"n\"]]]");
            assertThat(orders.get("indexes").toString()).contains("[\"region\",\"num\"],true");
        }
    }

    @Test
    void aViewShowsItsDefinitionButNoLiteralBesideAMaskedColumn() {
        assertThat(describe("open", "active").get("definition").asString()).contains("customers", "'live'");
        assertThat(describe("open", "weak").get("definition").asString())
                .contains("password_hash")
                .doesNotContain("planted");
    }

    @Test
    void describesSeveralTargetsAndNotesAMissingOne() {
        Answer answer = schema("target", "ORDERS, custmers ,reviews");

        assertThat(answer.json().get("tables").findValuesAsString("name")).containsExactly("orders", "reviews");
        assertThat(answer.json("notes")).contains("custmers does not exist", "Nearest names: customers");
    }

    @Test
    void aListedNameWorksAsATargetAndInAQuery() {
        String name = schema("search", "unit price").json().at("/matches/0/0").asString();

        assertThat(describe("open", name).at("/columns/0/0").asString()).isEqualTo("Unit Price");
        assertThat(session.call("db_query", "query", "SELECT * FROM " + name).json("columns"))
                .isEqualTo("[\"Unit Price\"]");
    }

    @Test
    void aTargetIsOnlyEverAName() {
        for (String target : List.of(
                "customers' OR '1'='1",
                "custom%",
                "\"",
                "a.b.c.d",
                ".",
                "x\\",
                "%s ?",
                "\"\"",
                "🙂",
                "x".repeat(4000))) {
            assertThat(schema("target", target).refused("database_error")).contains("does not exist");
        }
        schema("target", " , ").refused("bad_argument");
    }

    @Test
    void aWideTableIsPagedWithoutLosingAColumn() {
        Stream<JsonNode> columns = pages("tables", "target", "wide").stream()
                .flatMap(part -> part.path("columns").valueStream());

        assertThat(columns.map(column -> column.get(0).asString())).containsExactlyElementsOf(WIDE);
    }

    @Test
    void searchesSubstringsAndPatterns() {
        assertThat(matches("open", "EMAIL")).containsExactly("active.email", "customers.email", "payroll.bonus_email");
        assertThat(matches("open", "order*, b*_email")).containsExactly("order_items", "orders", "payroll.bonus_email");
        assertThat(matches("open", "e_ail")).isEmpty();
        assertThat(matches("open", "É%")).hasSize(1);
        assertThat(pages("matches", "search", "archived_on")).hasSameSizeAs(MANY);
        assertThat(schema("search", "email", "target", "customers").json().get("matches"))
                .hasSize(1);
    }

    @Test
    void searchesComments() {
        assumeTrue(backend != Backend.SQLITE, "SQLite has no comments");

        assertThat(matches("open", "checkout")).containsExactly("orders", "order_items.n");
    }

    @Test
    void anUnknownColumnComesBackWithTheRealOnes() {
        assertThat(failedQuery("open", "SELECT mail FROM customers"))
                .contains("Columns of customers: id, email, password_hash, status.");
        assertThat(failedQuery("open", "SELECT mesure_299 FROM wide")).contains("measure_299", "more (see db_schema)");
    }

    @Test
    void anUnknownTableComesBackWithTheNearest() {
        assertThat(failedQuery("open", "SELECT * FROM customer")).contains("Nearest names: customers.");
        assertThat(failedQuery("open", "SELECT * FROM orderitems JOIN orders ON 1 = 1"))
                .contains("Nearest names: order_items");
    }

    @Test
    void nothingShowsADeniedTable() {
        Stream<String> texts = Stream.of(
                schema("connection", "denying").json().toString(),
                schema("connection", "denying", "search", "*roll*,email,id")
                        .json()
                        .toString(),
                schema("connection", "denying", "target", "customers,reviews,staff")
                        .json()
                        .toString(),
                schema("connection", "denying", "target", "ayroll").refused("database_error"),
                failedQuery("denying", "SELECT * FROM ayroll"));

        assertThat(texts).noneMatch(text -> text.contains("payroll") || text.contains("bonus"));
        assertThat(failedQuery("open", "SELECT * FROM ayroll")).contains("payroll");
        assertThat(schema("connection", "denying").json("table_count")).isEqualTo(Integer.toString(9 + MANY.size()));
    }

    @Test
    void aDeniedNameIsRefusedAlikeWhetherOrNotItExists() {
        String real = schema("connection", "denying", "target", "payroll").refused("table_denied");
        String unreal = schema("connection", "denying", "target", "payrolz").refused("table_denied");

        assertThat(unreal.replace("payrolz", "payroll")).isEqualTo(real);
        schema("connection", "denying", "target", "\"PAYROLL\"").refused("table_denied");
    }

    @Test
    void anAllowListIsExclusive() {
        assertThat(schema("connection", "allowing")
                        .json()
                        .get("tables")
                        .valueStream()
                        .map(row -> row.get(0).asString()))
                .containsExactly("active", "customers", "staff");
        assertThat(describe("allowing", "customers").has("referenced_by")).isFalse();
        assertThat(describe("allowing", "active").get("definition").asString()).contains("customers");
        assertThat(describe("allowing", "staff").get("definition").asString()).contains("withheld");
    }

    private static Answer schema(Object... arguments) {
        return session.call("db_schema", arguments);
    }

    private static JsonNode describe(String connection, String target) {
        return schema("connection", connection, "target", target).json().at("/tables/0");
    }

    private static List<String> matches(String connection, String search) {
        return schema("connection", connection, "search", search)
                .json()
                .get("matches")
                .valueStream()
                .map(row -> row.get(0).asString()
                        + (row.get(1).isNull() ? "" : "." + row.get(1).asString()))
                .toList();
    }

    private static String failedQuery(String connection, String query) {
        return session.call("db_query", "connection", connection, "query", query)
                .refused("database_error");
    }

    /** Every item of an answer that takes several small pages. */
    private static List<JsonNode> pages(String key, String... arguments) {
        Map<String, String> call = new HashMap<>(Map.of("connection", "small"));
        for (int i = 0; i < arguments.length; i += 2) {
            call.put(arguments[i], arguments[i + 1]);
        }
        List<JsonNode> items = new ArrayList<>();
        while (true) {
            Answer page = session.call("db_schema", call);
            assertThat(page.text()).hasSizeLessThanOrEqualTo(2000).doesNotContain("[cut]");
            page.json().get(key).forEach(items::add);
            if (page.nextCursor() == null) {
                assertThat(call).containsKey("cursor");
                return items;
            }
            call.put("cursor", page.nextCursor());
        }
    }
}
