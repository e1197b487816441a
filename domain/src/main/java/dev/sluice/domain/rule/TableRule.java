package dev.sluice.domain.rule;

import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import java.util.Optional;
import java.util.Set;

/** Applies {@code schemas}, {@code allow_tables} and {@code deny_tables} to what each name really resolves to. */
final class TableRule implements Rule {
    @Override
    public Set<TableName> factsWanted(AccessRequest call) {
        return call.connection().tables().restrictsAnything() ? call.needs().tables() : Set.of();
    }

    @Override
    public Optional<Refusal> objection(AccessRequest call) {
        TableRules rules = call.connection().tables();
        if (!rules.restrictsAnything()) {
            return Optional.empty();
        }
        for (String schema : call.needs().schemas()) {
            if (!rules.permitsSchema(schema)) {
                return Optional.of(rules.schemaRefusal(schema));
            }
        }
        return call.needs().tables().stream()
                .filter(name -> !call.facts().isOpen(name, rules, call.schema()))
                .findFirst()
                .map(name -> call.resolve(name).stream().allMatch(table -> table.isOpen(rules))
                        ? rules.viewRefusal(name)
                        : rules.tableRefusal(name));
    }
}
