package dev.sluice.domain.document.search;

import dev.sluice.domain.name.Nearest;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * Says which fields of a search no index has. The server takes such a field for one without values, so the answer would
 * look like a true "none". It is no refusal, because a pattern's next index may have the field.
 */
final class Misspellings {
    private static final int MOST_TRIED = 20;
    private static final int MOST_NAMED = 3;

    private Misspellings() {}

    static List<String> notes(Collection<String> used, List<Mapping> mappings, Value.Obj body) {
        return used.stream()
                .filter(name -> !mappings.isEmpty() && !name.startsWith("_") && !name.contains("*"))
                .filter(name -> Trees.at(body, "runtime_mappings", name) == null)
                .filter(name -> mappings.stream().noneMatch(mapping -> knows(mapping, name)))
                .limit(MOST_TRIED)
                // An index's default fields are used too, and are not the caller's mistake.
                .filter(name -> Value.strings(body).anyMatch(text -> text.contains(name)))
                .limit(MOST_NAMED)
                .map(name -> note(name, mappings))
                .toList();
    }

    /** Some types have parts that the mapping does not list. A keyword's {@code .keyword} is the usual wrong guess. */
    private static boolean knows(Mapping mapping, String name) {
        Mapping.Field holder = mapping.holderOf(name);
        return holder != null
                && (holder.path().equals(name) || mapping.behind(holder).isFlattened() || !name.endsWith(".keyword"));
    }

    private static String note(String name, List<Mapping> mappings) {
        List<String> paths = mappings.stream()
                .flatMap(mapping -> mapping.fields().stream())
                .map(Mapping.Field::path)
                .distinct()
                .toList();
        String whole = name.replaceFirst("\\.keyword$", "");
        List<String> nearest = paths.contains(whole)
                ? List.of(whole)
                : Nearest.to(name, paths, Function.identity()).stream()
                        .limit(MOST_NAMED)
                        .toList();
        return "No index searched has the field " + name + ", so it counts as having no values. "
                + (nearest.isEmpty()
                        ? "db_schema lists the fields."
                        : "Did you mean " + String.join(" or ", nearest) + "?");
    }
}
