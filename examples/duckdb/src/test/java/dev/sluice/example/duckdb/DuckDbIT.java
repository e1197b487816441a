package dev.sluice.example.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.it.contract.Language;
import dev.sluice.it.contract.ReadContract;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** The packaged jar, listed in a config of the built command. */
class DuckDbIT extends ReadContract {
    @TempDir
    static Path folder;

    @BeforeAll
    static void serve() throws IOException {
        for (String jar : List.of("sluice-duckdb.jar", "duckdb_jdbc.jar")) {
            Path copy = Files.copy(Path.of("target", jar), folder.resolve(jar));
            Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
        }
        plant(Language.SQL, "", commands -> execute("shop", commands));
        execute(
                "shop",
                List.of(
                        "CREATE TABLE staff (id int PRIMARY KEY, name text, salary text, pay decimal(8, 2), active boolean)",
                        "INSERT INTO staff VALUES (1, 'Ann', '" + MASKED + "', 10.5, true)",
                        "CREATE SCHEMA sales",
                        "CREATE TABLE sales.orders (id int PRIMARY KEY, parent int REFERENCES sales.orders (id))"));
        session = sluice(connection("main", "shop", "dev", "read") + MAIN_RULES + "mask = [\"salary\"]\n"
                        + connection("live", "shop", "prod", "read")
                        + connection("brief", "shop", "dev", "read") + "limits = { timeout_ms = 3000 }\n")
                .serve();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void ordinaryQueriesGiveTypedValues() {
        assertThat(call("db_query", "main", Map.of("query", """
                        WITH s AS (SELECT * FROM staff) SELECT s.id, upper(name), salary, pay, active, count(*) OVER ()
                        FROM s LEFT JOIN at_cap c ON c.label = s.name WHERE s.id = ?""", "params", List.of("1")))
                        .json("rows"))
                .isEqualTo("[[1,\"ANN\",\"***\",\"10.50\",true,1]]");
        assertThat(call("db_query", "main", Map.of("target", "staff", "explain", true))
                        .text())
                .contains("staff");
        assertThat(query("SELECT to_json(S) FROM staff s").json("rows"))
                .contains("Ann", "***")
                .doesNotContain(MASKED);
        assertThat(query("SELECT nmae FROM staff").refused("database_error")).contains("nmae", "name");
    }

    @Test
    void theSchemaToolListsSearchesAndDescribes() {
        assertThat(call("db_schema", "main", Map.of()).json().toString()).contains("DuckDB v", "staff", "orders");
        assertThat(call("db_schema", "main", Map.of("search", "pare")).json().toString())
                .contains("orders", "parent");
        assertThat(call("db_schema", "main", Map.of("target", "ORDERS", "schema", "sales"))
                        .json()
                        .toString())
                .contains("parent", "INTEGER");
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/refused.txt", delimiterString = " => ", quoteCharacter = '`')
    void noOtherSpellingGetsPastTheRules(String sql, String code) {
        assertThat(query(sql).refused(code)).doesNotContain(MASKED, DENIED);
    }

    @Test
    void everyTableFunctionThatCouldReadDataIsRefused() throws SQLException {
        List<String> allowed = new ArrayList<>();
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement();
                ResultSet names = statement.executeQuery(
                        "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type LIKE 'table%'")) {
            while (names.next()) {
                if (!query("SELECT 1 FROM " + names.getString(1) + "()").code().equals("statement_refused")) {
                    allowed.add(names.getString(1));
                }
            }
        }
        assertThat(allowed)
                .containsExactlyInAnyOrder(
                        "range",
                        "generate_series",
                        "unnest",
                        "repeat",
                        "repeat_row",
                        "json_each",
                        "json_tree",
                        "icu_calendar_names",
                        "pg_timezone_names");
    }

    @Test
    void aLongReadIsStoppedAndTheNextOneWorks() {
        read("main", "at_cap", CAP).json();
        call("db_query", "brief", Map.of("query", "SELECT sum(hash(i)) FROM range(1000000000000) t(i)"))
                .refused("timeout");
        assertThat(itemsIn(read("brief", "at_cap", CAP))).hasSize(CAP);
    }

    @Test
    void doctorAndVerifyWorkAsForAnyEngine() {
        assertThat(session.sluice().run("doctor", "main").out())
                .contains("Connected: DuckDB v", "DuckDB has no accounts", "main.staff: salary");
        assertThat(session.sluice().run("verify", "main").out()).contains("Refused by the engine: CREATE TABLE");
    }

    @Test
    void aConfigThatGrantsAWriteIsAMistake() {
        assertThat(sluice(connection("main", "shop", "dev", "read\", \"insert"))
                        .run("doctor")
                        .err())
                .contains("DuckDB connections are read-only");
    }

    @Test
    void aFileWithNestedColumnsIsNotServed() {
        execute("nested", List.of("CREATE TABLE t AS SELECT {value: '" + MASKED + "'} AS password"));
        try (Session nested =
                sluice(connection("main", "nested", "dev", "read")).serve()) {
            assertThat(nested.call("db_query", "query", "SELECT password.value FROM t")
                            .refused("unavailable"))
                    .contains("fields inside");
        }
    }

    private static Answer query(String sql) {
        return call("db_query", "main", Map.of("query", sql));
    }

    private static Sluice sluice(String connections) {
        return Sluice.with(
                "plugins = ['%1$s/sluice-duckdb.jar', '%1$s/duckdb_jdbc.jar']\n".formatted(folder) + connections);
    }

    private static String connection(String name, String file, String env, String access) {
        return """
                [connections.%s]
                url = "duckdb:%s/%s.duckdb"
                env = "%s"
                access = ["%s"]
                """.formatted(name, folder, file, env, access);
    }

    private static void execute(String file, List<String> commands) {
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve(file + ".duckdb"));
                Statement statement = duckdb.createStatement()) {
            for (String command : commands) {
                statement.execute(command);
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
