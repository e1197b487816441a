package dev.sluice.domain.sql.tree;

import org.jspecify.annotations.Nullable;

/** An entry of a select list or of RETURNING. */
public sealed interface Item {
    record Star(@Nullable String table) implements Item {}

    /** A column and nothing else. */
    record Plain(Expr.Ref column, @Nullable String alias) implements Item {}

    /** {@code left(column, n)}, which keeps the start of a text. */
    record Prefix(Expr.Ref column, @Nullable String alias) implements Item {}

    /** A subquery and nothing else. */
    record Scalar(Query query, @Nullable String alias) implements Item {}

    /**
     * A call and nothing else. With no alias, its result takes the function's name.
     *
     * @param open the index of the bracket before its arguments
     */
    record Called(
            Expr expr, String function, int open, @Nullable String alias) implements Item {}

    /**
     * {@code (expr).*}, which gives any number of columns.
     *
     * @param from the index of the first token of a column or call that is all of expr; otherwise -1
     */
    record Expanded(Expr expr, int from) implements Item {}

    /**
     * Any other expression.
     *
     * @param surelyNamed false where the alias may be the expression's last word, as in {@code interval '1' day}
     */
    record Computed(Expr expr, @Nullable String alias, boolean surelyNamed) implements Item {}
}
