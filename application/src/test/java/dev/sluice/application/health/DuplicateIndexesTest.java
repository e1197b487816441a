package dev.sluice.application.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuplicateIndexesTest {
    /** An index is its key, a letter for each column, and then its duty. They are named 0, 1 and so on. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a NONE, ab NONE                | 0
            b NONE, ab NONE                | ''
            ab NONE, ba NONE               | ''
            a NONE, a NONE, a NONE         | 1 2
            a NONE, a UNIQUE               | 0
            a UNIQUE, a CONSTRAINT         | 0
            a UNIQUE, ab CONSTRAINT        | ''
            a CONSTRAINT, a CONSTRAINT     | ''
            a NONE, ab NONE, abc UNIQUE    | 0 1
            """)
    void droppingAllThatIsNamedLosesNothing(String indexes, String redundant) {
        List<DuplicateIndexes.Shape> shapes = new ArrayList<>();
        for (String index : indexes.split(", ", -1)) {
            String[] parts = index.split(" ", -1);
            List<String> key = parts[0].chars().mapToObj(Character::toString).toList();
            shapes.add(new DuplicateIndexes.Shape(
                    TableName.of("t"),
                    String.valueOf(shapes.size()),
                    key,
                    "",
                    true,
                    DuplicateIndexes.Duty.valueOf(parts[1]),
                    ""));
        }
        assertThat(DuplicateIndexes.among(shapes).stream()
                        .map(row -> Trees.text(row, "index"))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(redundant);
    }
}
