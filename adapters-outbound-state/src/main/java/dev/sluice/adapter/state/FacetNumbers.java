package dev.sluice.adapter.state;

import dev.sluice.application.port.out.AuditSearch.Facets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Numbers the different facets that lines have. They are few, so a search judges each once and not for every line. */
final class FacetNumbers {
    private final List<Facets> numbered = new ArrayList<>();
    private final Map<Facets, Integer> numbers = new HashMap<>();

    int numberOf(Facets facets) {
        return numbers.computeIfAbsent(facets, _ -> {
            numbered.add(facets);
            return numbered.size() - 1;
        });
    }

    Facets get(int number) {
        return numbered.get(number);
    }

    /** The numbers that pass a test. One that is given out later is tested when it is first asked for. */
    IntPredicate where(Predicate<Facets> wanted) {
        BitSet tested = new BitSet();
        BitSet passed = new BitSet();
        return number -> {
            if (!tested.get(number)) {
                tested.set(number);
                passed.set(number, wanted.test(numbered.get(number)));
            }
            return passed.get(number);
        };
    }
}
