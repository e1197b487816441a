package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.ConstantDefaults;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.ClosedCatalogs;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.List;
import java.util.stream.Stream;

/**
 * A constant default is a value of its column. Few masked columns have one, so the catalogs that show defaults are closed
 * only where one does.
 */
final class ColumnDefaults {
    private ColumnDefaults() {}

    static List<TableName> wanted(Parsed parsed) {
        ClosedCatalogs catalogs = parsed.tokens().dialect().closedCatalogs().ofDefaults();
        Mentions mentions = parsed.mentions();
        boolean readsCatalog = mentions.tables().stream().anyMatch(table -> catalogs.covers(table.name()))
                || mentions.calls().stream().anyMatch(call -> catalogs.coversFunction(call.name()));
        boolean lists = parsed.statement() instanceof Statement.Listing listing
                && listing.view() != null
                && catalogs.covers(listing.view().name());
        return Stream.concat(
                        readsCatalog ? Stream.of(ConstantDefaults.OF_ALL) : Stream.empty(),
                        mentions.tables().stream().filter(_ -> lists).map(ConstantDefaults::of))
                .toList();
    }

    static boolean anyMasked(AnalysisContext context) {
        return context.facts().tables().entrySet().stream()
                .filter(asked -> ConstantDefaults.areAskedBy(asked.getKey()))
                .flatMap(asked -> asked.getValue().stream())
                .anyMatch(table -> table.columns().stream()
                        .anyMatch(column -> context.masking().masks(table.name(), column)));
    }
}
