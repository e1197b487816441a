package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Checks, triggers, routines, joins and {@code compare}, on two databases that have drifted apart. */
@ParameterizedClass
@EnumSource(
        value = Backend.class,
        names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
class WholeSchemaIT {
    private static Session session;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        Database dev = create(backend, "planted-dev", "CONSTRAINT positive CHECK (total > 0),", "CASCADE", "DESC");
        Database prod = create(backend, "planted-prod", "", "SET NULL", "");
        dev.execute("CREATE TABLE drafts (id integer)");
        prod.execute("ALTER TABLE payroll ADD bonus integer");
        String reader = prod.config("reader", "dev", "read");
        session = Sluice.with("default_connection = \"dev\"\n" + dev.config("dev", "dev", "read")
                        + prod.config("prod", "prod", "read")
                        + dev.config("twin", "dev", "read")
                        + prod.config("strict", "prod", "read")
                        + "deny_tables = [\"payroll\", \"drafts\", \"items\"]\nmask = [\"orders.total\"]\n"
                        + prod.config("shut", "prod", "read") + "require_opt_in = true\n"
                        + (backend == Backend.SQLITE
                                ? reader
                                : Accounts.as(Accounts.selectOnly(backend, prod), reader)))
                .serve();
    }

    private static Database create(Backend backend, String secret, String check, String onDelete, String order) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE users (id integer PRIMARY KEY, password varchar(20) DEFAULT '" + secret
                        + "', CONSTRAINT strong CHECK (password <> '" + secret + "'))",
                "CREATE TABLE orders (id integer PRIMARY KEY, user_id integer, total integer, state varchar(9), "
                        + check
                        + " CONSTRAINT known CHECK (state IN ('new', 'paid')), CONSTRAINT buyer FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE "
                        + onDelete + ")",
                "CREATE INDEX by_total ON orders (user_id, total " + order + ")",
                "CREATE TABLE products (id integer PRIMARY KEY)",
                "CREATE TABLE items (order_id integer, product_id integer, FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id))",
                "CREATE TABLE payroll (note varchar(40))",
                "CREATE TABLE api_keys (id integer, ~key~ varchar(40))"
                        .replace("~", backend == Backend.POSTGRESQL ? "\"" : "`"),
                "CREATE VIEW paid AS SELECT id FROM orders WHERE state = 'paid'",
                "CREATE VIEW house AS SELECT k.id FROM api_keys k WHERE k.~key~ = '"
                                .replace("~", backend == Backend.POSTGRESQL ? "\"" : "`")
                        + secret + "'");
        String insert = "INSERT INTO payroll (note) VALUES ('it''s " + secret + " isn''t it')";
        switch (backend) {
            case POSTGRESQL ->
                db.execute(
                        "CREATE FUNCTION pay() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN " + insert
                                + "; RETURN NEW; END $$",
                        "CREATE TRIGGER paying AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION pay('" + secret
                                + "')",
                        "CREATE FUNCTION net(gross integer, salt text DEFAULT '" + secret
                                + "') RETURNS integer RETURN gross - length('" + secret + "')",
                        "CREATE TYPE mood AS ENUM ('calm', 'wild')",
                        "CREATE TYPE vault AS ENUM ('\\" + secret + "')",
                        "CREATE DOMAIN pin AS text DEFAULT '" + secret + "'",
                        "CREATE TABLE diary (mood mood, secret vault[], api_token pin)",
                        "CREATE POLICY calm ON diary FOR SELECT USING (mood = 'calm')",
                        "CREATE POLICY keyed ON diary USING (EXISTS (SELECT FROM api_keys WHERE key = '" + secret
                                + "'))",
                        "CREATE POLICY staff ON diary USING (EXISTS (SELECT FROM payroll))");
            case SQLITE -> db.execute("CREATE TRIGGER paying AFTER INSERT ON orders BEGIN " + insert + "; END");
            default ->
                db.execute(
                        "CREATE TRIGGER paying AFTER INSERT ON orders FOR EACH ROW " + insert,
                        "CREATE PROCEDURE pay() " + insert.replace("''", "\\'"),
                        "CREATE FUNCTION net(gross integer) RETURNS integer DETERMINISTIC RETURN gross - length('it''s "
                                + secret + " isn''t it')");
        }
        return db;
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        session.close();
    }

    @Test
    void describesChecksActionsOrderAndTriggers() {
        JsonNode orders = describe("dev", "orders");
        assertThat(orders.at("/checks/0").toString()).contains("known", "'paid'");
        assertThat(orders.at("/checks/1").toString()).contains("positive", "> 0");
        assertThat(orders.get("foreign_keys"))
                .hasToString("[[[\"user_id\"],\"users\",[\"id\"],\"on delete cascade\"]]");
        assertThat(orders.get("indexes").toString()).contains("[\"user_id\",\"total DESC\"]");
        assertThat(orders.at("/triggers/0").toString())
                .startsWith("[\"paying\",\"AFTER INSERT")
                .contains("(?)");
        assertThat(describe("dev", "products").propertyNames()).doesNotContain("checks", "triggers", "policies");
    }

    @Test
    void anAccountThatOnlySelectsSeesChecksAndActions() {
        JsonNode orders = describe("reader", "orders");
        assertThat(orders.path("checks").toString()).contains("known");
        assertThat(orders.get("foreign_keys").toString()).contains("on delete set null");
        assertThat(differences("connection", "prod", "compare", "reader")).isEmpty();
    }

    @Test
    void noAnswerHoldsAHiddenLiteral() {
        String all = "users,orders,house,pay,net,diary,vault,pin";
        assertThat(Stream.of(
                                schema("target", all),
                                schema("compare", "prod"),
                                schema("compare", "prod", "target", all),
                                schema("search", "*"))
                        .map(answer -> answer.json().toString()))
                .noneMatch(text -> text.contains("planted"));
        assertThat(describe("dev", "users").get("checks").toString()).contains("strong", "password", "?");
    }

    @Test
    void findsRoutinesByTargetAndSearch() {
        assumeTrue(backend != Backend.SQLITE, "SQLite has no routines");
        JsonNode net = describe("dev", "NET");
        assertThat(net.get("kind").asString()).isEqualTo("function");
        assertThat(net.get("arguments").asString()).startsWith("(gross int");
        assertThat(net.get("traits").asString()).startsWith("returns int");
        assertThat(net.get("definition").asString()).contains("gross - length(?");
        assertThat(describe("dev", "net()")).isEqualTo(net);
        assertThat(schema("search", "net").json("matches")).isEqualTo("[[\"net\",null,\"function\"]]");
        assertThat(schema("target", "nett").refused("database_error")).contains("Nearest names: net");
    }

    @Test
    void codeThatNamesAClosedTableIsWithheld() {
        assertThat(schema("target", "orders,pay,diary").json().toString()).contains("payroll");
        assertThat(schema("connection", "strict", "target", "orders,pay,diary")
                        .json()
                        .toString())
                .contains("withheld")
                .doesNotContain("payroll");
    }

    @Test
    void showsEnumsAndPolicies() {
        assumeTrue(backend == Backend.POSTGRESQL, "Only PostgreSQL has them");
        JsonNode diary = describe("dev", "diary");
        assertThat(diary.at("/columns/0/1").asString()).isEqualTo("mood enum('calm','wild')");
        assertThat(diary.at("/policies/0")).hasToString("[\"calm\",\"for select using (mood = 'calm'::mood)\"]");
        assertThat(describe("dev", "mood").get("definition").asString()).isEqualTo("'calm','wild'");
    }

    @Test
    void joinsGoThroughOpenTablesOnly() {
        assertThat(schema("target", "users,products").json("joins"))
                .isEqualTo(
                        "[\"orders.user_id = users.id\",\"items.order_id = orders.id\",\"items.product_id = products.id\"]");
        assertThat(schema("connection", "strict", "target", "users,products")
                        .json()
                        .has("joins"))
                .isFalse();
    }

    @Test
    void theOverviewNamesOtherDatabases() {
        assumeTrue(backend == Backend.MYSQL || backend == Backend.MARIADB, "Elsewhere a connection has one database");
        assertThat(schema().json("other_schemas")).isNotEmpty().doesNotContain("\"mysql\"");
        assertThat(schema("connection", "reader").json().has("other_schemas")).isFalse();
    }

    /** The hidden literals differ too, and that they do must not show. */
    @Test
    void compareGivesTheDifferencesAlone() {
        assertThat(differences("compare", "prod"))
                .containsExactly(
                        "drafts: table",
                        "orders: index by_total",
                        "orders: foreign key user_id",
                        "orders: check positive",
                        "payroll: column bonus");
        assertThat(schema("compare", "prod").json("differences"))
                .contains(
                        "[\"drafts\",\"table\",true,false]",
                        "[\"users\",[\"id\"],\"on delete cascade\"],[\"users\",[\"id\"],\"on delete set null\"]");
        assertThat(differences("compare", "twin")).isEmpty();
        assertThat(differences("compare", "prod", "target", "drafts,users")).containsExactly("drafts: table");
        assertThat(session.audit().getLast().get("compare").asString()).isEqualTo("prod");
    }

    @Test
    void theStricterSideDecidesInEitherOrder() {
        for (Answer answer : List.of(schema("compare", "strict"), schema("connection", "strict", "compare", "dev"))) {
            assertThat(answer.json("differences"))
                    .contains("check positive", "> ?")
                    .doesNotContain("payroll", "drafts", "items");
            assertThat(answer.json("difference_count")).isEqualTo("3");
        }
        schema("compare", "strict", "target", "payroll").refused("table_denied");
    }

    @Test
    void theSecondConnectionHasItsOwnGates() {
        schema("compare", "shut").refused("opt_in_required");
        assertThat(schema("compare", "dev").refused("bad_argument")).contains("prod, twin");
        schema("compare", "nowhere").refused("bad_argument");
        schema("compare", "prod", "search", "id").refused("bad_argument");
        assertThat(schema("compare", "prod", "target", "ordrs").refused("database_error"))
                .contains("Nearest names: orders");
    }

    @Test
    void compareIsOfferedOnlyWithASecondConnection() {
        assertThat(session.client().listTools().tools())
                .filteredOn(tool -> tool.inputSchema().toString().contains("compare"))
                .extracting(tool -> tool.name())
                .containsExactly("db_schema");
        if (backend == Backend.SQLITE) {
            try (Session alone = Sluice.with(backend.newDatabase().config("only", "dev", "read"))
                    .serve()) {
                assertThat(alone.client().listTools().toString())
                        .contains("db_schema")
                        .doesNotContain("compare");
            }
        }
    }

    private static Answer schema(Object... arguments) {
        return session.call("db_schema", arguments);
    }

    private static JsonNode describe(String connection, String target) {
        return schema("connection", connection, "target", target).json().at("/tables/0");
    }

    private static List<String> differences(Object... arguments) {
        return schema(arguments)
                .json()
                .get("differences")
                .valueStream()
                .map(row -> row.get(0).asString() + ": " + row.get(1).asString())
                .toList();
    }
}
