package dev.sluice.application.pipeline;

import dev.sluice.application.catalog.SchemaComparison;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A connection that {@code compare} reads, once it has passed its own gates. */
record ComparedSide(Stage.Admitted call, RuleCheck rules) implements SchemaComparison.Side {
    @Override
    public ConnectionSpec connection() {
        return call.connection();
    }

    @Override
    public <T> T withCatalog(Function<Catalog, T> use) {
        call.deadline().check();
        try {
            return call.database()
                    .read(store -> store.withCatalog(
                            connection(), call.schema(), call.request().schema() != null, call.deadline(), use));
        } catch (Refusal refusal) {
            // Only this connection's redactor knows its credentials.
            throw refusal.code()
                    .refusal(connection().name() + ": " + call.database().redact(refusal.code(), refusal.getMessage()));
        }
    }

    @Override
    public void permit(List<TableName> tables, Function<Set<TableName>, CatalogFacts> facts) {
        rules.permitLooking(call, tables, facts);
    }
}
