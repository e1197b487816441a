package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.JsonUse;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Reach.Span;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a view's definition for fixed keys and for uses of JSON, by the rules that hold for a caller's statement. */
public final class DefinitionText {
    private final Tokens tokens;
    private final Conditions conditions;
    private final FixedKeys fixed;
    private final boolean hasSubtotals;

    public DefinitionText(Tokens tokens) {
        this.tokens = tokens;
        this.conditions = new Conditions(
                tokens,
                at -> tokens.get(at).is(Token.Kind.STRING)
                        ? Value.of(tokens.get(at).text())
                        : null);
        this.fixed = new FixedKeys(conditions, new KeyTests(conditions, true));
        this.hasSubtotals = KeyedValues.hasSubtotals(tokens);
    }

    /** If so, a row may have NULL in place of a key, and keep its value. */
    public boolean hasSubtotals() {
        return hasSubtotals;
    }

    /** The conditions that no row of one of the sources gets past unless it meets them. */
    public List<Expr> filtering(List<Source> sources, int index, List<Expr> clauses) {
        return fixed.filtering(sources, index, clauses);
    }

    /** The columns of a source that the filters fix, each with the texts that it must be one of. */
    public Map<String, List<String>> fixedBy(List<Expr> filters, String alias, List<String> columns) {
        Map<String, List<String>> found = new HashMap<>();
        if (filters.stream().map(Expr::span).flatMap(this::tokensOf).anyMatch(token -> token.is(Token.Kind.STRING))) {
            columns.forEach(column -> found.put(column, fixed.of(alias, column, List.of(), filters)));
        }
        found.values().removeIf(List::isEmpty);
        return found;
    }

    /** The same for the columns by which CASE, IF or FILTER chooses this one. */
    public Map<String, List<String>> choosing(Expr.Ref value) {
        Map<String, List<String>> found = new HashMap<>();
        fixed.choice(value)
                .ifPresent(choice -> tokensOf(choice.span())
                        .filter(Token::isName)
                        .forEach(name -> found.put(name.text(), choice.texts().apply(name.text()))));
        found.values().removeIf(List::isEmpty);
        return found;
    }

    public JsonUse use(Expr expr, Expr.Ref column) {
        return use(expr, new Span(column.at(), tokens.afterPath(Math.max(0, column.at()))));
    }

    public JsonUse use(Expr expr, Expr.Subquery subquery) {
        return use(expr, new Span(subquery.at(), tokens.after(subquery.at())));
    }

    private JsonUse use(Expr expr, Span operand) {
        return expr.span().holds(operand.from())
                ? new DocumentUse(conditions, expr.span(), operand).summary()
                : JsonUse.WHOLE;
    }

    /** Whether the function turns an object into rows, with the key in its first column. */
    public static boolean givesEntries(String function) {
        return EntryFunctions.NAMES.contains(function);
    }

    private Stream<Token> tokensOf(Span span) {
        return IntStream.range(span.from(), span.to()).mapToObj(tokens::get);
    }
}
