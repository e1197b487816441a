package dev.sluice.adapter.web.page;

import dev.sluice.domain.value.Visible;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a list of names and values. */
record Fact(String name, String value) {
    static Fact of(String name, @Nullable String value) {
        return new Fact(Visible.line(name), Phrases.shown(value));
    }

    /** Those that have a value. */
    static List<Fact> known(Fact... facts) {
        return Stream.of(facts).filter(fact -> !fact.value.isEmpty()).toList();
    }
}
