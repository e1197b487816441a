package dev.sluice.it.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every type's value, through a Sluice whose zone is far from the server's. */
class SqlValuesIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE", "DB2"})
    void valuesAreExact(Backend backend) throws IOException {
        Database db = backend.newDatabase();
        List<String[]> cases = cases(backend);
        List<String> statements = new ArrayList<>(setUp(backend, db));
        statements.add(IntStream.range(0, cases.size())
                .mapToObj(i -> "c" + i + " " + cases.get(i)[0])
                .collect(Collectors.joining(", ", "CREATE TABLE samples (id INTEGER, ", ")")));
        statements.add(cases.stream()
                .map(row -> row[1])
                .collect(Collectors.joining(", ", "INSERT INTO samples VALUES (1, ", ")")));
        db.execute(statements.toArray(String[]::new));
        SoftAssertions softly = new SoftAssertions();
        try (Session session = Sluice.with(db.config("db", "dev", "read")).serve()) {
            for (int i = 0; i < cases.size(); i++) {
                String select = "SELECT c" + i + " FROM samples WHERE id = ";
                String expected = "\"rows\":[[" + cases.get(i)[2] + "]]";
                softly.assertThat(
                                session.call("db_query", "query", select + "1").text())
                        .as(cases.get(i)[0])
                        .contains(expected);
                // With a parameter, MySQL and MariaDB answer in their binary protocol.
                softly.assertThat(session.call("db_query", "query", select + "?", "params", List.of("1"))
                                .text())
                        .as("prepared " + cases.get(i)[0])
                        .contains(expected);
            }
        }
        softly.assertAll();
    }

    private static List<String> setUp(Backend backend, Database db) {
        return switch (backend) {
            case POSTGRESQL ->
                List.of(
                        "ALTER DATABASE " + db.name() + " SET timezone = 'Asia/Kolkata'",
                        "ALTER DATABASE " + db.name() + " SET extra_float_digits = 0",
                        "ALTER DATABASE " + db.name() + " SET bytea_output = escape",
                        "CREATE TYPE mood AS ENUM ('calm')",
                        "CREATE TYPE pair AS (a int, b text)",
                        "CREATE DOMAIN amount AS int");
            case MYSQL, MARIADB -> List.of("SET sql_mode = ''");
            default -> List.of();
        };
    }

    private static List<String[]> cases(Backend backend) throws IOException {
        List<String[]> cases = new ArrayList<>();
        boolean applies = false;
        try (InputStream fixture = SqlValuesIT.class.getResourceAsStream("values.txt")) {
            for (String line : new String(fixture.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith("[")) {
                    applies = line.contains(backend.name());
                } else if (applies && !line.isEmpty()) {
                    cases.add(line.split(" ;; "));
                }
            }
        }
        return cases;
    }
}
