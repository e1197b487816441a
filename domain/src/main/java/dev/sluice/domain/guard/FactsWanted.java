package dev.sluice.domain.guard;

import dev.sluice.domain.name.TableName;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The names to ask the catalog about.
 *
 * @param onlyIfNested whether their {@link Facts} matter only if one has a column with fields inside, which few do
 */
public record FactsWanted(Set<TableName> names, boolean onlyIfNested) {
    public static final FactsWanted NONE = of(Set.of());

    public static FactsWanted of(Set<TableName> names) {
        return new FactsWanted(names, false);
    }

    /** These and more, all of them wanted whatever they hold. */
    public FactsWanted and(Set<TableName> more) {
        Set<TableName> all = new LinkedHashSet<>(names);
        all.addAll(more);
        return of(all);
    }
}
