package dev.sluice.domain.sql.tree;

/** Where a change says which rows it touches. */
public sealed interface Reach {
    record Listed(int rows) implements Reach {}

    /** The rows of a query.
     *
     * @param width the number of columns; zero where a {@code *} hides it */
    record Selected(Span query, int width) implements Reach {}

    /** The rows that a filter matches.
     *
     * @param filter the WHERE, ORDER BY and LIMIT clauses */
    record Matched(Span tables, Span filter) implements Reach {}

    /** A range of tokens, without its end. */
    record Span(int from, int to) {}
}
