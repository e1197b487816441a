package dev.sluice.application.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.catalog.Differences.Difference;
import dev.sluice.application.catalog.Differences.Part;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DifferencesTest {
    private final Differences differences = new Differences(Set.of("dev", "shop"), Set.of());

    @Test
    void layoutAndTheDefaultSchemaDoNotCount() {
        assertThat(differences.between(checks("SELECT a\n  FROM `dev`.t"), checks("SELECT a FROM shop.t")))
                .isEmpty();
        assertThat(differences.between(checks("SELECT a FROM webshop.t"), checks("SELECT a FROM webt")))
                .hasSize(1);
        assertThat(differences.between(checks("a = 'x  y'"), checks("a = 'x y'")))
                .hasSize(1);
    }

    @Test
    void partsOfOneNameAreMatchedByWhatTheySay() {
        assertThat(differences.between(checks("a > 0", "b > 0", "b > 0"), checks("b > 0", "a > 0")))
                .containsExactly(new Difference("check", Value.of("b > 0"), Value.NULL));
    }

    @Test
    void theOrderOfADocumentsKeysDoesNotCount() {
        Value one = new Fields().put("minimum", 1).put("maximum", 2).build();
        Value other = new Fields().put("maximum", 2).put("minimum", 1).build();
        assertThat(differences.between(List.of(new Part("check", one)), List.of(new Part("check", other))))
                .isEmpty();
    }

    @Test
    void aWithheldPartIsNoDifference() {
        assertThat(differences.between(checks("a > 0"), List.of(new Part("check", null))))
                .isEmpty();
    }

    @Test
    void longTextsAreShownWhereTheyPart() {
        String same = "some words ".repeat(500);
        Difference found = differences
                .between(checks(same + "left " + same), checks(same + "right " + same))
                .getFirst();
        assertThat(found.first().toString()).contains("…", "words left some").hasSizeLessThan(300);
        assertThat(found.second().toString()).contains("words right some").hasSizeLessThan(300);
    }

    private static List<Part> checks(String... conditions) {
        return Stream.of(conditions)
                .map(condition -> new Part("check", Value.of(condition)))
                .toList();
    }
}
