package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutineBodyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            DELETE FROM a WHERE id = OLD.id                                                      | DELETE a
            BEGIN IF NEW.x > 0 THEN UPDATE a SET n = n + 1; ELSE DELETE FROM b; END IF; END      | DELETE b, UPDATE a
            BEGIN SELECT n INTO @n FROM a FOR UPDATE; SET NEW.s = REPLACE(NEW.s, 'DELETE', ''); END | ~~
            BEGIN l: LOOP REPLACE INTO a VALUES (@n, local); LEAVE l; END LOOP; END              | DELETE a, INSERT a
            INSERT INTO a (id) VALUES (NEW.id) ON DUPLICATE KEY UPDATE n = n + 1                 | INSERT a, UPDATE a
            """)
    void findsEachChangeInAnyBranch(String body, String writes) {
        assertThat(read(body).writes().stream()
                        .map(write -> write.permission() + " " + write.table().name())
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining(", ")))
                .isEqualTo(writes);
    }

    @Test
    void findsRoutinesWithAndWithoutParentheses() {
        assertThat(read("BEGIN CALL tidy; CALL other.sweep(1); SET @n = total(2); END")
                        .calls())
                .contains("tidy", "sweep", "total");
    }

    @Test
    void tellsSchemasFromAliasesAndAssignmentsFromComparisons() {
        RoutineBody body = read("IF NEW.id = 1 THEN SET NEW.a = (SELECT v.n FROM other.numbers v), new.b := 2; END IF");
        assertThat(body.names()).contains("numbers");
        assertThat(body.schemas()).containsExactly("other");
        assertThat(body.assigned()).containsExactlyInAnyOrder("a", "b");
    }

    private static RoutineBody read(String body) {
        return RoutineBody.read(body, MySqlDialect.MYSQL).orElseThrow();
    }
}
