package dev.sluice.domain.name;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table, collection, index or Redis key, as the engine stores its name: unquoted, and case-folded if it folds.
 *
 * @param schema null where the name was not qualified, or the engine has no schemas
 */
public record TableName(@Nullable String schema, String name) {
    public static TableName of(String name) {
        return new TableName(null, name);
    }

    // Every call hashes one, and a record's generated methods are slow to link and to interpret.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableName that && name.equals(that.name) && Objects.equals(schema, that.schema);
    }

    @Override
    public int hashCode() {
        return 31 * Objects.hashCode(schema) + name.hashCode();
    }

    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
