package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Reach.Span;
import dev.sluice.domain.sql.tree.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the equality that every row of a source must pass, as in {@code WHERE meta_key = 'nickname'}. */
record FixedKeys(Conditions conditions) {
    private static final Set<String> END_JOIN = Words.of("JOIN STRAIGHT_JOIN ON USING , FROM (");
    private static final Set<String> END_CASE = Words.of("CASE END (");
    private static final Set<String> AFTER_BRANCH = Words.of("WHEN ELSE END");
    private static final Set<String> OTHER_JOINS = Words.of("RIGHT FULL CROSS NATURAL");

    /** A comparison of a column with a constant has no more tokens than {@code m . value NOT LIKE 'a'}. */
    private static final int LONGEST_COMPARISON = 6;

    /** The conditions that no row of one of the sources gets past unless it meets them. */
    List<Expr> filtering(List<Source> sources, int index, List<Expr> clauses) {
        List<Expr> filters = new ArrayList<>();
        // The ON that joins it, unless that keeps its unmatched rows. The first table has none, but shares the
        // second's.
        int on = Math.max(index, 1) + 1;
        if (on < sources.size()
                && sources.get(on) instanceof Source.Condition(Expr condition)
                && !(sources.get(on - 1) instanceof Source.Condition)
                && dropsUnmatched(condition.span().from() - 1, index == 0)) {
            filters.add(condition);
        }
        clauses.stream()
                .filter(clause ->
                        conditions.tokens().get(clause.span().from() - 1).is("WHERE"))
                .forEach(filters::add);
        return filters;
    }

    private boolean dropsUnmatched(int on, boolean leftSide) {
        Tokens tokens = conditions.tokens();
        int at = on - 1;
        while (at > 0 && !tokens.get(at).in(END_JOIN)) {
            at = Math.min(at, tokens.partner(at)) - 1;
        }
        int kind = tokens.get(at - 1).is("OUTER") ? at - 2 : at - 1;
        return tokens.get(on).is("ON")
                && tokens.get(at).is("JOIN")
                && !tokens.get(kind).in(OTHER_JOINS)
                && !(leftSide && tokens.get(kind).is("LEFT"));
    }

    /**
     * The texts that the key must be one of; none if it is not fixed. Engines mostly test in the order written, so the
     * equality must come before anything that could fail on another key's value: whether it failed would tell of it.
     */
    List<String> of(String alias, String key, List<String> values, List<Expr> filters) {
        for (Expr filter : filters) {
            for (Span part : conditions.conjuncts(filter.span())) {
                List<String> texts = compared(alias, key, part);
                if (!texts.isEmpty()) {
                    return texts;
                }
                if (mayFailOn(alias, values, part)) {
                    return List.of();
                }
            }
        }
        return List.of();
    }

    /** The texts in {@code CASE WHEN key = 'a' THEN value END}, where the value is all that its branch gives; or none. */
    List<String> choosing(Expr.Ref value, String key) {
        Tokens tokens = conditions.tokens();
        int then = value.at() - 1;
        int when = then;
        int start = then;
        while (start > 0 && !tokens.get(start).in(END_CASE)) {
            when = when == then && tokens.get(start).is("WHEN") ? start : when;
            start = Math.min(start, tokens.partner(start)) - 1;
        }
        // In CASE false WHEN key = 'a', the branch is taken for every other key.
        boolean searched = tokens.get(start).is("CASE") && tokens.get(start + 1).is("WHEN");
        return searched
                        && tokens.get(then).is("THEN")
                        && tokens.get(tokens.afterPath(value.at())).in(AFTER_BRANCH)
                        && (value.table() != null) == tokens.get(when + 2).is(".")
                ? compared(Objects.requireNonNullElse(value.table(), ""), key, new Span(when + 1, then))
                : List.of();
    }

    private List<String> compared(String alias, String key, Span part) {
        Tokens tokens = conditions.tokens();
        int afterName = afterColumn(alias, key, part.from());
        if (afterName > 0) {
            return conditions.equalTexts(new Span(afterName, part.to()));
        }
        String text = conditions.text(part.from());
        int sign = conditions.afterText(part.from());
        return text != null && tokens.get(sign).is("=") && afterColumn(alias, key, sign + 1) == part.to()
                ? List.of(text)
                : List.of();
    }

    /** The index after the column, if it is named here beyond doubt; otherwise zero. */
    private int afterColumn(String alias, String column, int at) {
        Tokens tokens = conditions.tokens();
        boolean qualified = tokens.get(at + 1).is(".");
        int name = qualified ? at + 2 : at;
        boolean named = tokens.get(at).isName()
                && tokens.get(name).isName()
                && (!qualified || tokens.get(at).text().equals(alias))
                && isSameName(tokens.get(name).text(), column, tokens.dialect().has(Quirk.EXACT_COLUMN_NAMES));
        return named ? name + 1 : 0;
    }

    static boolean isSameName(@Nullable String written, String column, boolean exact) {
        return column.equals(written)
                || (!exact && written != null && ResultColumn.isPlain(written) && column.equalsIgnoreCase(written));
    }

    private boolean mayFailOn(String alias, List<String> values, Span part) {
        Tokens tokens = conditions.tokens();
        boolean named = false;
        boolean computes = part.to() - part.from() > LONGEST_COMPARISON + 1;
        for (int at = part.from(); at < part.to(); at++) {
            String word = tokens.get(at).text();
            named |= tokens.get(at).isName()
                    && values.stream().anyMatch(word::equalsIgnoreCase)
                    && (!tokens.get(at - 1).is(".") || tokens.get(at - 2).text().equalsIgnoreCase(alias));
            computes |= tokens.get(at).is("::")
                    || tokens.get(at).is("/")
                    || (tokens.get(at).is("(") && !tokens.get(at - 1).is("IN"));
        }
        return named && computes;
    }
}
