package dev.sluice.domain.sql;

import dev.sluice.domain.advice.IndexKey.Form;
import dev.sluice.domain.advice.TableSearch.Use;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a condition does with one column, if an index could serve that. The tree keeps no operators, so this looks at the
 * tokens around the name.
 *
 * @param operand the token at which the other side starts or, on the left, ends; -1 if that is surely no column
 */
record Comparison(Use use, Form form, int operand) {
    private static final Set<String> BEFORE_PREDICATES = Words.of("WHERE ON AND OR");
    private static final Set<String> AROUND_CONDITIONS = Words.of("WHERE ON JOIN GROUP ORDER HAVING UNION");
    private static final Set<String> SIGNS = Words.of("= < > ! <= >= <> !=");
    private static final Set<String> RANGES = Words.of("< > <= >=");
    private static final Set<String> FUNCTIONS = Words.of("LOWER UPPER");

    /** For the column whose name starts at a token. */
    static Optional<Comparison> of(int column, Tokens tokens, Placeholders values) {
        int start = column;
        int end = tokens.afterPath(column);
        Form form = Form.PLAIN;
        if (tokens.get(start - 1).is("(")
                && tokens.get(end).is(")")
                && tokens.get(start - 2).in(FUNCTIONS)) {
            form = tokens.get(start - 2).is("LOWER") ? Form.LOWER : Form.UPPER;
            start -= 2;
            end++;
        }
        Comparison found = startsPredicate(start, tokens)
                ? onTheLeft(end, form, tokens, values)
                : onTheRight(start, end, form, tokens);
        return found == null ? Optional.empty() : found.within(start, tokens);
    }

    private static @Nullable Comparison onTheLeft(int end, Form form, Tokens tokens, Placeholders values) {
        int operand = end;
        while (tokens.get(operand).in(SIGNS)) {
            operand++;
        }
        Token word = tokens.get(end);
        if (word.is("IN") || (word.is("=") && tokens.get(operand).is("ANY"))) {
            return new Comparison(Use.LISTED, form, -1);
        }
        if (word.is("BETWEEN")) {
            return new Comparison(Use.RANGE, form, -1);
        }
        if (word.is("IS") && tokens.get(end + 1).is("NULL")) {
            return new Comparison(Use.EQUAL, form, -1);
        }
        String pattern = word.is("LIKE") && form == Form.PLAIN ? values.text(end + 1) : null;
        if (pattern != null && !pattern.isEmpty() && "%_".indexOf(pattern.charAt(0)) < 0) {
            return new Comparison(Use.RANGE, Form.PREFIX, -1);
        }
        return bySign(tokens.source(end, operand), form, operand);
    }

    private static @Nullable Comparison onTheRight(int start, int end, Form form, Tokens tokens) {
        int sign = start;
        while (tokens.get(sign - 1).in(SIGNS)) {
            sign--;
        }
        boolean ends = !tokens.get(end).is(Token.Kind.SYMBOL) || tokens.get(end).is(")");
        return ends ? bySign(tokens.source(sign, start), form, sign - 1) : null;
    }

    private static @Nullable Comparison bySign(String sign, Form form, int operand) {
        if (sign.equals("=")) {
            return new Comparison(Use.EQUAL, form, operand);
        }
        return RANGES.contains(sign) ? new Comparison(Use.RANGE, form, operand) : null;
    }

    private static boolean startsPredicate(int at, Tokens tokens) {
        return tokens.get(at - 1).is("(")
                ? startsPredicate(at - 1, tokens)
                : tokens.get(at - 1).in(BEFORE_PREDICATES);
    }

    /** Goes out through the brackets to its WHERE or ON. No index serves what stands under NOT or CASE, or in a call. */
    private Optional<Comparison> within(int start, Tokens tokens) {
        boolean alternative = false;
        int first = start;
        int last = start;
        while (true) {
            while (first > 0
                    && !tokens.get(first - 1).is("(")
                    && !tokens.get(first - 1).in(AROUND_CONDITIONS)) {
                first = tokens.partner(first - 1);
            }
            while (last < tokens.size()
                    && !tokens.get(last).is(")")
                    && !tokens.get(last).in(AROUND_CONDITIONS)) {
                last = tokens.after(last);
            }
            for (int at = first; at < last; at = tokens.after(at)) {
                alternative |= tokens.get(at).is("OR");
                if (tokens.get(at).is("CASE") && at < start) {
                    return Optional.empty();
                }
            }
            if (!tokens.get(first - 1).is("(")) {
                boolean filters = tokens.get(first - 1).is("WHERE")
                        || tokens.get(first - 1).is("ON");
                return Optional.of(alternative ? new Comparison(Use.ALTERNATIVE, form, operand) : this)
                        .filter(_ -> filters);
            }
            if (!startsPredicate(--first, tokens)) {
                return Optional.empty();
            }
            last = tokens.after(first);
        }
    }
}
