package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.DerivedKeys;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.ColumnMasks;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of a table's columns a query would find masked. {@code db_schema} and {@code doctor} both show this. */
public final class MaskedColumns {
    private MaskedColumns() {}

    public static Set<String> of(
            ConnectionSpec connection, Catalog catalog, CatalogFacts.Table table, CatalogFacts facts) {
        Masking masking = connection.masking();
        if (connection.engine().speaksSql() && !facts.resolve(table.name()).isEmpty()) {
            return new ColumnMasks(catalog.dialect(), masking, facts).maskedColumns(table.name());
        }
        return catalog.maskedFields(masking, table.name())
                .orElseGet(() -> byName(
                        DerivedKeys.added(masking, facts), connection.engine().speaksSql(), table));
    }

    private static Set<String> byName(Masking masking, boolean sql, CatalogFacts.Table table) {
        return table.columns().stream()
                .filter(column -> Stream.concat(Stream.of(table.name()), table.relatives().stream())
                        .anyMatch(name ->
                                sql ? masking.masks(name, table.columns(), column) : masksPath(masking, name, column)))
                .map(Column::name)
                .collect(Collectors.toSet());
    }

    /** A document's field is masked by its own key, or by that of any object around it. */
    private static boolean masksPath(Masking masking, TableName table, Column field) {
        String path = field.name();
        int dot = path.lastIndexOf('.');
        return masking.masksKey(table, path, new Column(path.substring(dot + 1), field.kind()))
                || (dot > 0 && masksPath(masking, table, new Column(path.substring(0, dot), Column.Kind.OTHER)));
    }
}
