package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.session.Consequence.Loss;
import dev.sluice.adapter.sql.session.Consequence.Search;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.DdlAction;
import dev.sluice.domain.sql.dialect.Dialect;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What DDL does on one engine. It reads the catalog, and leaves the counting of rows to its caller. */
public interface DdlCatalog {
    /**
     * What follows from one action. Most have no consequence, and must cost no query.
     *
     * @param masked whether a column is masked. Then no search may depend on its values, but for whether they are NULL.
     */
    List<Consequence> consequences(DdlAction action, Predicate<Column> masked);

    Dialect dialect();

    /** Whether a query that calls these functions is sure to do nothing but read. */
    boolean onlyRead(Set<String> functions);

    /** Keeps other writers off a table until the transaction ends, if the engine can do so and then run DDL. */
    default void holdStill(TableName table) {}

    /** What a statement that has just failed left behind, and how to remove it; empty if nothing. */
    default String leftBehind(DdlAction.BuildIndex build) {
        return "";
    }

    default String quote(String name) {
        return dialect().quote(name);
    }

    default String quote(TableName table) {
        return dialect().quote(table);
    }

    /** A search for the rows that have a value in a column. */
    default String valuesOf(TableName table, String column) {
        return quote(table) + " WHERE " + quote(column) + " IS NOT NULL";
    }

    /** What an action destroys by the standard alone, where no other table shares in it. */
    default List<Consequence> plainLosses(DdlAction action) {
        return switch (action) {
            case DdlAction.Truncate truncate -> allRows(truncate.tables());
            case DdlAction.DropTables drop -> allRows(drop.tables());
            case DdlAction.DropColumn drop ->
                List.of(Loss.ofValues(
                        drop.table(), Effect.Change.DELETE, Search.exactly(valuesOf(drop.table(), drop.column()))));
            case DdlAction.MoveRows(TableName table, TableName heldIn) ->
                List.of(
                        Loss.ofRows(table, Search.exactly(quote(heldIn))),
                        new Consequence.Remark("The rows that leave " + table.name() + " are kept in another table."));
            default -> List.of();
        };
    }

    private List<Consequence> allRows(List<TableName> tables) {
        return tables.stream()
                .distinct()
                .<Consequence>map(table -> Loss.ofRows(table, Search.exactly(quote(table))))
                .toList();
    }

    /** Whether a temporary table of this name could be found in place of anything else. */
    default boolean isTaken(TableName name) {
        return true;
    }
}
