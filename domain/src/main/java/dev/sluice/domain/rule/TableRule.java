package dev.sluice.domain.rule;

import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Facts;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Optional;

/** Applies {@code schemas}, {@code allow_tables} and {@code deny_tables} to what each name really resolves to. */
final class TableRule implements Rule {
    @Override
    public Optional<Refusal> objection(Action action) {
        TableRules rules = action.connection().tables();
        if (!rules.restrictsAnything()) {
            return Optional.empty();
        }
        for (String schema : action.needs().schemas()) {
            if (!rules.permitsSchema(schema)) {
                return Optional.of(rules.schemaRefusal(schema));
            }
        }
        return action.needs().tables().stream()
                .filter(name -> !permitted(name, action))
                .findFirst()
                .map(rules::tableRefusal);
    }

    private static boolean permitted(TableName name, Action action) {
        TableRules rules = action.connection().tables();
        List<Facts.Table> resolved = action.facts().resolve(name);
        if (resolved.isEmpty()) {
            // A table that is yet to be made is judged by where it would be. So is a missing one, so that the
            // answer does not tell whether a denied table exists.
            String home = action.facts().defaultSchema() == null
                    ? action.schema()
                    : action.facts().defaultSchema();
            return rules.permits(name.schema() == null ? new TableName(home, name.name()) : name);
        }
        return resolved.stream().allMatch(table -> table.system() || rules.permits(table.name(), table.relatives()));
    }
}
