package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The masked column that a value came from.
 *
 * @param queryText whether it holds SQL, which can be shown once its literals are replaced
 * @param fields those of a row in which {@code column} is a field, or an array's element under no name; otherwise empty
 */
record Origin(@Nullable TableName table, String column, boolean queryText, List<Output> fields) {
    Origin(@Nullable TableName table, String column, boolean queryText) {
        this(table, column, queryText, List.of());
    }

    /** Null for a row with no masked field. */
    static @Nullable Origin ofRow(List<Output> fields) {
        for (Output field : fields) {
            Origin origin = field.origin();
            if (origin != null) {
                return new Origin(origin.table, origin.column, false, fields);
            }
        }
        return null;
    }

    /** Whether only some fields are masked, so that the value can be shown as an object. */
    boolean isRow() {
        return !fields.isEmpty();
    }

    boolean isArray() {
        return has("");
    }

    boolean has(String field) {
        return fields.stream().anyMatch(each -> each.name().equals(field));
    }

    @Nullable
    Origin field(String name, Secrets secrets) {
        Origin origin = null;
        for (Output field : fields) {
            origin = field.name().equals(name) ? secrets.either(origin, field.origin()) : origin;
        }
        return origin;
    }

    Origin element(Secrets secrets) {
        return Objects.requireNonNullElse(field("", secrets), whole());
    }

    Origin inArray() {
        return new Origin(table, column, false, List.of(new Output("", this, Output.Kind.STORED, false)));
    }

    /** The same value, of which no part can be shown. */
    Origin whole() {
        return isRow() ? new Origin(table, column, false) : this;
    }

    Refusal refusal(String use) {
        if (isRow()) {
            return Masking.refusal(
                    table,
                    column,
                    "part of a row that is " + use,
                    "Select the row plainly, or name its other fields, as in (value).field.");
        }
        return Masking.refusal(
                table,
                column,
                use,
                "You can select it plainly, or use " + column + " IS NULL or count(" + column
                        + "); for anything else, name only other columns.");
    }

    /** The one that hides more. Call it through {@link Secrets#either}, which counts the work. */
    static @Nullable Origin either(@Nullable Origin first, @Nullable Origin second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        if (first.isRow() && second.isRow()) {
            return ofRow(Stream.concat(first.fields.stream(), second.fields.stream())
                    .distinct()
                    .toList());
        }
        if (first.isRow() || second.isRow()) {
            Origin whole = first.isRow() ? second : first;
            return new Origin(whole.table, whole.column, false);
        }
        return first.queryText ? second : first;
    }
}
