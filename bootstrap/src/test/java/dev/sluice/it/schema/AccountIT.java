package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What doctor says of SQL accounts, and whether the grants that it prints really fit. */
@ParameterizedClass
@EnumSource(
        value = Backend.class,
        names = {"POSTGRESQL", "MYSQL", "MARIADB"})
class AccountIT {
    private static final String BEYOND = "can do more than access lists";
    private static final String LACKS = "was not seen to hold";

    @Parameter
    Backend backend;

    @Test
    void theDocumentedGrantOnPgProcIsEnough() throws IOException {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute("CREATE TABLE items AS SELECT 7 AS id", "REVOKE SELECT ON pg_proc FROM PUBLIC");
        String reader = Accounts.selectOnly(Backend.POSTGRESQL, db);
        String grant = Files.readAllLines(Path.of("../docs/sql.md")).stream()
                .filter(line -> line.startsWith("GRANT SELECT (proname"))
                .findFirst()
                .orElseThrow();
        try (Session session = Sluice.with(Accounts.as(reader, db.config("shop", "dev", "read")))
                .serve()) {
            Function<String, Answer> query = sql -> session.call("db_query", "query", sql);
            assertThat(query.apply("SELECT id FROM items ORDER BY id").json("rows"))
                    .isEqualTo("[[7]]");
            assertThat(query.apply("SELECT i.id FROM items i ORDER BY i.id").text())
                    .contains("permission denied", "pg_proc");

            db.execute(grant.replace("TO account", "TO " + reader));
            assertThat(query.apply("SELECT i.id FROM items i ORDER BY i.id").json("rows"))
                    .isEqualTo("[[7]]");
            assertThat(query.apply("SELECT concat(i.id) FROM items i").json("rows"))
                    .isEqualTo("[[\"7\"]]");
            assertThat(query.apply("SELECT gcd(id, 7) FROM items").json("rows")).isEqualTo("[[7]]");
            assertThat(query.apply("SELECT prosrc FROM pg_proc").text()).contains("permission denied");
        }
    }

    @Test
    void thePrintedGrantsMakeAnAccountWithNothingToSpare() {
        Database db = backend.newDatabase();
        String odd = backend == Backend.POSTGRESQL ? "\"it's \"\"odd\"\"; --\"" : "`it's ``odd``; --`";
        db.execute("CREATE TABLE " + odd + " (a int)", "CREATE TABLE payroll (a int)");
        String whole = db.config("whole_" + db.name(), "dev", "read", "insert", "ddl", "call", "maintain");
        String ruled = db.config("ruled_" + db.name(), "dev", "read") + "deny_tables = [\"payroll\"]\n";

        String asAdministrator = doctor(whole + ruled);
        assertThat(asAdministrator).contains(backend == Backend.POSTGRESQL ? "SUPERUSER" : "GRANT OPTION", BEYOND);
        db.execute(asAdministrator
                .lines()
                .map(String::strip)
                .filter(line -> line.matches("(CREATE|GRANT|ALTER) .*;"))
                .map(line -> line.replace("<password>", "'" + Server.PASSWORD + "'"))
                .toArray(String[]::new));

        String fitted =
                Accounts.as("sluice_whole_" + db.name(), whole) + Accounts.as("sluice_ruled_" + db.name(), ruled);
        assertThat(doctor(fitted)).doesNotContain(BEYOND, LACKS);
        assertThat(Sluice.with(fitted)
                        .run("call", "db_query", "connection=ruled_" + db.name(), "query=SELECT * FROM " + odd)
                        .status())
                .isZero();
    }

    @Test
    void theReportAndItsGrantsFollowTableAccess() {
        Database db = backend.newDatabase();
        db.execute("CREATE TABLE orders (a int)", "CREATE TABLE customers (a int)");
        String wide = db.config("narrow_" + db.name(), "dev", "read", "update");
        String narrow = wide + "table_access = { customers = [\"read\"], custmers = [\"read\"] }\n";

        String report = doctor(narrow);

        assertThat(report)
                .containsPattern("Only read on: \\S+customers\\n")
                .containsPattern("GRANT SELECT(, SHOW VIEW)? ON TABLE \\S+customers")
                .contains("table_access has \"custmers\", which matches no listed table");
        db.execute(report.lines()
                .map(String::strip)
                .filter(line -> line.matches("(CREATE|GRANT|ALTER) .*;"))
                .map(line -> line.replace("<password>", "'" + Server.PASSWORD + "'"))
                .toArray(String[]::new));
        String account = "sluice_narrow_" + db.name();
        assertThat(doctor(Accounts.as(account, narrow))).doesNotContain(BEYOND, LACKS);
        db.execute("GRANT UPDATE ON customers TO " + account);
        assertThat(doctor(Accounts.as(account, narrow))).contains(BEYOND).containsPattern("UPDATE on \\S+customers");
    }

    @Test
    void privilegesHeldThroughARoleAndOnDeniedTablesAreExcess() {
        Database db = backend.newDatabase();
        db.execute("CREATE TABLE orders (a int)", "CREATE TABLE payroll (a int)");
        String reader = Accounts.selectOnly(backend, db);
        String role = "editor_" + db.name();
        db.execute("CREATE ROLE " + role, "GRANT UPDATE (a) ON orders TO " + role, "GRANT " + role + " TO " + reader);
        switch (backend) {
            case POSTGRESQL -> db.execute("GRANT pg_read_server_files TO " + role);
            case MYSQL -> db.execute("GRANT FILE ON *.* TO " + role, "SET DEFAULT ROLE " + role + " TO " + reader);
            default -> db.execute("GRANT FILE ON *.* TO " + role, "SET DEFAULT ROLE " + role + " FOR " + reader);
        }

        String report = doctor(
                Accounts.as(reader, db.config("shop", "dev", "read", "delete")) + "deny_tables = [\"payroll\"]\n");

        assertThat(report)
                .containsPattern("UPDATE on \\S+orders")
                .containsPattern("pg_read_server_files|FILE on")
                .containsPattern("SELECT on \\S+(payroll|\\*)")
                .contains(LACKS);
    }

    private static String doctor(String config) {
        var result = Sluice.with(config).run("doctor");
        assertThat(result.out() + result.err())
                .doesNotContain(Server.PASSWORD)
                .containsPattern("(PostgreSQL|MySQL|MariaDB) \\d");
        return result.out();
    }
}
