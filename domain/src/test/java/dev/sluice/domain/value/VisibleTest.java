package dev.sluice.domain.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VisibleTest {
    @Test
    void spellsOutWhatWouldMoveTheCursorOrReorderText() {
        String text = "a\033[2K\rb" + Character.toString(0x202E) + "c" + Character.toString(0x3164) + "é😀";
        assertThat(Visible.line(text)).isEqualTo("a<U+001B>[2K<U+000D>b<U+202E>c<U+3164>é😀");
    }

    @Test
    void namesTheGapsThatWouldPushTextOutOfSight() {
        assertThat(Visible.lines("a" + "\n".repeat(500) + "b" + " ".repeat(300) + "c"))
                .containsExactly("a", "", "b <300 spaces> c");
    }
}
