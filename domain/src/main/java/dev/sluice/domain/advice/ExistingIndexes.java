package dev.sluice.domain.advice;

import java.util.List;
import java.util.Locale;

/**
 * A table's indexes, each as the columns or expressions of its keys.
 *
 * @param unique those of them that allow no duplicates
 */
public record ExistingIndexes(List<List<String>> all, List<List<String>> unique) {
    /** Whether some index starts with these keys. Their order is let pass: the caller's order of equalities is chance. */
    public boolean startWith(List<IndexKey> keys) {
        return all.stream()
                .filter(index -> index.size() >= keys.size())
                .map(index -> index.subList(0, keys.size()))
                .anyMatch(start -> keys.stream().allMatch(key -> start.stream().anyMatch(part -> isKey(part, key))));
    }

    boolean findOneRowBy(List<IndexKey> equal) {
        return unique.stream()
                .anyMatch(index ->
                        index.stream().allMatch(part -> equal.stream().anyMatch(key -> isKey(part, key))));
    }

    /** Catalogs spell an expression in their own ways, such as {@code lower(email::text)}. */
    private static boolean isKey(String part, IndexKey key) {
        if (!key.isComputed()) {
            return part.equals(key.column());
        }
        return part.toUpperCase(Locale.ROOT).startsWith(key.form() + "(") && part.contains(key.column());
    }
}
