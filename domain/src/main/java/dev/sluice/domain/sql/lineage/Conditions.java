package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Reach.Span;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the simplest conditions off a statement's tokens, since an expression has no tree of its operators.
 *
 * @param constants the string that is written at a token's index, or the value that is bound to it
 */
record Conditions(Tokens tokens, IntFunction<@Nullable Value> constants) {
    private static final Set<String> LOOSER = Words.of("OR XOR :=");
    private static final Set<String> UNITS = Words.of("SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR");

    private static final Set<String> IN_QUERIES = Words.of("SELECT VALUES TABLE UNION INTERSECT EXCEPT ORDER LIMIT ,");

    /** The parts that must all be true for the whole to be. */
    List<Span> conjuncts(Span whole) {
        if (tokens.get(whole.from()).is("(") && tokens.after(whole.from()) == whole.to()) {
            return isQuery(whole) ? List.of(whole) : conjuncts(new Span(whole.from() + 1, whole.to() - 1));
        }
        List<Span> parts = new ArrayList<>();
        int start = whole.from();
        int betweens = 0;
        for (int at = start; at < whole.to(); at = tokens.after(at)) {
            Token token = tokens.get(at);
            if (isLooserThanAnd(token)) {
                return List.of(whole);
            } else if (opensUnbracketed(at)) {
                betweens = Integer.MAX_VALUE / 2;
            } else if (token.is("BETWEEN")) {
                betweens++;
            } else if (token.is("AND") && betweens > 0) {
                betweens--;
            } else if (token.is("AND")) {
                parts.addAll(conjuncts(new Span(start, at)));
                start = at + 1;
            }
        }
        parts.addAll(start == whole.from() ? List.of(whole) : conjuncts(new Span(start, whole.to())));
        return parts;
    }

    /** The parts of which one must be true for the whole to be. */
    List<Span> alternatives(Span whole) {
        List<Span> parts = new ArrayList<>();
        int start = whole.from();
        for (int at = start; at < whole.to(); at = tokens.after(at)) {
            Token token = tokens.get(at);
            if (token.is("OR")) {
                parts.add(new Span(start, at));
                start = at + 1;
            } else if (isLooserThanAnd(token) || opensUnbracketed(at)) {
                return List.of(whole);
            }
        }
        parts.add(new Span(start, whole.to()));
        return parts;
    }

    private boolean isLooserThanAnd(Token token) {
        return token.in(LOOSER) || (token.is("|") && tokens.dialect().has(Quirk.PIPES_AS_OR));
    }

    /** A column may be called end or day, so all that follows stays in one part. Only {@code INTERVAL 7 DAY} surely ends. */
    private boolean opensUnbracketed(int at) {
        if (!tokens.get(at).is("INTERVAL") || !tokens.dialect().has(Quirk.INTERVAL_EXPRESSIONS)) {
            return tokens.get(at).is("CASE");
        }
        int amount = tokens.get(at + 1).is("-") ? at + 2 : at + 1;
        Token first = tokens.get(amount);
        boolean whole = first.is("(")
                || first.is(Token.Kind.NUMBER)
                || first.is(Token.Kind.STRING)
                || first.is(Token.Kind.PLACEHOLDER);
        return !whole || !tokens.get(tokens.after(amount)).in(UNITS);
    }

    private boolean isQuery(Span bracketed) {
        for (int at = bracketed.from() + 1; at < bracketed.to() - 1; at = tokens.after(at)) {
            if (tokens.get(at).in(IN_QUERIES)) {
                return true;
            }
        }
        return false;
    }

    /** The text that is written or bound at a token. Not {@code x'70'} and its kin, whose meaning the engine decides. */
    @Nullable
    String text(int at) {
        boolean plain = tokens.get(at).is(Token.Kind.PLACEHOLDER)
                || (tokens.get(at).is(Token.Kind.STRING)
                        && "'\"".indexOf(tokens.source(at, at + 1).charAt(0)) >= 0);
        return plain && constants.apply(at) instanceof Value.Text(String text) ? text : null;
    }

    /** The index after a constant, and after a cast that cannot change it. */
    int afterText(int at) {
        return tokens.get(at + 1).is("::") && tokens.get(at + 2).is("TEXT") ? at + 3 : at + 1;
    }

    /**
     * The texts of {@code = 'a'}, {@code IN ('a', 'b')} or {@code = ANY (ARRAY['a', 'b'])}, if the span is exactly that;
     * otherwise none.
     */
    List<String> equalTexts(Span span) {
        int from = span.from();
        if (tokens.get(from).is("IN")) {
            return isBracketed("(", from + 1, span.to()) ? texts(from + 2, span.to() - 1, true) : List.of();
        }
        if (!tokens.get(from).is("=")) {
            return List.of();
        }
        return tokens.get(from + 1).is("ANY") && isBracketed("(", from + 2, span.to())
                ? arrayTexts(from + 3, span.to() - 1)
                : texts(from + 1, span.to(), false);
    }

    /** An array that is built of texts, or bound as a list of them. Not {@code '{a,b}'}, which only the engine can read. */
    private List<String> arrayTexts(int from, int to) {
        boolean cast = to - from > 4
                && tokens.get(to - 4).is("::")
                && tokens.get(to - 3).is("TEXT")
                && isBracketed("[", to - 2, to);
        int end = cast ? to - 4 : to;
        if (tokens.get(from).is("ARRAY") && isBracketed("[", from + 1, end)) {
            return texts(from + 2, end - 1, true);
        }
        return end == from + 1
                        && constants.apply(from) instanceof Value.Arr(List<Value> items)
                        && items.stream().allMatch(Value.Text.class::isInstance)
                ? items.stream().flatMap(Value::strings).toList()
                : List.of();
    }

    private boolean isBracketed(String open, int from, int to) {
        return tokens.get(from).is(open) && tokens.after(from) == to;
    }

    private List<String> texts(int from, int end, boolean list) {
        List<String> texts = new ArrayList<>();
        for (int at = from; at < end; at = afterText(at) + 1) {
            String text = text(at);
            if (text == null
                    || !(afterText(at) == end
                            || (list && tokens.get(afterText(at)).is(",")))) {
                return List.of();
            }
            texts.add(text);
        }
        return texts;
    }
}
