package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeysUnknown;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Makes a call's mask plan. What costs further queries is fetched only for a statement that is refused without it. */
record MaskPlanning(Timekeeper time, Json json) {

    Stage.Permitted plan(Stage.Judged call, CatalogFacts known) {
        CatalogFacts facts = known;
        // All the looks share this, so that the statement can still run.
        int millis = call.deadline().remainingMillis() / 2;
        Deadline deadline = new CallDeadline(time, call.call().caller, time.nanos(), millis);
        boolean mayNeedKeys = call.operation().comparesRows();
        while (true) {
            try {
                return new Stage.Permitted(
                        call, facts, call.operation().maskPlan(call.connection().masking(), facts));
            } catch (KeysUnknown unknown) {
                for (KeyLook look : unknown.looks()) {
                    facts = facts.with(look, look(call, look, deadline));
                }
            } catch (Refusal refusal) {
                if (!mayNeedKeys) {
                    throw refusal;
                }
                mayNeedKeys = false;
                facts = facts.withKeys(call.withCatalog(catalog -> keys(call.operation(), known, catalog)));
            }
        }
    }

    private StoredKeys look(Stage.Judged call, KeyLook look, Deadline deadline) {
        Predicate<String> counts = row -> {
            deadline.check();
            return StoredKeys.counts(row, look, call.connection().masking(), json);
        };
        try {
            deadline.check();
            List<String> rows = call.database()
                    .read(store -> store.withCatalog(
                            call.connection(),
                            call.schema(),
                            false,
                            deadline,
                            catalog -> catalog.storedKeys(look, counts)));
            return StoredKeys.among(rows, look, call.connection().masking(), json);
        } catch (Refusal failure) {
            call.deadline().check();
            if (failure.code() == Code.UNAVAILABLE && !deadline.isOver()) {
                throw failure;
            }
            return StoredKeys.UNREAD;
        }
    }

    private static Map<TableName, List<List<String>>> keys(Operation operation, CatalogFacts facts, Catalog catalog) {
        Map<TableName, List<List<String>>> keys = new HashMap<>();
        operation.needs().tables().stream()
                .flatMap(name -> facts.resolve(name).stream().limit(1))
                .forEach(table -> keys.put(
                        table.name(),
                        catalog.keys(table).stream().map(Catalog.Key::names).toList()));
        return keys;
    }
}
