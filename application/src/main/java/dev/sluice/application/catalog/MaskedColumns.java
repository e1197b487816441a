package dev.sluice.application.catalog;

import dev.sluice.application.port.in.ConnectionOverview.MaskedTable;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.DerivedKeys;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.ColumnMasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a table's columns a query would find masked. {@code db_schema} and {@code doctor} both show this. */
public final class MaskedColumns {
    private static final int MOST_TABLES = 2_000;
    private static final int MOST_COLLECTIONS = 100;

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

    /**
     * The tables that have any, among the first open ones. Each collection costs a sample, so fewer of those are read.
     *
     * @param permit refuses a table that a rule keeps from this caller
     */
    public static List<MaskedTable> ofOpenTables(
            ConnectionSpec connection, Catalog catalog, @Nullable String schema, Consumer<List<TableName>> permit) {
        VisibleCatalog visible = new VisibleCatalog(connection, catalog, schema);
        if (visible.holdsKeys()) {
            return List.of();
        }
        List<TableName> names = visible.tableNames().stream()
                .sorted(visible.order())
                .limit(visible.speaksSql() ? MOST_TABLES : MOST_COLLECTIONS)
                .toList();
        CatalogFacts facts = visible.facts(Set.copyOf(names));
        if (!visible.speaksSql()) {
            catalog.prepareToDescribe(names);
        }
        List<MaskedTable> found = new ArrayList<>();
        for (TableName name : names) {
            List<String> columns = tablesNamed(name, connection, catalog, facts)
                    .flatMap(table -> of(connection, catalog, table, facts).stream())
                    .sorted()
                    .toList();
            if (!columns.isEmpty() && isPermitted(name, permit)) {
                found.add(new MaskedTable(visible.label(name), columns));
            }
        }
        return found;
    }

    /** The table with its columns, which only SQL engines have among their facts. */
    public static Stream<CatalogFacts.Table> tablesNamed(
            TableName name, ConnectionSpec connection, Catalog catalog, CatalogFacts facts) {
        return connection.engine().speaksSql() ? facts.resolve(name).stream() : described(catalog, name);
    }

    private static boolean isPermitted(TableName name, Consumer<List<TableName>> permit) {
        try {
            permit.accept(List.of(name));
            return true;
        } catch (Refusal objection) {
            if (objection.code().isDecision()) {
                return false;
            }
            throw objection;
        }
    }

    private static Stream<CatalogFacts.Table> described(Catalog catalog, TableName name) {
        return catalog.describe(name).stream()
                .map(detail -> new CatalogFacts.Table(
                        detail.summary().name(),
                        false,
                        detail.columns().stream()
                                .map(TableDetail.ColumnDetail::column)
                                .toList(),
                        List.of()));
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
