package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.budget.BudgetLedger;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableAccess;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code db_list}: what a model needs to choose a connection, and nothing about where one leads. */
final class ConnectionList {
    private ConnectionList() {}

    /** A connection on which a rule objects is left out. If that leaves none, the objection is the answer. */
    static Answer.Data of(
            Collection<Database> databases,
            Consumer<Database> rules,
            Function<Database, BudgetLedger> ledgers,
            List<String> given) {
        List<Value> entries = new ArrayList<>();
        List<Refusal> objections = new ArrayList<>();
        for (Database database : databases) {
            try {
                rules.accept(database);
                entries.add(entry(database, ledgers.apply(database)));
            } catch (Refusal objection) {
                objections.add(objection.code().refusal(database.redact(objection.code(), objection.getMessage())));
            }
        }
        if (entries.isEmpty() && !objections.isEmpty()) {
            throw objections.getFirst();
        }
        List<String> notes = Stream.concat(
                        given.stream(),
                        objections.stream()
                                .map(objection -> "A connection is left out: " + objection.getMessage())
                                .distinct())
                .toList();
        Value.Obj body = new Fields()
                .put("connections", new Value.Arr(entries))
                .putUnlessEmpty("notes", notes)
                .build();
        return new Answer.Data(body, entries.size(), "connections", Answer.Extent.WHOLE, List.of(), notes);
    }

    private static Value entry(Database database, BudgetLedger ledger) {
        ConnectionSpec spec = database.spec();
        Fields schemas = new Fields();
        new TreeMap<>(spec.schemaDescriptions()).forEach(schemas::put);
        return new Fields()
                .put("name", spec.name())
                .put("engine", spec.engine().label())
                .put("env", spec.env().label())
                .put("access", Value.texts(Permission.labels(spec.access())))
                .put("table_access", tableAccess(spec))
                .put("saved_only", spec.savedOnly() ? Value.of(true) : null)
                .put("description", spec.description())
                .putUnlessEmpty("schemas", spec.tables().schemas())
                .put("schema_descriptions", spec.schemaDescriptions().isEmpty() ? null : schemas.build())
                .put(
                        "opt_in",
                        switch (spec.optIn()) {
                            case NOT_REQUIRED -> null;
                            case GIVEN -> "given";
                            case MISSING -> "required";
                        })
                .put("status", database.status().name().toLowerCase(Locale.ROOT))
                .put("budget_left", ledger.left())
                .build();
    }

    private static @Nullable Value tableAccess(ConnectionSpec spec) {
        TableAccess limits = spec.tables().access();
        Fields entries = new Fields();
        limits.entries()
                .forEach(entry ->
                        entries.put(entry.pattern().pattern(), Value.texts(Permission.labels(entry.permissions()))));
        return limits.narrowsAnything() ? entries.build() : null;
    }
}
