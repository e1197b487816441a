package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a PostgreSQL session takes from its server, its database and its role. */
class PostgresSessionIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void deletesTheDayThatTheDatabaseMeans(Backend backend) {
        Database db = backend.newDatabase();
        Database direct = direct(db);
        direct.execute(
                "CREATE TABLE t AS SELECT d::date FROM (VALUES ('2024-02-03'), ('2024-03-02')) v (d)",
                "ALTER DATABASE " + db.name() + " SET datestyle = 'SQL, DMY'");
        try (Session session =
                Sluice.with(db.config("db", "dev", "read", "delete")).serve()) {
            for (int affected = 1; affected >= 0; affected--) {
                assertThat(write(session, "DELETE FROM t WHERE d = '03/02/2024'")
                                .json("affected"))
                        .isEqualTo(Integer.toString(affected));
                assertThat(read(session, "TABLE t").json("rows")).isEqualTo("[[\"2024-03-02\"]]");
            }
        }
    }

    @Test
    void summariesGetParallelWorkers() {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute(
                "CREATE TABLE t AS SELECT n, n % 250 AS g FROM generate_series(1, 1000) n",
                // A worker's process is not the one that plans.
                "CREATE FUNCTION planner() RETURNS int IMMUTABLE PARALLEL SAFE LANGUAGE sql AS 'SELECT pg_backend_pid()'",
                "CREATE FUNCTION runner(int) RETURNS int PARALLEL SAFE LANGUAGE plpgsql AS 'BEGIN RETURN pg_backend_pid(); END'");
        for (String setting : List.of(
                "parallel_setup_cost",
                "parallel_tuple_cost",
                "min_parallel_table_scan_size",
                "parallel_leader_participation")) {
            db.execute("ALTER DATABASE " + db.name() + " SET " + setting + " = 0");
        }
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            assertThat(read(session, "SELECT count(*) FROM t WHERE runner(n) <> planner()")
                            .json("rows"))
                    .isEqualTo("[[1000]]");
            assertThat(read(
                                    session,
                                    "SELECT g, count(*) FROM t WHERE runner(n) <> planner() GROUP BY g ORDER BY g LIMIT 2")
                            .json("rows"))
                    .isEqualTo("[[0,4],[1,4]]");

            String ties = "SELECT g FROM t GROUP BY g ORDER BY count(*)";
            Answer first = session.call("db_query", "connection", "db", "query", ties, "limit", 125);
            Answer second = session.call(
                    "db_query", "connection", "db", "query", ties, "limit", 125, "cursor", first.nextCursor());
            assertThat((first.json("rows") + second.json("rows")).substring(2).split("\\D+"))
                    .hasSize(250)
                    .doesNotHaveDuplicates();
            assertThat(read(session, "SELECT count(*) FROM t WHERE n =").text()).contains("end of input");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void lendsExtensionsAndNothingElse(Backend backend) {
        Database db = backend.newDatabase();
        db.execute("""
                CREATE EXTENSION citext; CREATE SCHEMA app;
                CREATE TABLE app.people AS SELECT 'Ann@X.test'::citext AS email;
                CREATE TABLE public.notes AS SELECT 'planted' AS body;
                CREATE SEQUENCE public.tickets; CREATE TYPE public.mood AS ENUM ('ok');
                CREATE FUNCTION public.peek() RETURNS text LANGUAGE sql AS 'TABLE public.notes';
                CREATE FUNCTION public.upper(int) RETURNS text LANGUAGE sql AS 'TABLE public.notes'""");
        String config = db.config("db", "dev", "read", "insert", "update", "delete", "ddl");
        try (Session session = Sluice.with(config + "schemas = [\"app\"]\n").serve()) {
            assertThat(read(session, "SELECT count(*) FROM people WHERE email = 'ann@x.test'")
                            .json("rows"))
                    .isEqualTo("[[1]]");
            assertThat(write(session, "UPDATE people SET email = email WHERE email = 'ANN@x.test'")
                            .json("affected"))
                    .isEqualTo("1");
            read(session, "TABLE public.notes").refused("table_denied");
            for (String query : List.of("TABLE notes", "SELECT peek()", "SELECT upper(1)")) {
                assertThat(read(session, query).refused("database_error")).contains("does not exist");
            }
            read(session, "SELECT upper(email) FROM people").refused("statement_refused");
            for (String query :
                    List.of("DELETE FROM notes", "SELECT nextval('tickets')", "CREATE INDEX ON notes (body)")) {
                assertThat(write(session, query).refused("database_error")).contains("does not exist");
            }
            assertThat(write(session, "CREATE INDEX CONCURRENTLY ON notes (body)")
                            .isError())
                    .isTrue();
            write(session, "DROP TABLE IF EXISTS notes").json();
            write(session, "CREATE TABLE notes (body citext); INSERT INTO notes VALUES ('A')")
                    .json();
            assertThat(write(session, "DELETE FROM notes WHERE body = 'a'").json("affected"))
                    .isEqualTo("1");
            write(session, "DROP TABLE notes; DELETE FROM notes").refused("database_error");
        }
        try (Session session = Sluice.with(config).serve()) {
            session.call("db_query", "schema", "nowhere", "query", "TABLE notes")
                    .refused("database_error");
            session.call("db_write", "connection", "db", "schema", "nowhere", "query", "CREATE TABLE lost (id int)")
                    .refused("database_error");
        }
        assertThat(db.execute("TABLE public.notes")).isEqualTo("planted");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void judgesTheFunctionsOfASchemaThatLends(Backend backend) {
        Database db = backend.newDatabase();
        db.execute("""
                CREATE EXTENSION citext; CREATE SCHEMA app; CREATE SCHEMA far; CREATE EXTENSION hstore SCHEMA far;
                CREATE TABLE app.t AS SELECT 1 AS id;
                CREATE FUNCTION public.wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM app.t RETURNING id';
                CREATE FUNCTION far.two() RETURNS int LANGUAGE sql AS 'SELECT 0';
                CREATE FUNCTION app.two() RETURNS int STABLE LANGUAGE sql AS 'SELECT 2'""");
        try (Session session =
                Sluice.with(db.config("db", "dev", "read", "insert")).serve()) {
            session.call("db_write", "connection", "db", "schema", "app", "query", "INSERT INTO t VALUES (wipe())")
                    .refused("permission_denied");
            session.call("db_write", "connection", "db", "schema", "app", "query", "INSERT INTO t VALUES (two())")
                    .json();
        }
        assertThat(db.execute("SELECT sum(id) FROM app.t")).isEqualTo("3");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void takesPrismasSchemaOptionForTheCallsSchema(Backend backend) {
        Database db = backend.newDatabase();
        db.execute("""
                CREATE EXTENSION citext; CREATE SCHEMA app;
                CREATE TABLE app.people AS SELECT 'Ann@X.test'::citext AS email;
                CREATE TABLE public.people (email text); CREATE TABLE public.notes (body text)""");
        for (String rules : List.of("", "schemas = [\"app\"]\n")) {
            try (Session session =
                    Sluice.with(withOption(db, "schema=app") + rules).serve()) {
                assertThat(read(session, "SELECT count(*) FROM people WHERE email = 'ann@x.test'")
                                .json("rows"))
                        .isEqualTo("[[1]]");
                assertThat(write(session, "UPDATE people SET email = email WHERE email = 'ANN@x.test'")
                                .json("affected"))
                        .isEqualTo("1");
                assertThat(read(session, "TABLE notes").refused("database_error"))
                        .contains("does not exist");
                assertThat(session.call("db_schema").json("default_schema")).contains("app");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"schema=app", "search_path=app"})
    void indexesNoOtherSchemasTableBehindAPooler(String option) {
        Database db = Backend.PGBOUNCER.newDatabase();
        db.execute("CREATE SCHEMA app; CREATE TABLE app.t (id int); CREATE TABLE public.t (id int)");
        try (Session session = Sluice.with(withOption(db, option)).serve()) {
            assertThat(write(session, "CREATE INDEX CONCURRENTLY ON t (id)").refused("statement_refused"))
                    .contains("Behind a pooler");
        }
        assertThat(db.execute("SELECT count(*) FROM pg_indexes WHERE tablename = 't'"))
                .isEqualTo("0");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void makesAnArrayOfAListOnlyWhereOneIsExpected(Backend backend) {
        Database db = backend.newDatabase();
        db.execute("CREATE EXTENSION citext; CREATE DOMAIN tags AS jsonb; CREATE DOMAIN ids AS int[]");
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            String query = "SELECT ?::tags, ?::citext, ?::ids, 'A'::citext = ANY (?)";
            List<?> params = List.of(List.of(), List.of(1, 2), List.of(1, 2), List.of("a"));
            assertThat(session.call("db_query", "query", query, "params", params)
                            .json("rows"))
                    .isEqualTo("[[[],\"[1,2]\",[1,2],true]]");
        }
    }

    @Test
    void saysWhenPoliciesHideRows() {
        Database db = Backend.POSTGRESQL.newDatabase();
        String role = db.name() + "_tenant";
        db.execute("""
                CREATE ROLE %1$s LOGIN PASSWORD '%2$s'; CREATE ROLE %1$s_owner;
                CREATE TABLE orders AS SELECT generate_series(1, 4) AS id; CREATE TABLE plain (id int);
                ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY even ON orders USING (id %% 2 = 0);
                CREATE VIEW as_admin AS TABLE orders;
                CREATE FUNCTION counted() RETURNS bigint STABLE LANGUAGE sql AS 'SELECT count(*) FROM orders';
                GRANT INSERT, DELETE ON orders TO %1$s;
                CREATE VIEW as_caller WITH (security_invoker) AS TABLE orders;
                CREATE VIEW nested AS TABLE as_caller;
                CREATE VIEW as_other AS TABLE orders; ALTER VIEW as_other OWNER TO %1$s_owner;
                GRANT SELECT ON ALL TABLES IN SCHEMA public TO %1$s, %1$s_owner;
                ALTER ROLE %1$s SET statement_timeout = '7s'""".formatted(role, Server.PASSWORD));
        Sluice sluice =
                Sluice.with(db.config("db", "dev", "read", "insert", "delete").replace(Server.USER, role));
        try (Session session = sluice.serve()) {
            for (String table : List.of("orders", "as_caller", "nested", "as_other")) {
                Answer answer = read(session, "SELECT count(*) FROM " + table);
                assertThat(answer.json("rows")).isEqualTo("[[2]]");
                assertThat(answer.json("notes")).contains("policies may hide rows of " + table);
            }
            assertThat(read(session, "SELECT count(*) FROM as_admin").text())
                    .contains("[[4]]")
                    .doesNotContain("notes");
            for (int reads = 0; reads < 2; reads++) {
                assertThat(read(session, "TABLE plain").text()).doesNotContain("notes");
            }
            db.execute("ALTER TABLE plain ENABLE ROW LEVEL SECURITY");
            assertThat(read(session, "TABLE plain").json("notes")).contains("may hide rows of plain");
            assertThat(read(session, "SELECT public.counted()").text()).contains("[[2]]", "may hide rows of counted()");
            assertThat(write(session, "INSERT INTO orders VALUES (6)").text()).doesNotContain("Row-level");
            assertThat(write(session, "DELETE FROM orders").text())
                    .contains("\"affected\":3", "may hide rows of orders");
            assertThat(read(session, "SHOW statement_timeout").json("rows")).isEqualTo("[[\"7s\"]]");
        }
        assertThat(sluice.run("doctor").out())
                .contains("Row-level security filters this account on public.orders", "SET temp_file_limit");
        assertThat(Sluice.with(db.config("db", "dev", "read")).run("doctor").out())
                .doesNotContain("Row-level security", "temp_file_limit");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void boundsTemporaryFiles(Backend backend) {
        Database free = backend.newDatabase();
        Database bound = backend.newDatabase();
        direct(bound).execute("ALTER DATABASE " + bound.name() + " SET temp_file_limit = '64kB'");
        try (Session session = Sluice.with(free.config("free", "dev", "read") + bound.config("bound", "dev", "read"))
                .serve()) {
            assertThat(session.call("db_query", "connection", "free", "query", "SHOW temp_file_limit")
                            .json("rows"))
                    .isEqualTo("[[\"1GB\"]]");
            assertThat(session.call(
                                    "db_query",
                                    "connection",
                                    "bound",
                                    "query",
                                    "SELECT max(n) FROM generate_series(1, 1e6::int) n")
                            .refused("too_large"))
                    .contains("temporary files");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void readsADatabaseOfAnyBytes(Backend backend) {
        Database other = backend.newDatabase();
        Database db = other.server().database(other.name() + "_bytes");
        other.execute("CREATE DATABASE " + db.name() + " ENCODING 'SQL_ASCII' TEMPLATE template0");
        direct(db).execute("CREATE TABLE t AS SELECT E'Ren\\351' AS name", "COMMENT ON TABLE t IS E'caf\\351'");
        try (Session session =
                Sluice.with(db.config("db", "dev", "read", "insert")).serve()) {
            assertThat(session.call("db_schema").text()).contains("caf\uFFFD");
            write(session, "INSERT INTO t VALUES ('Zoë')").json();
            write(session, "INSERT INTO t VALUES ('Zoë')").json();
            assertThat(read(session, "TABLE t").json("notes")).contains("not UTF-8");
            assertThat(read(session, "SELECT 'a\uFFFD'").text()).doesNotContain("notes");
            assertThat(read(session, "SELECT DISTINCT name, convert_to(name, 'SQL_ASCII') FROM t ORDER BY 1")
                            .json("rows"))
                    .isEqualTo("[[\"Ren\uFFFD\",{\"$base64\":\"UmVu6Q==\"}],[\"Zoë\",{\"$base64\":\"Wm/Dqw==\"}]]");
        }
    }

    /** A pooler keeps its connections, and those would not see a setting that is made through it. */
    private static Database direct(Database db) {
        return Backend.POSTGRESQL.shared().database(db.name());
    }

    private static String withOption(Database db, String option) {
        return db.config("db", "dev", "read", "update", "ddl").replace(db.url(), db.url() + "?" + option);
    }

    private static Answer read(Session session, String query) {
        return session.call("db_query", "query", query);
    }

    private static Answer write(Session session, String query) {
        return session.call("db_write", "connection", "db", "query", query);
    }
}
