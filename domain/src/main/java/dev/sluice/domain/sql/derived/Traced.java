package dev.sluice.domain.sql.derived;

import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A column inside a definition, with the stored columns that its value depends on.
 *
 * @param name null for any number of columns that are not known. An input with no name then stands for whichever is meant.
 */
record Traced(@Nullable String name, Set<Input> inputs) {
    /** The columns of a table, or of a function, that no catalog has listed. */
    static Traced anyOf(@Nullable TableName table, Set<Input> others) {
        Set<Input> inputs = new LinkedHashSet<>(others);
        inputs.add(new Input(table, "", table != null));
        return new Traced(null, inputs);
    }

    /** The same column under a name, or the one of these columns that has it. */
    Traced as(String given) {
        return new Traced(
                given,
                inputs.stream()
                        .map(input ->
                                input.column().isEmpty() ? new Input(input.table(), given, input.unchanged()) : input)
                        .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    /** The inputs of a value that is computed from all of these. */
    static Set<Input> mixed(Collection<Traced> columns) {
        return columns.stream()
                .flatMap(column -> column.inputs.stream())
                .map(Input::changed)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    Traced map(UnaryOperator<Input> change) {
        return new Traced(name, inputs.stream().map(change).collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    /** The same column, given that this other one is one of the texts. That tells only of the rows that they share. */
    Traced where(Traced key, List<String> texts) {
        return map(input -> key.inputs.stream()
                .filter(input::isBeside)
                .findFirst()
                .map(beside -> input.in(input.row().fixing(beside.column(), texts)))
                .orElse(input));
    }

    /** Columns in an order that is not known, so that any of them could be at any position. */
    static List<Traced> shuffled(List<Traced> columns) {
        return List.of(new Traced(null, mixed(columns)));
    }

    /** Names the first columns. From the first unknown one on, a position could be that of any. */
    static List<Traced> renamed(List<Traced> columns, List<String> names) {
        int placed = placedCount(columns);
        List<Traced> rest = columns.subList(Math.min(placed, names.size()), columns.size());
        List<Traced> renamed = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            renamed.add((i < placed ? columns.get(i) : shuffled(rest).getFirst()).as(names.get(i)));
        }
        renamed.addAll(rest);
        return renamed;
    }

    /** The columns of a set operation. A CTE that is yet to be traced has none, and adds nothing. */
    static List<Traced> stacked(List<Traced> upper, List<Traced> lower) {
        if (upper.isEmpty() || lower.isEmpty()) {
            return upper.isEmpty() ? lower : upper;
        }
        int placed = Math.min(placedCount(upper), placedCount(lower));
        List<Traced> unplaced = new ArrayList<>(upper.subList(placed, upper.size()));
        unplaced.addAll(lower.subList(placed, lower.size()));
        List<Traced> stacked = new ArrayList<>();
        for (int i = 0; i < upper.size(); i++) {
            Set<Input> inputs = new LinkedHashSet<>(i < placed ? upper.get(i).inputs : mixed(unplaced));
            inputs.addAll(i < placed ? lower.get(i).inputs : Set.of());
            stacked.add(new Traced(upper.get(i).name, inputs).map(Input::amongOthers));
        }
        return stacked;
    }

    static int placedCount(List<Traced> columns) {
        return (int) columns.stream().takeWhile(column -> column.name != null).count();
    }
}
