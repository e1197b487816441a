package dev.sluice.domain.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression, reduced to what it reads. Any word that might be a column is listed as one.
 *
 * @param span its tokens; empty if it was put together from several places
 */
public record Expr(List<Ref> columns, List<Subquery> subqueries, Reach.Span span) {
    public static final Expr EMPTY = new Expr(List.of(), List.of());

    public Expr(List<Ref> columns, List<Subquery> subqueries) {
        this(columns, subqueries, Reach.Span.NONE);
    }

    /**
     * A name that may be a column.
     *
     * @param name null for {@code table.*}
     * @param at the index of its first token
     * @param test null unless that is all that is done with its value
     */
    public record Ref(
            @Nullable String table,
            @Nullable String name,
            Use use,
            int at,
            @Nullable Test test) {
        public Ref(@Nullable String table, @Nullable String name, Use use, int at) {
            this(table, name, use, at, null);
        }
    }

    /**
     * A use that tells only whether values are equal.
     *
     * @param operand the index of the other side: a constant, a column's first token, or the bracket after IN
     */
    public record Test(Kind kind, int operand) {
        public enum Kind {
            EQUAL,
            UNEQUAL,
            IN_QUERY,
            COUNTED_DISTINCTLY
        }
    }

    public enum Use {
        VALUE,
        /** Only whether it is NULL matters: {@code IS NULL} or {@code count(column)}. */
        PRESENCE
    }

    /** A query inside an expression.
     *
     * @param exists whether only the existence of its rows matters
     * @param at the index of its first token */
    public record Subquery(Query query, boolean exists, int at) {}
}
