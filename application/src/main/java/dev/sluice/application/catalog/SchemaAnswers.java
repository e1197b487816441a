package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.function.Consumer;

/** Answers {@code db_schema}, on every engine. */
public final class SchemaAnswers {
    private SchemaAnswers() {}

    /**
     * Puts one page of the answer into the sink, skipping the items that earlier pages held.
     *
     * @param permit is told the tables that {@code target} names before anything is said of them, and may refuse
     */
    public static void answer(
            ConnectionSpec connection,
            Request request,
            long offset,
            Catalog catalog,
            Consumer<List<TableName>> permit,
            Sink sink) {
        VisibleCatalog visible = new VisibleCatalog(connection, catalog, request.schema());
        SchemaPage page = new SchemaPage(sink, offset, connection.limits(), connection.masking());
        String target = request.target();
        String search = request.survey().search();
        TargetResolver resolver = new TargetResolver(visible);
        if (target != null && search == null) {
            resolver.expectToDescribe(target);
        }
        TargetResolver.Found targets = target == null ? null : resolver.resolve(target, sink::note);
        if (targets != null) {
            permit.accept(
                    targets.tables().stream().map(CatalogFacts.Table::name).toList());
        }
        if (search != null) {
            new SchemaSearch(visible, page, search).answer(targets == null ? null : targets.tables());
        } else if (targets != null) {
            new TableDescription(visible, page).answer(targets);
        } else {
            new TableListing(visible, page).answer(request.schema());
        }
    }
}
