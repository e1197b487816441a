package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rules and accounts in front of views, and what doctor makes of them. SqlMaskingIT has the uses of a view's columns. */
class ViewsIT {
    private static final List<Backend> SQL =
            List.of(Backend.POSTGRESQL, Backend.MYSQL, Backend.MARIADB, Backend.SQLITE);
    private static final String TOKEN = "q7Lm2XpR9vKd4TzB8wYn";
    private static final String RULES = """
            mask = ["customers.email", "customers.profile.city"]
            unmask = ["opened.contact"]
            deny_tables = ["payroll"]
            trusted_views = ["totals", "misspelt"]
            """;

    private static final Map<Backend, Database> DATABASES = new EnumMap<>(Backend.class);
    private static Session session;
    private static String doctor;

    @BeforeAll
    static void start() {
        SQL.forEach(backend -> DATABASES.put(backend, sql(backend)));
        DATABASES.put(Backend.MONGODB, mongo());
        DATABASES.put(Backend.REDIS, Backend.REDIS.newDatabase());
        DATABASES.get(Backend.REDIS).execute("HSET user:7 reach b@MARKER.example password x", "SET invite:1 " + TOKEN);

        StringBuilder config = new StringBuilder();
        DATABASES.forEach((backend, db) ->
                config.append(db.config(name(backend), "dev", "read")).append(RULES));
        config.append(narrowAccounts());
        session = Sluice.with(config.toString()).serve();
        doctor = Sluice.with(config.toString()).run("doctor").out();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    private static Database sql(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE customers (id int, email varchar(40), reach varchar(40), code varchar(40))",
                "INSERT INTO customers VALUES (1, 'a@MARKER.example', 'b@MARKER.example', '" + TOKEN + "')",
                "CREATE TABLE payroll (pay int)",
                "INSERT INTO payroll VALUES (5)",
                "CREATE VIEW contacts AS SELECT id, email, email AS contact FROM customers",
                "CREATE VIEW opened AS SELECT contact FROM contacts",
                "CREATE VIEW wages AS SELECT pay FROM payroll",
                "CREATE VIEW rich AS SELECT id FROM customers WHERE id < (SELECT max(pay) FROM wages)",
                "CREATE VIEW totals AS SELECT count(*) AS n FROM wages");
        return db;
    }

    private static Database mongo() {
        Database db = Backend.MONGODB.newDatabase();
        db.execute(
                "{insert: 'customers', documents: [{_id: 1, email: 'a@MARKER.example', password: 'MARKER', profile: {city: 'MARKER'},"
                        + " links: [{reach: 'b@MARKER.example'}], code: '" + TOKEN + "'}]}",
                "{insert: 'payroll', documents: [{pay: 5}]}",
                "{insert: 'sessions', documents: [{_id: 'MARKER', session: 'MARKER', expires: 1}]}",
                "{insert: 'web_sessions', documents: [{_id: 'visit', browser: 'lynx'}]}",
                "{create: 'contacts', viewOn: 'customers', pipeline: [{$project: {email: 1, contact: {$toUpper: '$email'},"
                        + " p: '$password', place: '$profile', number: '$_id'}}]}",
                "{create: 'grouped', viewOn: 'contacts', pipeline: [{$group: {_id: '$p', all: {$push: {n: '$number', c: '$contact'}}}}]}",
                "{create: 'opened', viewOn: 'contacts', pipeline: [{$project: {_id: 0, contact: 1}}]}",
                "{create: 'wages', viewOn: 'payroll', pipeline: []}",
                "{create: 'rich', viewOn: 'customers', pipeline: [{$lookup: {from: 'wages', pipeline: [], as: 'w'}}]}",
                "{create: 'totals', viewOn: 'wages', pipeline: [{$count: 'n'}]}");
        return db;
    }

    /** On PostgreSQL one that may not enter the schema behind a view. On MySQL one that may not see definitions. */
    private static String narrowAccounts() {
        Database postgres = DATABASES.get(Backend.POSTGRESQL);
        postgres.execute(
                "CREATE SCHEMA inside",
                "CREATE TABLE inside.logins AS SELECT 1 AS id, 'MARKER' AS password",
                "CREATE VIEW front AS SELECT id, password AS p FROM inside.logins",
                "CREATE TABLE tasks AS SELECT 1 AS id",
                "ALTER TABLE tasks ENABLE ROW LEVEL SECURITY",
                "CREATE VIEW own_tasks WITH (security_invoker) AS SELECT * FROM tasks");
        String account = Accounts.selectOnly(Backend.POSTGRESQL, postgres);
        postgres.execute("GRANT DELETE ON tasks, own_tasks TO " + account);
        Database mysql = DATABASES.get(Backend.MYSQL);
        return Accounts.as(account, postgres.config("outsider", "dev", "read", "delete"))
                + "schemas = [\"public\"]\nallow_tables = [\"front\", \"own_tasks\"]\n"
                + Accounts.as(Accounts.selectOnly(Backend.MYSQL, mysql), mysql.config("blind", "dev", "read"))
                + RULES;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE", "MONGODB"})
    void masksAndRulesHoldThroughViews(Backend backend) {
        String connection = name(backend);

        assertThat(read(connection, "contacts").text()).contains("***").doesNotContainIgnoringCase("MARKER");
        assertThat(read(connection, "opened").text()).containsIgnoringCase("a@MARKER.example");
        assertThat(read(connection, "rich").refused("table_denied"))
                .contains("trusted_views")
                .doesNotContain("payroll");
        assertThat(read(connection, "totals").text()).containsAnyOf("[[1]]", "{\"n\":1}");
        assertThat(session.call("db_schema", "connection", connection).text())
                .contains("totals", "contacts")
                .doesNotContain("wages", "rich");
        assertThat(session.call("db_schema", "connection", connection, "target", "contacts")
                        .text())
                .containsPattern("\"masked\":\\[\"email\",\"contact\"");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE", "MONGODB"})
    void doctorNamesWhatIsOpenOrIdleAndGrantsNothingDenied(Backend backend) {
        assertThat(doctorOn(name(backend)))
                .contains("reach: e-mail addresses", "mask = [\"customers.code\"]", "pseudonymize = [\"customers.")
                .contains("trusted_views has \"misspelt\"", "These views read a denied table")
                .doesNotContain("customers.email:", "could not be")
                .doesNotContainPattern("(GRANT|createRole).*(wages|rich|payroll)")
                .containsPattern(backend == Backend.SQLITE ? "no accounts" : "(GRANT|createRole).*totals");
    }

    @Test
    void doctorSamplesKeysAndShowsNoValue() {
        assertThat(doctorOn("redis")).contains("mask = [\"invite:*\"]", "pseudonymize = [\"user:*.reach\"]");
        assertThat(doctor).doesNotContain("MARKER", TOKEN);
    }

    @Test
    void aMongoViewsFieldsAndASessionsIdSteerNothing() {
        assertThat(read("mongodb", "grouped").text()).contains("{\"_id\":\"***\",\"all\":[{\"n\":1,\"c\":\"***\"}]}");
        assertThat(read("mongodb", "sessions").text()).contains("{\"_id\":\"***\",\"session\":\"***\",\"expires\":1}");
        assertThat(read("mongodb", "web_sessions").text()).contains("visit");
        Map.of("contacts", "contact", "grouped", "all.c", "sessions", "_id")
                .forEach((target, field) -> session.call(
                                "db_query",
                                "connection",
                                "mongodb",
                                "target",
                                target,
                                "query",
                                "{\"op\":\"find\",\"filter\":{\"" + field + "\":{\"$gt\":\"M\"}}}")
                        .refused("masked_column"));
    }

    @Test
    void anOpenedViewIsFollowedIntoAClosedSchema() {
        assertThat(read("outsider", "front").json("rows")).isEqualTo("[[1,\"***\"]]");
        assertThat(session.call("db_write", "connection", "outsider", "query", "DELETE FROM own_tasks")
                        .text())
                .contains("Row-level security policies may hide rows of own_tasks");
    }

    @Test
    void aHiddenDefinitionGoesByNamesAndDoctorSaysSo() {
        assertThat(session.call("db_query", "connection", "blind", "query", "SELECT id, email FROM contacts")
                        .json("rows"))
                .isEqualTo("[[1,\"***\"]]");
        assertThat(doctorOn("blind")).containsPattern("definitions of these views are hidden.*contacts");
    }

    private static Answer read(String connection, String target) {
        return session.call("db_query", "connection", connection, "target", target);
    }

    private static String doctorOn(String connection) {
        return doctor.split("(?m)^" + connection + "\\b", 2)[1].split("(?m)^\\w", 2)[0];
    }

    private static String name(Backend backend) {
        return backend.name().toLowerCase(Locale.ROOT);
    }
}
