package dev.sluice.adapter.sql.session;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.NameLookups;
import dev.sluice.domain.sql.SqlText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement for a read session.
 *
 * @param offset the rows to skip
 * @param wanted the most rows that will be taken after those, or {@link #ALL}
 * @param planSensitive whether telling the planner about the limit would show: in a plan, or in the order of ties
 * @param rowByRow whether an earlier attempt met {@link BatchTooLarge}
 * @param export whether the result is to be streamed, under the time limit of exports
 */
public record Read(
        SqlText text,
        @Nullable String schema,
        long offset,
        int wanted,
        boolean planSensitive,
        boolean rowByRow,
        NameLookups lookups,
        boolean export) {
    public static final int ALL = 0;

    public static Read whole(SqlText text, @Nullable String schema) {
        return whole(text, schema, NameLookups.UNKNOWN);
    }

    public static Read whole(SqlText text, @Nullable String schema, NameLookups lookups) {
        return new Read(text, schema, 0, ALL, false, false, lookups, false);
    }

    public static Read forExport(SqlText text, @Nullable String schema, NameLookups lookups) {
        return new Read(text, schema, 0, ALL, false, false, lookups, true);
    }

    /** The tables whose rows it reads. Once it holds their locks, no migration can come between a check and its statement. */
    public List<TableName> tablesToLock(CatalogFacts facts) {
        return lookups.sources().stream()
                .flatMap(name -> facts.resolve(name).stream())
                .filter(table -> !table.system())
                .map(CatalogFacts.Table::name)
                .toList();
    }

    public Read slowly() {
        return new Read(text, schema, offset, wanted, planSensitive, true, lookups, export);
    }
}
