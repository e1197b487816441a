package dev.sluice.domain.guard;

import dev.sluice.domain.name.TableName;
import java.util.HashMap;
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
 */
public record Derivation(Set<TableName> reads, Map<String, Set<Input>> inputs, boolean understood) {
    /** That of a table which only stores what it is given. */
    public static final Derivation NONE = new Derivation(Set.of(), Map.of(), true);

    /**
     * A column that another is made from.
     *
     * @param table null where there is only a name to go by: a JSON key, or a column of a function's result
     * @param unchanged whether the other is this column and nothing else
     */
    public record Input(@Nullable TableName table, String column, boolean unchanged, SourceRow row, JsonUse use) {
        public Input(@Nullable TableName table, String column, boolean unchanged) {
            this(table, column, unchanged, SourceRow.ANY, JsonUse.WHOLE);
        }

        public static Input named(String name) {
            return new Input(null, name, false);
        }

        public Input changed() {
            return amongOthers().in(new SourceRow(null, row.equalities()));
        }

        /** As in one branch of a UNION, where it is still a copy in the rows that it reaches. */
        public Input amongOthers() {
            return new Input(table, column, false, row, use);
        }

        public Input in(SourceRow other) {
            return new Input(table, column, unchanged, other, use);
        }

        public Input used(JsonUse next) {
            return new Input(table, column, unchanged, row, use.then(next));
        }

        /** Whether both are copies from one row, so not from the two sides of a self-join. */
        public boolean isBeside(Input other) {
            return row.id() != null && row.id().equals(other.row.id());
        }
    }

    /**
     * What a definition says of the row that an input is read from.
     *
     * @param id tells it from the definition's other rows; null once the input is computed with, as by an aggregate
     * @param equalities for some of the row's columns, the texts that the column must be one of
     */
    public record SourceRow(@Nullable String id, Map<String, List<String>> equalities) {
        public static final SourceRow ANY = new SourceRow(null, Map.of());

        /** The row as it is seen through one more entry of a FROM clause. */
        public SourceRow through(int source) {
            return id == null ? this : new SourceRow(id + "/" + source, equalities);
        }

        public SourceRow fixing(String column, List<String> texts) {
            Map<String, List<String>> more = new HashMap<>(equalities);
            more.put(column, texts);
            return new SourceRow(id, more);
        }
    }

    public Set<Input> inputsOf(String column) {
        return inputs.getOrDefault(column, Set.of());
    }
}
