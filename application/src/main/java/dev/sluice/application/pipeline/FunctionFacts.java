package dev.sluice.application.pipeline;

import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.FunctionHazard;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Asks the catalog about the functions of users and extensions that a call could mean. */
final class FunctionFacts {
    private FunctionFacts() {}

    /** By name, in lower case. */
    static Map<String, FunctionHazard> of(Stage.Judged call, CatalogFacts known) {
        // A query tool's plan of a write needs all that the write would.
        boolean mayWrite =
                call.request().tool().writes() || call.operation().needs().writes();
        Set<CalledFunction> called = call.operation().calledFunctions(mayWrite).stream()
                .filter(function -> !known.rulesOut(function))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (called.isEmpty()) {
            return Map.of();
        }
        Map<String, FunctionHazard> byName = new TreeMap<>();
        KeptFacts.hazards(call, called).forEach((function, hazard) -> {
            if (mayWrite || hazard != FunctionHazard.CHANGES_DATA) {
                byName.merge(function.lowerCaseName(), hazard, FunctionHazard::orWorse);
            }
        });
        return byName;
    }
}
