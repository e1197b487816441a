package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.Columns;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.derived.ViewSources;
import dev.sluice.domain.sql.dialect.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds where a view passes a write on to. */
record ViewTargets(TableReader tables, Catalog catalog, Dialect dialect) {
    /** It reads the catalog on the write's own session, since the pool may have no other. */
    static ViewTargets on(Vendor vendor, TableReader tables, Approved request, Dialect dialect) {
        Catalog catalog = vendor.catalog(
                request.connection(),
                List.of(),
                (sql, params, consumer) ->
                        tables.inquiry.rows(SqlText.of(sql, params)).forEach(consumer));
        return new ViewTargets(tables, catalog, dialect);
    }

    /** The same access, on each table right behind the view. Empty if its definition cannot be read. */
    Optional<List<Access>> behind(TableName view, Access access) {
        return sourcesOf(view, access.columns()).map(sources -> {
            List<ViewSources.Reached> meant =
                    sources.stream().filter(this::mayChange).toList();
            return (meant.isEmpty() ? sources : meant)
                    .stream()
                            .map(source -> new Access(access.permission(), source.table(), source.columns(), true))
                            .toList();
        });
    }

    private Optional<List<ViewSources.Reached>> sourcesOf(TableName view, Columns columns) {
        Optional<TableDetail> detail =
                catalog.describe(view).filter(found -> found.summary().kind().equals("view"));
        if (detail.isEmpty()) {
            return Optional.of(List.of());
        }
        List<String> names = detail.get().columns().stream()
                .map(found -> found.column().name())
                .toList();
        return detail.map(TableDetail::definition)
                .flatMap(definition -> ViewSources.of(definition, dialect, names, columns));
    }

    /** Of the tables that a view joins, one with none of the columns is left alone. The account may not see the table. */
    private boolean mayChange(ViewSources.Reached source) {
        TableShape table = tables.shape(source.table());
        return !(source.columns() instanceof Columns.Named(Set<String> names))
                || !table.exists()
                || names.stream().anyMatch(name -> table.column(name).isPresent());
    }
}
