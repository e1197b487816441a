package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.advice.ExistingIndexes;
import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs advice.txt, whose head explains its format. */
class TableSearchesTest {
    private static final Map<String, List<String>> COLUMNS = Map.of(
            "orders", List.of("id", "customer_id", "status", "placed", "total", "code"),
            "customers", List.of("id", "name", "city"));
    private static final ExistingIndexes KEY = new ExistingIndexes(List.of(List.of("id")), List.of(List.of("id")));

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/sql/advice.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" =>", -1))
                .map(parts -> DynamicTest.dynamicTest(
                        parts[0],
                        () -> assertThat(advice(PostgresDialect.POSTGRESQL, parts[0]))
                                .as(parts[0])
                                .isEqualTo(parts[1].strip())))
                .toList();
    }

    @Test
    void readsStatementsAsTheServersStatisticsKeepThem() {
        assertThat(advice(
                        PostgresDialect.POSTGRESQL,
                        "SELECT * FROM orders WHERE status = $1 AND placed > now() - interval $2 AND code <> $1"))
                .isEqualTo("orders(status, placed)");
        assertThat(advice(
                        MySqlDialect.MYSQL, "SELECT * FROM `orders` `o` WHERE `o` . `STATUS` IN (...) AND `code` = ?"))
                .isEqualTo("orders(code, status)");
    }

    private static String advice(Dialect dialect, String sql) {
        List<TableSearch> searches =
                new StoredSql(dialect, sql).withoutValues().orElseThrow().searches(table -> COLUMNS.get(table.name()));
        return searches.stream()
                .flatMap(search -> search.bestGuess(search.isDrivenIn(searches), KEY).stream()
                        .map(keys -> keys.stream()
                                .map(key -> key.column() + (key.form() == IndexKey.Form.PLAIN ? "" : " " + key.form()))
                                .collect(Collectors.joining(", ", search.table() + "(", ")"))))
                .collect(Collectors.joining(" "));
    }
}
