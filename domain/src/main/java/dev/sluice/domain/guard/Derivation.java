package dev.sluice.domain.guard;

import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a view, or a table's generated columns, are made from. It goes one step: what it names has facts of its own.
 *
 * @param reads every table that a view's definition names, in its filters too
 * @param inputs for each column that is made from others, those others
 * @param understood false for a view whose definition is hidden or cannot be read, so that only names can guide masking
 * @param equalities the texts that a view's definition compares a column of this name with, anywhere in it
 */
public record Derivation(
        Set<TableName> reads,
        Map<String, Set<Input>> inputs,
        boolean understood,
        Map<String, List<String>> equalities) {
    public Derivation(Set<TableName> reads, Map<String, Set<Input>> inputs, boolean understood) {
        this(reads, inputs, understood, Map.of());
    }

    /** That of a table which only stores what it is given. */
    public static final Derivation NONE = new Derivation(Set.of(), Map.of(), true);

    /**
     * A column that another is made from.
     *
     * @param table null where there is only a name to go by: a JSON key, or a column of a function's result
     * @param unchanged whether the other is this column and nothing else
     */
    public record Input(@Nullable TableName table, String column, boolean unchanged) {
        public static Input named(String name) {
            return new Input(null, name, false);
        }

        public Input changed() {
            return new Input(table, column, false);
        }
    }

    public Set<Input> inputsOf(String column) {
        return inputs.getOrDefault(column, Set.of());
    }
}
