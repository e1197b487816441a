package dev.sluice.domain.sql.tree;

import dev.sluice.domain.name.TableName;
import java.util.List;

/** An entry of FROM. Joins are kept flat: each source is followed by the conditions that join it. */
public sealed interface Source {
    record Table(TableName name, Alias alias) implements Source {}

    record CteUse(int id, Alias alias) implements Source {}

    record Derived(Query query, boolean lateral, Alias alias) implements Source {}

    /** A table function.
     *
     * @param open the index of the bracket before its arguments, or of the one after ROWS FROM
     * @param typed whether the alias defines the columns, as in {@code AS t(id int)} */
    record Function(String name, int open, Expr call, Alias alias, boolean typed) implements Source {}

    /** Joins in brackets. */
    record Group(List<Source> sources, Alias alias) implements Source {}

    /** ON, or a clause such as TABLESAMPLE. */
    record Condition(Expr expr) implements Source {}

    record Using(List<String> columns) implements Source {}

    /** Joins what follows to what came before on every column name that they share. */
    record Natural() implements Source {}

    /** What a source is called.
     *
     * @param name the source's own name if it was given no other; empty if it has none */
    record Alias(String name, List<String> columns) {}
}
