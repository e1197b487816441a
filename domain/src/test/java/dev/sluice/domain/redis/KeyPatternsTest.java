package dev.sluice.domain.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.sluice.domain.mask.Masking;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPatternsTest {
    private final KeyPatterns patterns = new KeyPatterns(Masking.BUILT_IN);

    @ParameterizedTest
    @CsvSource(textBlock = """
            user:%d:cart,               user:*:cart
            cache/v2/page/%d,           cache/v2/page/*
            mail:u%d@example.com,       mail:*
            %d,                         *
            a:b:c:d:e:f:%d,             a:b:c:d:*
            session:%d,                 *session*
            order::%d:,                 order::*:
            """)
    void whatDiffersBetweenKeysIsFolded(String form, String pattern) {
        List<String> keys = IntStream.range(0, 20).mapToObj(form::formatted).toList();
        assertThat(patterns.fold(keys).values()).hasSize(20).containsOnly(pattern);
    }

    @Test
    void aWordThatFewKeysShareIsAValue() {
        assertThat(patterns.fold(List.of("user:alice:cart", "user:alice:name", "hunter", "")))
                .containsOnly(
                        entry("user:alice:cart", "user:*:*"),
                        entry("user:alice:name", "user:*:*"),
                        entry("hunter", "*"),
                        entry("", ""));
    }

    @Test
    void soIsOneOfManyWordsInItsPlace() {
        List<String> keys = IntStream.range(0, 400)
                .mapToObj(i -> "tenant:" + (char) ('a' + i % 20) + ":" + i)
                .toList();
        assertThat(patterns.fold(keys).values()).containsOnly("tenant:*:*");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            set user:7 hunter,      SET user:*
            get closed:7,           GET ?
            auth hunter,            AUTH
            keys hunter*,           KEYS
            """)
    void aCommandKeepsNoArgument(String line, String outline) {
        List<Bytes> words = Stream.of(line.split(" ", -1)).map(Bytes::of).toList();
        assertThat(patterns.outline(words, key -> !key.startsWith("closed"))).isEqualTo(outline);
    }
}
