package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.ClosedCatalogs;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A constant default is a value of its column. Few masked columns have one, so the catalogs that show defaults are closed
 * only where one does. The facts list the columns with such a default under a name of their own.
 */
public final class ColumnDefaults {
    private static final String SUFFIX = "(defaults)";

    /** Stands for every table. */
    public static final TableName OF_ALL = TableName.of(SUFFIX);

    /** As {@code 'x'::text}, {@code md5('x')} and {@code 1234} are. An empty text, an empty object and zero tell nothing. */
    private static final Pattern CONSTANT =
            Pattern.compile("(?i)(?!nextval)[\\w(]*+['\"][^'\\p{L}\\p{N}]*+[\\p{L}\\p{N}]|[(-]*+[0.]*+[1-9]");

    private ColumnDefaults() {}

    public static boolean holdsValue(String defaultSql) {
        return CONSTANT.matcher(defaultSql).lookingAt();
    }

    /** The table whose defaults this name asks for, if it asks for those of one. */
    public static Optional<TableName> tableOf(TableName name) {
        return name.name().endsWith(SUFFIX) && !name.equals(OF_ALL)
                ? Optional.of(new TableName(
                        name.schema(), name.name().substring(0, name.name().length() - SUFFIX.length())))
                : Optional.empty();
    }

    static List<TableName> wanted(Parsed parsed) {
        ClosedCatalogs catalogs = parsed.tokens().dialect().closedCatalogs().ofDefaults();
        Mentions mentions = parsed.mentions();
        boolean readsCatalog = mentions.tables().stream().anyMatch(table -> catalogs.covers(table.name()))
                || mentions.calls().stream().anyMatch(call -> catalogs.coversFunction(call.name()));
        boolean lists = parsed.statement() instanceof Statement.Listing listing
                && listing.view() != null
                && catalogs.covers(listing.view().name());
        return Stream.concat(
                        readsCatalog ? Stream.of(OF_ALL) : Stream.empty(),
                        mentions.tables().stream()
                                .filter(_ -> lists)
                                .map(table -> new TableName(table.schema(), table.name() + SUFFIX)))
                .toList();
    }

    static boolean anyMasked(AnalysisContext context) {
        return context.facts().tables().entrySet().stream()
                .filter(asked -> asked.getKey().name().endsWith(SUFFIX))
                .flatMap(asked -> asked.getValue().stream())
                .anyMatch(table -> table.columns().stream()
                        .anyMatch(column -> context.masking().masks(table.name(), column)));
    }
}
