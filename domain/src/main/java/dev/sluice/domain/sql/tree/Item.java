package dev.sluice.domain.sql.tree;

import org.jspecify.annotations.Nullable;

/** An entry of a select list or of RETURNING. */
public sealed interface Item {
    record Star(@Nullable String table) implements Item {}

    /** A column and nothing else. */
    record Plain(Expr.Ref column, @Nullable String alias) implements Item {}

    /** {@code left(column, n)} or the like, which keeps the start of a text. */
    record Prefix(Expr.Ref column, @Nullable String alias) implements Item {}

    /** A subquery and nothing else. */
    record Scalar(Query query, @Nullable String alias) implements Item {}

    /** A call with no alias, whose result takes the function's name. */
    record Called(Expr expr, String function, Reach.Span span) implements Item {}

    /** {@code (expr).*}, which gives any number of columns. The span ends before the dot. */
    record Expanded(Expr expr, Reach.Span span) implements Item {}

    /**
     * Any other expression.
     *
     * @param surelyNamed false where the alias may be the expression's last word, as in {@code interval '1' day}
     */
    record Computed(Expr expr, @Nullable String alias, boolean surelyNamed, Reach.Span span) implements Item {}
}
