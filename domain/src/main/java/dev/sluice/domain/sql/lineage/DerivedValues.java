package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Derivation;
import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the keyed values that a view's column, or a generated one, is made from. */
record DerivedValues(AnalysisContext context) {
    /**
     * A value in a table of keys and values.
     *
     * @param name by which the facts know the table
     */
    record Stored(TableName name, TableName table, String key) {}

    /** Not those whose key a definition on the way picks by equality, as a view that pivots settings does. */
    List<Stored> behind(TableName name, String column) {
        List<Stored> found = new ArrayList<>();
        collect(name, column, Set.of(), new HashSet<>(), found);
        return found;
    }

    private void collect(TableName name, String column, Set<String> picked, Set<Input> seen, List<Stored> found) {
        Derivation derivation = context.facts().derivation(name);
        Set<String> fixed = new HashSet<>(picked);
        derivation.equalities().forEach((key, texts) -> {
            if (texts.stream().allMatch(text -> KeyValueShape.isSurelyOpen(text, context.masking()))) {
                fixed.add(ResultColumn.key(key));
            }
        });
        for (Input input : derivation.inputsOf(column)) {
            TableName source = input.table();
            context.work().spend(20);
            if (source != null && seen.add(input)) {
                stored(source, input.column())
                        .filter(value -> !fixed.contains(ResultColumn.key(value.key())))
                        .ifPresent(found::add);
                collect(source, input.column(), fixed, seen, found);
            }
        }
    }

    private Optional<Stored> stored(TableName name, String column) {
        for (CatalogFacts.Table table : context.facts().resolve(name)) {
            for (Column value : table.columns()) {
                if (value.name().equals(column)
                        && !table.system()
                        && !context.masking().unmasks(List.of(table.name()), column)) {
                    return KeyValueShape.keyOf(table.columns(), value).map(key -> new Stored(name, table.name(), key));
                }
            }
        }
        return Optional.empty();
    }

    /** The view's column that is the key of this one, where both are passed on as they are stored. */
    Optional<String> keyOf(TableName name, List<Column> columns, String column) {
        return original(name, column)
                .flatMap(value -> Optional.ofNullable(value.table())
                        .flatMap(table -> stored(table, value.column()))
                        .flatMap(stored -> {
                            Optional<Input> key = Optional.of(new Input(stored.name(), stored.key(), true));
                            List<String> keys = columns.stream()
                                    .map(Column::name)
                                    .filter(other -> original(name, other).equals(key))
                                    .toList();
                            // With two, the view joins the table to itself, and either could be this value's.
                            return keys.size() == 1 ? Optional.of(keys.getFirst()) : Optional.empty();
                        }));
    }

    private Optional<Input> original(TableName name, String column) {
        Input at = new Input(name, column, true);
        for (TableName table = name; table != null && at.unchanged(); table = at.table()) {
            context.work().spend(20);
            Set<Input> inputs = context.facts().derivation(table).inputsOf(at.column());
            if (inputs.size() != 1) {
                return inputs.isEmpty() ? Optional.of(at) : Optional.empty();
            }
            at = inputs.iterator().next();
        }
        return Optional.empty();
    }
}
