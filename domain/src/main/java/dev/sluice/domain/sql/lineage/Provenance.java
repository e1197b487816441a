package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a column for the sake of secrets that a key marks, and no column's name.
 *
 * @param documents the stored columns that it may be, or be a part of
 * @param entry set while it is an unchanged key, or an unchanged value
 */
record Provenance(Set<Document> documents, @Nullable Entry entry) {
    static final Provenance NONE = new Provenance(Set.of(), null);

    /**
     * A stored column that may hold JSON.
     *
     * @param under the last key of the constant path that was followed into it; null for all of it
     */
    record Document(
            TableName table, Column column, @Nullable String under) {
        Document at(@Nullable String key) {
            return key == null ? this : new Document(table, column, key);
        }
    }

    /**
     * One half of a key and its value.
     *
     * @param pair the same only for columns that always come from one row, so not for the two sides of a self-join
     * @param keys the look at the stored keys; null if the key is one inside the documents
     */
    record Entry(int pair, boolean isKey, @Nullable KeyLook keys) {}

    static Provenance of(Set<Document> documents) {
        return documents.isEmpty() ? NONE : new Provenance(documents, null);
    }

    /** For a column that may be either, whose rows no longer line up with one key. */
    Provenance or(Provenance other) {
        Set<Document> both = new LinkedHashSet<>(documents);
        both.addAll(other.documents);
        return of(both);
    }

    Provenance as(@Nullable Entry other) {
        return new Provenance(documents, other);
    }

    boolean isValue() {
        return entry != null && !entry.isKey();
    }

    boolean isInJson() {
        return entry != null && entry.keys() == null;
    }

    boolean isKeyOf(Provenance value) {
        return entry != null && entry.isKey() && value.entry != null && value.entry.pair() == entry.pair();
    }
}
