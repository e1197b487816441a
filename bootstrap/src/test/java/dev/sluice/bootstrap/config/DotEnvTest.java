package dev.sluice.bootstrap.config;

import static dev.sluice.bootstrap.config.Home.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DotEnvTest {
    private Home home;

    @BeforeEach
    void makeHome(@TempDir Path folder) {
        home = new Home(folder).config(SHOP + "description = \"${A}\"\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            A=plain => plain
            export A = two words # why => two words
            A=a#b=c$d${ => a#b=c$d${
            A=#hash => #hash
            A="a # b" # why => a # b
            A="say \\"x\\" \\\\ \\d" => say "x" \\ \\d
            A='${B} \\n' => ${B} \\n
            A="\\${B}" => ${B}
            A="${B}+${B}" => b+b
            A= # nothing => ``
            """)
    void readsValues(String line, String value) {
        assertThat(home.dotEnv("\uFEFF# note\r\nB=b\r\n\r\n" + line + "\r\n")
                        .spec()
                        .description())
                .isEqualTo(value);
    }

    @Test
    void whatInitWritesIsReadBack() {
        Random random = new Random(3);
        String alphabet = "a $${}\"'\\#=n\né";
        for (int i = 0; i < 300; i++) {
            String value = random.ints(8, 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(Collectors.joining());
            assertThat(home.dotEnv("A=" + Quote.forDotEnv(value) + "\n").spec().description())
                    .isEqualTo(value);
        }
    }

    @Test
    void aQuotedValueSpansLinesAndTheEnvironmentWins() {
        assertThat(home.dotEnv("A=\"one\ntwo\"\nUNUSED=${NOT_SET}\n").spec().description())
                .isEqualTo("one\ntwo");
        assertThat(home.env("A", "outer").spec().description()).isEqualTo("outer");
    }

    @Test
    void reportsLinesWithoutQuotingThem() {
        assertThat(home.dotEnv("A=${A}\ns3cret\nB='s3cret'x\nC=\"s3cret\n").mistakes())
                .zipSatisfy(
                        List.of(
                                ".env:1: the variable A",
                                ".env:2: this line is not",
                                ".env:3: text follows",
                                ".env:4: the quote"),
                        (mistake, start) ->
                                assertThat(mistake).startsWith(start).doesNotContain("s3cret"));
    }
}
