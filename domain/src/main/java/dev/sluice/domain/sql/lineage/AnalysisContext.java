package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one statement's analysis share. The history, meter and looks last for the whole call.
 *
 * @param bindsLate whether the statement's names are a view's, and will mean the columns of whichever table is later given
 *     this one's name. Then no column is spared for its type.
 */
record AnalysisContext(
        Dialect dialect,
        Masking masking,
        CatalogFacts facts,
        BatchHistory history,
        WorkMeter work,
        KeyLooks looks,
        boolean bindsLate) {

    AnalysisContext(Dialect dialect, Masking masking, CatalogFacts facts) {
        this(dialect, masking, facts, new BatchHistory(), new WorkMeter(), new KeyLooks(facts), false);
    }

    AnalysisContext bindingLate() {
        return new AnalysisContext(dialect, masking, facts, history, work, looks, true);
    }

    boolean has(Quirk quirk) {
        return dialect.has(quirk);
    }

    ColumnOrigins origins() {
        return new ColumnOrigins(this);
    }

    /** Whether the catalog may have told of a column or function that gives a row. */
    boolean knowsRows() {
        return has(Quirk.ROW_VALUES) && !facts.tables().isEmpty();
    }

    /** The origin that hides more. */
    @Nullable
    Origin either(@Nullable Origin first, @Nullable Origin second) {
        return Origin.either(first, second, work);
    }

    /** Refuses unless none of these columns is masked. */
    void refuseMasked(List<ResultColumn> columns, String use) {
        work.spend(columns.size());

        for (ResultColumn column : columns) {
            Origin origin = column.origin();
            if (origin != null) {
                throw origin.refusal(use);
            }

            if (column.kind() == ResultColumn.Kind.UNKNOWN_AND_CLOSED) {
                throw Code.MASKED_COLUMN.refusal(
                        "The columns of " + column.name() + " are not known at this point, and a masked one cannot be "
                                + use + ". Name the columns, or send this statement in a call of its own.");
            }
        }
    }
}
