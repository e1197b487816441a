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
 * @param advice set only for a value that is masked in some rows, by their keys: what to do in place of a refused use
 */
record Origin(
        @Nullable TableName table,
        String column,
        boolean queryText,
        List<ResultColumn> fields,
        Leeway leeway,
        @Nullable String advice) {
    Origin(@Nullable TableName table, String column, boolean queryText, List<ResultColumn> fields) {
        this(table, column, queryText, fields, Leeway.NONE, null);
    }

    Origin(@Nullable TableName table, String column, boolean queryText) {
        this(table, column, queryText, List.of());
    }

    /** Null for a row with no masked field. */
    static @Nullable Origin ofRow(List<ResultColumn> fields) {
        for (ResultColumn field : fields) {
            Origin origin = field.origin();
            if (origin != null) {
                return new Origin(origin.table, origin.column, false, fields);
            }
        }
        return null;
    }

    Origin with(Leeway other) {
        return new Origin(table, column, queryText, fields, other, advice);
    }

    boolean isPseudonym() {
        return leeway.pseudonym();
    }

    /** The same where the value may be another, such as a guess, whose pseudonym would tell whose it is. */
    Origin mixed() {
        return with(leeway.withoutPseudonym());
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
    Origin field(String name, AnalysisContext context) {
        Origin origin = null;
        for (ResultColumn field : fields) {
            origin = field.name().equals(name) ? context.either(origin, field.origin()) : origin;
        }
        return origin;
    }

    Origin element(AnalysisContext context) {
        return Objects.requireNonNullElse(field("", context), whole());
    }

    Origin inArray() {
        return new Origin(table, column, false, List.of(new ResultColumn("", this, ResultColumn.Kind.STORED, false)));
    }

    /** The same value, of which no part can be shown. */
    Origin whole() {
        return isRow() ? new Origin(table, column, false) : this;
    }

    Origin advising(@Nullable String other) {
        return new Origin(table, column, queryText, fields, leeway, other);
    }

    Refusal refusal(String use) {
        if (advice != null || queryText) {
            return Masking.refusal(table, column, use, advice == null ? QueryTexts.ADVICE : advice);
        }
        if (isRow()) {
            return Masking.refusal(
                    table,
                    column,
                    "part of a row that is " + use,
                    "Select the row plainly, or name its other fields, as in (value).field.");
        }
        String instead = isPseudonym()
                ? "It is pseudonymized: a read can select it, GROUP BY it, count(DISTINCT " + column + "), and join it"
                        + " to another such column with both names qualified, as in a.x = b.y or a.x IN (SELECT y …)."
                        + " To follow one person, filter on their row's id."
                : "You can select it plainly, or use " + column + " IS NULL or count(" + column
                        + "); for anything else, name only other columns.";
        return Masking.refusal(table, column, use, instead + leeway.lookup().advice());
    }

    /** The one that hides more. Merging two rows compares their fields at every depth, which counts as work. */
    static @Nullable Origin either(@Nullable Origin first, @Nullable Origin second, WorkMeter work) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        first.spendOnFields(work);
        second.spendOnFields(work);
        if (first.isRow() && second.isRow()) {
            return ofRow(Stream.concat(first.fields.stream(), second.fields.stream())
                    .distinct()
                    .toList());
        }
        if (first.isRow() || second.isRow()) {
            Origin whole = first.isRow() ? second : first;
            return new Origin(whole.table, whole.column, false);
        }
        return (first.queryText || (first.advice != null && !second.queryText) ? second : first)
                .with(first.leeway.and(second.leeway, first.column.equals(second.column)));
    }

    private void spendOnFields(WorkMeter work) {
        for (ResultColumn field : fields) {
            work.spend(10);
            Origin inner = field.origin();
            if (inner != null) {
                inner.spendOnFields(work);
            }
        }
    }
}
