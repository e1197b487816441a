package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.db2.Db2Dialect;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.sql.dialect.sqlite.SqliteDialect;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs statements.txt, whose head explains its format. */
class SqlFixturesTest {
    private static final Map<Character, Dialect> DIALECTS = Map.of(
            'p',
            PostgresDialect.POSTGRESQL,
            'm',
            MySqlDialect.MYSQL,
            'a',
            MySqlDialect.MARIADB,
            's',
            SqliteDialect.SQLITE,
            'd',
            Db2Dialect.DB2);
    private static final Map<String, List<String>> TABLES =
            Map.of("c", List.of("id", "name", "password", "phone"), "o", List.of("id", "prompt_tokens", "userSsn"));
    private static final Masking MASKING = new Masking(Glob.all(List.of("c.phone")), List.of());

    @TestFactory
    List<DynamicTest> statements() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        String expected = "";
        for (String line : Files.readAllLines(Path.of("src/test/resources/sql/statements.txt"))) {
            if (line.startsWith("== ")) {
                expected = line.substring(3);
            } else if (!line.isBlank() && !line.startsWith("#")) {
                String wanted = expected;
                String[] parts = line.split(" ", 2);
                for (char letter : parts[0].replace("*", "pmasd").toCharArray()) {
                    Dialect dialect = DIALECTS.get(letter);
                    tests.add(DynamicTest.dynamicTest(
                            line,
                            () -> assertThat(outcome(dialect, parts[1], wanted))
                                    .as("%s: %s", dialect, parts[1])
                                    .startsWith(wanted + ";")));
                }
            }
        }
        return tests;
    }

    @Test
    void longAndDeepStatementsEnd() {
        for (String piece : List.of(" UNION ALL SELECT 1", " + a", ", a")) {
            assertThat(outcome(
                            PostgresDialect.POSTGRESQL, "SELECT 1" + piece.repeat(1_000_000 / piece.length()), "read"))
                    .startsWith("read;");
        }
        assertThat(outcome(PostgresDialect.POSTGRESQL, "(SELECT ".repeat(200) + "1" + ")".repeat(200), "read"))
                .startsWith("read;");
        assertThat(outcome(PostgresDialect.POSTGRESQL, "(SELECT ".repeat(201) + "1" + ")".repeat(201), "read"))
                .startsWith("too_large;");
        String manyNamesInManyTables = "SELECT é" + ", é".repeat(5_000) + " FROM c" + ", c".repeat(5_000);
        assertThat(outcome(Db2Dialect.DB2, manyNamesInManyTables, "read")).startsWith("too_large;");
        String manyMoves = IntStream.range(0, 12_000)
                .mapToObj(n -> " TABLE x" + n)
                .collect(Collectors.joining("", "ALTER TABLE x", ""));
        assertThat(outcome(MySqlDialect.MYSQL, manyMoves, "write")).startsWith("too_large;");
    }

    @Test
    void mergingRowsCountsAsWork() {
        TableName table = TableName.of("nested");
        Value fields =
                new Fields().put("one.who", "TEXT").put("one.password", "TEXT").build();
        CatalogFacts facts = new CatalogFacts(
                "public",
                Map.of(
                        table,
                        List.of(new CatalogFacts.Table(
                                table, false, List.of(new Column("one", Column.Kind.COMPOSITE)), List.of(), fields))));
        IntFunction<MaskPlan> repeated = times -> new SqlGuard(PostgresDialect.POSTGRESQL)
                .judge(Request.of(Tool.DB_QUERY, null, "SELECT one" + ", one".repeat(times) + " FROM nested"))
                .maskPlan(Masking.BUILT_IN, facts);

        assertThatNoException().isThrownBy(() -> repeated.apply(100));
        assertThatThrownBy(() -> repeated.apply(5_000)).hasMessageContaining("too intricate");
    }

    private static String outcome(Dialect dialect, String sql, String wanted) {
        try {
            Operation operation = new SqlGuard(dialect).judge(Request.of(Tool.DB_WRITE, null, sql));
            Map<TableName, List<CatalogFacts.Table>> facts = new HashMap<>();
            for (TableName table : operation.factsWanted(MASKING)) {
                List<String> names = TABLES.get(table.name().toLowerCase(Locale.ROOT));
                if (names != null) {
                    facts.put(
                            table,
                            List.of(new CatalogFacts.Table(
                                    table,
                                    false,
                                    names.stream()
                                            .map(name -> new Column(
                                                    name,
                                                    name.endsWith("tokens") ? Column.Kind.NUMBER : Column.Kind.TEXT))
                                            .toList(),
                                    List.of())));
                }
            }
            operation.maskPlan(MASKING, new CatalogFacts("public", facts));
            if (wanted.startsWith("tables")) {
                return operation.needs().tables().stream()
                        .map(table -> table.toString().toLowerCase(Locale.ROOT))
                        .sorted()
                        .collect(Collectors.joining(" ", "tables ", ";"));
            }
            return String.join(" ", Permission.labels(operation.needs().permissions())) + ";";
        } catch (Refusal refusal) {
            return refusal.code().label() + "; " + refusal.getMessage();
        }
    }
}
