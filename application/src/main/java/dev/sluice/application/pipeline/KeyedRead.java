package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.KeyedTarget;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Json;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One page of a SQL {@code target} in the order of a key, and the judged query that reads it. */
record KeyedRead(KeyPage page, Operation operation) {
    /** Goes by the first key that fits the position and is not masked. Of a closed table it asks nothing. */
    static Optional<KeyedRead> find(Stage.Judged call, @Nullable String position, Json json) {
        Set<TableName> names = call.operation().needs().tables();
        CatalogFacts facts = KeptFacts.facts(call, names);
        return call.withCatalog(catalog -> {
            return names.stream()
                    .filter(name -> facts.isOpen(name, call.connection().tables(), call.schema()))
                    .flatMap(name -> facts.resolve(name).stream().limit(1))
                    .flatMap(table -> catalog.keys(table).stream())
                    .flatMap(key -> KeyPage.at(position, key, json).stream())
                    .flatMap(page -> judged(call, catalog.dialect(), page, facts).stream())
                    .findFirst();
        });
    }

    /** The guard reads this query as it would the caller's own, so a forged key can ask nothing that a query could not. */
    private static Optional<KeyedRead> judged(Stage.Judged call, Dialect dialect, KeyPage page, CatalogFacts facts) {
        Catalog.Key key = page.key();
        KeyedTarget target = KeyedTarget.of(
                dialect,
                Objects.requireNonNull(call.request().target()),
                key.names(),
                page.after(),
                page.skip() + call.wantedRows() + 1);
        Request request = call.request().asQuery(target.query(), target.params());
        try {
            Operation operation = Judgement.guard(call).judge(request);
            var _ = operation.maskPlan(call.connection().masking(), facts);
            return Optional.of(new KeyedRead(page, operation));
        } catch (Refusal keyIsMasked) {
            return Optional.empty();
        }
    }
}
