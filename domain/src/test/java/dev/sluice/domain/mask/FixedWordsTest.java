package dev.sluice.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixedWordsTest {
    private static final String CODE = """
            -- Don't ship twice.
            RAISE 'order % isn''t open'; RAISE 'frozen'; RAISE 'bad key: ' || key; RAISE '% is taken'; RAISE '%', key;
            IF role = 'admin' THEN""";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            order 7 isn't open | order *** isn't open
            frozen             | frozen
            bad key: hunter2   | bad key: ***
            hunter2 is taken   | *** is taken
            hunter2            |
            admin123           |
            """)
    void onlyTheRoutinesOwnWordsShow(String message, String shown) {
        assertThat(FixedWords.of(message, List.of(CODE)).orElse(null)).isEqualTo(shown);
    }
}
