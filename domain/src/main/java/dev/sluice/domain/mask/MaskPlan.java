package dev.sluice.domain.mask;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a guard knows about masked values in its operation's result. The answer applies the plan to every value, and
 * then masks by key inside what is left, so a plan covers only what a key's name does not show.
 */
public interface MaskPlan {
    /** For a result in which only key names can mark a secret. */
    MaskPlan BY_KEY = new MaskPlan() {};

    /**
     * The positions of the masked columns in a SQL result, from zero.
     *
     * @throws Refusal if the columns are not the ones that the plan expected
     */
    default Set<Integer> maskedColumns(List<Column> columns) {
        return Set.of();
    }

    /** Masks those cells of a SQL row that another of its cells marks as secret, reporting each column that it masks. */
    default List<Value> acrossRow(List<Value> cells, Consumer<String> masked) {
        return cells;
    }

    /**
     * Masks one value that is not a SQL row, reporting each name that it masks.
     *
     * @param key the key of the answer that the value goes under, such as {@code reply}
     */
    default Value apply(String key, Value value, Consumer<String> masked) {
        return value;
    }

    /**
     * Puts pseudonyms in place of the masks that stand for stored, pseudonymized values. It comes after all masking.
     *
     * @param key as for {@link #apply}; for a masked cell of a SQL row, its position
     */
    default Value pseudonymize(String key, Value stored, Value masked, Pseudonyms pseudonyms) {
        return masked;
    }

    /** Whether {@link #apply} does all the masking under this key, because the keys there are the caller's own labels. */
    default boolean masksAll(String key) {
        return false;
    }

    /** Whether an object that {@link #apply} gets is a SQL row, so that masking by key starts inside each of its cells. */
    default boolean takesRows() {
        return false;
    }

    /** The table whose {@code table.column} entries apply to keys; null if the values may come from several. */
    default @Nullable TableName table() {
        return null;
    }

    /** The tables whose {@code unmask} entries exempt a column of the result from {@link SecretText}. */
    default Collection<TableName> sources() {
        TableName table = table();
        return table == null ? Set.of() : Set.of(table);
    }

    /** The plan for a connection that closes some tables. Only a report on the whole server has more to leave out. */
    default MaskPlan closingAllBut(Predicate<TableName> isOpen) {
        return this;
    }

    /** False if whether the server warns could depend on a masked value, as when its column is made narrower. */
    default boolean admitsWarnings() {
        return true;
    }

    /** A database's error text, less anything in it that could be a masked value. */
    default String maskError(String message) {
        return message;
    }
}
