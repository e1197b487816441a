package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the keyed values that a view's column, or a generated one, is made from. */
record DerivedValues(AnalysisContext context) {
    /** PostgreSQL lets views be defined by each other. */
    private static final int DEEPEST = 100;

    /**
     * A value in a table of keys and values.
     *
     * @param keys those that the definitions on the way fix its own row's key to; none if it may have any
     */
    record Stored(KeyLook look, List<String> keys) {}

    private record Step(TableName name, String column, Map<String, List<String>> equalities) {}

    /** Not those whose key is sure to be an ordinary one, as in a view that pivots settings. */
    Set<Stored> behind(TableName name, String column) {
        Set<Stored> found = new LinkedHashSet<>();
        collect(new Step(name, column, Map.of()), new HashSet<>(), found);
        return found;
    }

    private void collect(Step from, Set<Step> seen, Set<Stored> found) {
        for (Input input : inputsOf(from.name(), from.column())) {
            follow(from, input, seen, found);
        }
    }

    private void follow(Step from, Input input, Set<Step> seen, Set<Stored> found) {
        TableName source = input.table();
        if (source == null) {
            return;
        }
        // A generated column is made from its own row.
        Map<String, List<String>> equalities = new HashMap<>(isView(from.name()) ? Map.of() : from.equalities());
        from.equalities()
                .forEach((column, texts) ->
                        beside(input, from.name(), column).forEach(key -> equalities.put(key, texts)));
        equalities.putAll(input.row().equalities());
        Step step = new Step(source, input.column(), equalities);
        if (seen.add(step)) {
            lookFor(source, input.column())
                    .map(look -> new Stored(look, equalities.getOrDefault(look.column(), List.of())))
                    .filter(value -> value.keys().isEmpty()
                            || !value.keys().stream()
                                    .allMatch(key -> KeyValueShape.isSurelyOpen(key, context.masking())))
                    .ifPresent(found::add);
            collect(step, seen, found);
        }
    }

    /** The column that gives, in each row, the key of every stored value behind this one. */
    Optional<String> keyOf(TableName name, List<Column> columns, String column) {
        return columns.stream()
                .map(Column::name)
                .filter(key -> !key.equals(column) && marks(name, key, column, 0))
                .findFirst();
    }

    private boolean marks(TableName name, String key, String value, int depth) {
        List<Input> keyed = inputsOf(name, value).stream()
                .filter(input -> {
                    Set<Stored> found = new HashSet<>();
                    follow(new Step(name, value, Map.of()), input, new HashSet<>(), found);
                    return !found.isEmpty();
                })
                .toList();
        if (keyed.isEmpty()) {
            return lookFor(name, value)
                    .filter(look -> look.column().equals(key))
                    .isPresent();
        }
        return depth < DEEPEST
                && keyed.stream()
                        .allMatch(input -> (isView(name) ? beside(input, name, key) : Stream.of(key))
                                .anyMatch(own ->
                                        marks(Objects.requireNonNull(input.table()), own, input.column(), depth + 1)));
    }

    /** The looks at the stored keys that a view's column is a copy of. Whoever changes it changes them. */
    List<KeyLook> keysCopiedBy(TableName name, String column) {
        List<KeyLook> looks = new ArrayList<>();
        Deque<Input> open =
                new ArrayDeque<>(isView(name) ? context.facts().derivation(name).inputsOf(column) : Set.of());
        Set<Input> seen = new HashSet<>(open);
        while (!open.isEmpty()) {
            context.work().spend(20);
            Input input = open.remove();
            TableName source = input.table();
            if (source != null && (input.unchanged() || input.row().id() != null)) {
                looksIn(source)
                        .filter(look -> look.column().equals(input.column()))
                        .forEach(looks::add);
                context.facts().derivation(source).inputsOf(input.column()).stream()
                        .filter(seen::add)
                        .forEach(open::add);
            }
        }
        return looks;
    }

    /** One for each value column of a table of keys and values. */
    Stream<KeyLook> looksIn(TableName name) {
        return context.facts().resolve(name).stream()
                .flatMap(table -> table.columns().stream())
                .filter(column -> KeyValueShape.namesValue(column.name()))
                .flatMap(value -> lookFor(name, value.name()).stream());
    }

    /** The columns of the input's own row that a column of the view copies. */
    private Stream<String> beside(Input input, TableName view, String column) {
        return context.facts().derivation(view).inputsOf(column).stream()
                .filter(input::isBeside)
                .map(Input::column);
    }

    private boolean isView(TableName name) {
        return !context.facts().derivation(name).reads().isEmpty();
    }

    /** None if an entry opens the column. */
    Set<Input> inputsOf(TableName name, String column) {
        context.work().spend(20);
        return isOpened(name, column)
                ? Set.of()
                : context.facts().derivation(name).inputsOf(column);
    }

    boolean isOpened(TableName name, String column) {
        return context.masking()
                .unmasks(
                        context.facts().resolve(name).stream()
                                .map(CatalogFacts.Table::name)
                                .toList(),
                        column);
    }

    private Optional<KeyLook> lookFor(TableName name, String column) {
        for (CatalogFacts.Table table : context.facts().resolve(name)) {
            for (Column value : table.columns()) {
                if (value.name().equals(column) && !table.system() && !isOpened(name, column)) {
                    return KeyValueShape.keyOf(table.columns(), value)
                            .map(key -> new KeyLook(table.name(), key, KeyLook.Kind.NAMES));
                }
            }
        }
        return Optional.empty();
    }
}
