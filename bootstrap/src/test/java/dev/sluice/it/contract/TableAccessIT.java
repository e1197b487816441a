package dev.sluice.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code table_access} through the built command. What is refused must also have left the data alone. */
class TableAccessIT {
    private static final String[] ALL = {"read", "insert", "update", "delete", "ddl"};
    private static final String LIMITS = """
            table_access = { customers = ["read"], "audit_*" = ["read", "insert"], "kept*" = ["read", "ddl"] }
            """;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
    void eachSqlTableTakesOnlyItsOwnChanges(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name varchar(20))",
                "CREATE TABLE orders (id int PRIMARY KEY, customer int, status varchar(20))",
                "CREATE TABLE audit_log (id int PRIMARY KEY, note varchar(20))",
                "CREATE TABLE kept (id int PRIMARY KEY, note varchar(20))",
                "INSERT INTO customers VALUES (1, 'Ann')",
                "INSERT INTO orders VALUES (1, 1, 'new')",
                "INSERT INTO kept VALUES (1, 'old')");
        try (Session session = Sluice.with(db.config("db", "dev", ALL) + LIMITS).serve()) {
            allowed(
                    session,
                    "UPDATE orders SET status = 'paid' WHERE customer IN (SELECT id FROM customers WHERE name = 'Ann')",
                    "INSERT INTO audit_log SELECT id, name FROM customers",
                    "CREATE INDEX by_note ON kept (note)",
                    "CREATE VIEW kept_view AS SELECT * FROM kept",
                    "CREATE VIEW open_orders AS SELECT * FROM orders",
                    "CREATE VIEW loose AS SELECT * FROM customers",
                    "CREATE TABLE copied AS SELECT * FROM customers");
            assertThat(write(session, "UPDATE customers SET name = 'Bob'").refused("permission_denied"))
                    .contains("update on customers", "allows only read on customers", "table_access");
            assertThat(write(session, "DELETE FROM audit_log").refused("permission_denied"))
                    .contains("allows only read, insert on that table, by its entry \"audit_*\".");
            refused(
                    session,
                    "INSERT INTO customers VALUES (2, 'Bob')",
                    "DELETE FROM audit_log",
                    "UPDATE orders SET status = 'lost'; DELETE FROM customers",
                    "DROP TABLE kept",
                    "ALTER TABLE kept DROP COLUMN note",
                    "ALTER TABLE customers ADD COLUMN age int",
                    "ALTER TABLE kept RENAME TO looser",
                    "DELETE FROM loose");
            if (backend != Backend.SQLITE) {
                allowed(session, "CREATE TABLE alike (LIKE customers)", "INSERT INTO alike VALUES (1, 'Bob')");
            }
            if (backend == Backend.MYSQL || backend == Backend.MARIADB) {
                String join = "orders o JOIN customers c ON c.id = o.customer";
                allowed(session, "UPDATE " + join + " SET status = 'paid'", "UPDATE " + join + " SET o.customer = 1");
                refused(
                        session,
                        "UPDATE " + join + " SET name = 'Bob'",
                        "UPDATE " + join + " SET o.status = 'lost', c.name = 'Bob'",
                        "DELETE c FROM " + join,
                        "INSERT INTO audit_log VALUES (1, 'x') ON DUPLICATE KEY UPDATE note = 'x'");
            } else {
                allowed(session, "UPDATE orders SET status = 'paid' FROM customers c WHERE c.id = customer");
                refused(session, "INSERT INTO audit_log VALUES (1, 'x') ON CONFLICT (id) DO UPDATE SET note = 'x'");
            }
            assertThat(session.call("db_list").json("connections"))
                    .contains("\"table_access\":{\"customers\":[\"read\"],\"audit_*\":[\"read\",\"insert\"]");
        }
        assertThat(db.execute("SELECT name, status, a.note, k.note FROM customers, orders, audit_log a, kept k")
                        .strip())
                .isEqualTo("Ann|paid|Ann|old");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
    void aForeignKeyCannotCarryAChangePastIt(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE shops (id int PRIMARY KEY)",
                "CREATE TABLE orders (id int PRIMARY KEY, shop int, status varchar(20),"
                        + " FOREIGN KEY (shop) REFERENCES shops (id) ON DELETE CASCADE)",
                "CREATE TABLE audit_orders (id int PRIMARY KEY, of_order int,"
                        + " FOREIGN KEY (of_order) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "INSERT INTO shops VALUES (1)",
                "INSERT INTO orders VALUES (1, 1, 'new')",
                "INSERT INTO audit_orders VALUES (1, 1)");
        String config = db.config("db", "dev", ALL) + LIMITS + db.config("live", "prod", ALL) + LIMITS
                + "deny_tables = [\"audit_orders\"]\n";
        try (Session session = Sluice.with(config).serve()) {
            assertThat(write(session, "DELETE FROM shops").refused("permission_denied"))
                    .contains("foreign key", "delete on", "audit_orders");
            refused(
                    session,
                    "UPDATE orders SET id = 2",
                    "DELETE FROM orders WHERE "
                            + (backend == Backend.POSTGRESQL || backend == Backend.SQLITE ? "random()" : "rand()")
                            + " <> 2");
            assertThat(session.call("db_write_prod", "query", "DELETE FROM orders")
                            .refused("permission_denied"))
                    .contains("a closed table")
                    .doesNotContain("audit_");
            allowed(session, "UPDATE orders SET status = 'paid'", "ALTER TABLE shops RENAME TO stores");
        }
        assertThat(db.execute("SELECT of_order FROM audit_orders").strip()).isEqualTo("1");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aViewCannotCarryAChangePastIt(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name varchar(20))",
                "CREATE TABLE orders (id int PRIMARY KEY, customer int, status varchar(20))",
                "CREATE TABLE audit_orders (of_order int,"
                        + " FOREIGN KEY (of_order) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE VIEW people AS SELECT * FROM customers",
                "CREATE VIEW anns AS SELECT * FROM people WHERE name = 'Ann'",
                "CREATE VIEW sold (num, state) AS SELECT id, status FROM orders WHERE customer IN (SELECT id FROM customers)",
                "CREATE VIEW joined AS SELECT name, status FROM orders JOIN customers c ON c.id = customer",
                "INSERT INTO customers VALUES (1, 'Ann')",
                "INSERT INTO orders VALUES (1, 1, 'new')",
                "INSERT INTO audit_orders VALUES (1)");
        String policy = LIMITS + "limits = { max_connections = 1 }\n";
        String config = db.config("db", "dev", ALL) + policy + db.config("live", "prod", ALL) + policy;
        try (Session session = Sluice.with(config).serve()) {
            allowed(session, "UPDATE sold SET state = 'paid'");
            refused(
                    session,
                    "INSERT INTO people VALUES (2, 'Bob')",
                    "UPDATE anns SET name = 'Bob'",
                    "DELETE FROM anns",
                    "UPDATE joined SET name = 'Bob'",
                    "UPDATE sold SET num = 2",
                    "DELETE FROM sold");
            assertThat(session.call("db_write_prod", "query", "DELETE FROM anns")
                            .refused("permission_denied"))
                    .contains("A view", "customers");
            if (backend == Backend.POSTGRESQL) {
                refused(session, "CREATE VIEW loose AS TABLE customers; DELETE FROM loose");
            } else {
                allowed(session, "UPDATE joined SET status = 'paid'");
            }
        }
        assertThat(db.execute("SELECT name, status, of_order FROM joined, audit_orders")
                        .strip())
                .isEqualTo("Ann|paid|1");
    }

    @Test
    void aForeignKeyIsFollowedIntoPartitions() {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute(
                "CREATE TABLE regions (id int PRIMARY KEY)",
                "CREATE TABLE customers (id int, region int) PARTITION BY LIST (id)",
                "CREATE TABLE first PARTITION OF customers FOR VALUES IN (1)",
                "ALTER TABLE first ADD FOREIGN KEY (region) REFERENCES regions ON DELETE CASCADE",
                "CREATE TABLE years (id int PRIMARY KEY)",
                "CREATE TABLE events (year int REFERENCES years ON DELETE CASCADE) PARTITION BY LIST (year)",
                "CREATE TABLE kept_events PARTITION OF events FOR VALUES IN (1)",
                "INSERT INTO regions VALUES (1)",
                "INSERT INTO years VALUES (1)",
                "INSERT INTO customers VALUES (1, 1)",
                "INSERT INTO events VALUES (1)");
        try (Session session = Sluice.with(db.config("db", "dev", ALL) + LIMITS).serve()) {
            refused(
                    session,
                    "DELETE FROM regions",
                    "DELETE FROM years",
                    "TRUNCATE regions CASCADE",
                    "DROP TABLE regions CASCADE");
        }
        assertThat(db.execute("SELECT * FROM customers, events").strip()).isEqualTo("1|1|1");
    }

    @Test
    void partitionsIndexesAndCasualtiesFollowTheirTables() {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute(
                "CREATE TYPE tier AS ENUM ('gold')",
                "CREATE TABLE regions (id int PRIMARY KEY)",
                "CREATE TABLE customers (id int, region int REFERENCES regions, tier tier) PARTITION BY LIST (id)",
                "CREATE TABLE first PARTITION OF customers FOR VALUES IN (1)",
                "CREATE INDEX by_region ON customers (region)",
                "CREATE SCHEMA sales",
                "CREATE TABLE sales.leads (id int)",
                "INSERT INTO regions VALUES (1)",
                "INSERT INTO customers VALUES (1, 1, 'gold')");
        String config =
                db.config("db", "dev", ALL) + "table_access = { customers = [\"read\"], \"sales.*\" = [\"read\"] }\n";
        try (Session session = Sluice.with(config).serve()) {
            refused(
                    session,
                    "DELETE FROM first",
                    "DELETE FROM public.CUSTOMERS",
                    "WITH gone AS (DELETE FROM customers RETURNING id) SELECT * FROM gone",
                    "MERGE INTO customers c USING regions r ON r.id = c.region WHEN MATCHED THEN DELETE",
                    "DROP INDEX by_region",
                    "CREATE TABLE second PARTITION OF customers FOR VALUES IN (2)",
                    "TRUNCATE regions CASCADE",
                    "DROP TABLE regions CASCADE",
                    "DROP TYPE tier CASCADE");
            session.call("db_write", "schema", "sales", "query", "INSERT INTO leads VALUES (1)")
                    .refused("permission_denied");
            allowed(
                    session,
                    "MERGE INTO regions r USING customers c ON r.id = c.id + 1 WHEN NOT MATCHED THEN INSERT VALUES (2)");
        }
        assertThat(db.execute("SELECT * FROM customers").strip()).isEqualTo("1|1|gold");
    }

    @Test
    void redisKeysTakeOnlyTheirOwnChanges() {
        Database db = Backend.REDIS.newDatabase();
        db.execute("SET customer:1 Ann", "RPUSH queue:1 a b", "RPUSH cache:list a");
        String config = db.config("db", "dev", "read", "insert", "update", "delete") + """
                [connections.db.table_access]
                "*" = ["read"]
                "queue:*" = ["read", "delete"]
                "cache:*" = ["read", "insert", "update"]
                """;
        try (Session session = Sluice.with(config).serve()) {
            allowed(session, "SET cache:1 x", "COPY customer:1 cache:2", "LMOVE queue:1 cache:list LEFT RIGHT");
            refused(
                    session,
                    "SET customer:1 Bob",
                    "MSET cache:1 y customer:1 Bob",
                    "RENAME customer:1 cache:3",
                    "LMOVE cache:list queue:1 LEFT RIGHT",
                    "DEL cache:1",
                    // These delete, which only the data and the server's clock show.
                    "SET cache:list x",
                    "EXPIREAT cache:1 1000000000");
        }
        assertThat(Sluice.with(config).run("doctor").out()).contains(">CHANGE_ME %R~* ~queue:* ~cache:* +@read");
        assertThat(db.execute("MGET customer:1 cache:1 cache:2").lines()).containsExactly("Ann", "x", "Ann");
        assertThat(db.execute("LLEN cache:list").strip()).isEqualTo("2");
    }

    @Test
    void mongoCollectionsTakeOnlyTheirOwnChanges() {
        Database db = Backend.MONGODB.newDatabase();
        db.execute("{\"insert\":\"customers\",\"documents\":[{\"_id\":1,\"name\":\"Ann\"}]}");
        try (Session session = Sluice.with(db.config("db", "dev", ALL) + LIMITS).serve()) {
            BiFunction<String, String, String> code =
                    (target, query) -> session.call("db_write", "target", target, "query", query.replace('\'', '"'))
                            .code();
            assertThat(List.of(
                            code.apply("audit_log", "{'op':'insert','documents':[{'_id':2}]}"),
                            code.apply("customers", "{'op':'aggregate','pipeline':[{'$out':'copied'}]}"),
                            code.apply(
                                    "copied", "{'op':'update','filter':{'_id':1},'update':{'$set':{'name':'Bob'}}}")))
                    .containsOnly("ok");
            assertThat(List.of(
                            code.apply("customers", "{'op':'delete','filter':{'_id':1}}"),
                            code.apply("copied", "{'op':'aggregate','pipeline':[{'$merge':'customers'}]}"),
                            code.apply("copied", "{'op':'aggregate','pipeline':[{'$out':'audit_log'}]}"),
                            code.apply("kept", "{'op':'create_index','keys':{'at':1},'expireAfterSeconds':1}"),
                            code.apply("customers", "{'op':'drop_collection'}")))
                    .containsOnly("permission_denied");
            assertThat(session.call("db_query", "target", "customers").json("documents"))
                    .isEqualTo("[{\"_id\":1,\"name\":\"Ann\"}]");

            String reads = "'actions': ['find', 'listCollections', 'listIndexes', 'collStats'";
            assertThat(session.sluice().run("doctor").out().replace('"', '\''))
                    .contains(
                            "'collection': ''}, " + reads + "]",
                            "'collection': 'audit_log'}, " + reads + ", 'insert']",
                            "'collection': 'copied'}, " + reads + ", 'insert', 'update', 'remove', 'create")
                    .doesNotContain("'collection': 'customers'");
        }
    }

    private static void allowed(Session session, String... queries) {
        for (String query : queries) {
            Answer answer = write(session, query);
            assertThat(answer.code()).as("%s: %s", query, answer.text()).isEqualTo("ok");
        }
    }

    private static void refused(Session session, String... queries) {
        for (String query : queries) {
            assertThat(write(session, query).text())
                    .as(query)
                    .startsWith("permission_denied")
                    .contains("table_access");
        }
    }

    private static Answer write(Session session, String query) {
        return session.call("db_write", "query", query);
    }
}
