package dev.sluice.domain.sql.tree;

import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a statement names or does at any depth, gathered while it is read. */
public record Mentions(
        Set<TableName> tables,
        Set<TableName> written,
        Set<TableName> locked,
        Set<String> schemas,
        List<Call> calls,
        List<Term.Change> changes,
        Set<Clause> clauses) {

    /**
     * A function or procedure.
     *
     * @param name in lower case
     * @param open the index of the bracket before its arguments; -1 where it is written as a field
     */
    public record Call(@Nullable String schema, String name, int open) {}

    public enum Clause {
        ROW_LOCK,
        NEXT_VALUE,
        SELECT_INTO,
        /** The table that it creates or drops is a temporary one. */
        TEMPORARY,
        /** It changes who may do what, or adds an extension. */
        PRIVILEGES,

        /** A function in FROM. */
        TABLE_FUNCTION,
        /** {@code @n := 1} */
        ASSIGNMENT
    }

    public Mentions() {
        this(
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                EnumSet.noneOf(Clause.class));
    }

    public TableName reads(TableName table) {
        tables.add(table);
        return table;
    }

    public TableName writes(TableName table) {
        written.add(table);
        return reads(table);
    }
}
