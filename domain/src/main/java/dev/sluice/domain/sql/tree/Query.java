package dev.sluice.domain.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Terms joined by set operations, with the clauses that apply to them all.
 *
 * @param comparesRows whether any set operation is other than UNION ALL
 * @param limits LIMIT, OFFSET and the like
 */
public record Query(List<Cte> ctes, List<Term> terms, boolean comparesRows, List<Key> order, List<Expr> limits) {

    /**
     * A common table expression.
     *
     * @param id tells it from others of the same name in the statement
     * @param traversal its SEARCH and CYCLE clauses, which read its columns and add more
     */
    public record Cte(
            int id,
            List<String> columns,
            Query body,
            @Nullable Expr traversal) {}

    /**
     * An entry of ORDER BY, GROUP BY or DISTINCT ON.
     *
     * @param name set where the entry is one bare name, which may be that of an output column
     * @param positions the output columns that it names by number, from one
     * @param single whether the entry is one token and its direction
     */
    public record Key(Expr expr, @Nullable String name, List<Integer> positions, boolean single, Form form) {
        public enum Form {
            /** A column or a position, and nothing else. */
            BARE,
            /** The same with ASC, DESC or NULLS. */
            DIRECTED,
            EXPRESSION
        }

        /** Stands for a position that the text does not show, such as a parameter. */
        public static final int ANY_POSITION = -1;
    }

    public static Query of(Term term) {
        return new Query(List.of(), List.of(term), false, List.of(), List.of());
    }

    /** The change that this is, if it is one. */
    public Term.@Nullable Change change() {
        return terms.getFirst() instanceof Term.Change change ? change : null;
    }

    public boolean isOrdered() {
        return !order.isEmpty()
                || (terms.size() == 1
                        && switch (terms.getFirst()) {
                            case Term.Nested(Query inner) -> inner.isOrdered();
                            case Term.Select select -> select.from().isEmpty();
                            case Term.Values _ -> true;
                            case Term.Change _ -> false;
                        });
    }
}
