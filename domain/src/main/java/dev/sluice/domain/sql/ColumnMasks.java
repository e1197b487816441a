package dev.sluice.domain.sql;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.lineage.MaskAnalysis;
import java.util.Set;

/** Answers for a table or view, with no statement, which of its columns a query would find masked. */
public record ColumnMasks(Dialect dialect, Masking masking, CatalogFacts facts) {
    public Set<String> maskedColumns(TableName table) {
        return new MaskAnalysis(dialect, masking, facts).maskedColumns(table);
    }
}
