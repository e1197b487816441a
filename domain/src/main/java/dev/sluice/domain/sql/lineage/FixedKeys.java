package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lineage.KeyTests.TestedKey;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Reach.Span;
import dev.sluice.domain.sql.tree.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the equality that every row of a source must pass, as in {@code WHERE meta_key = 'nickname'}. */
record FixedKeys(Conditions conditions, KeyTests tests) {
    private static final Set<String> END_JOIN = Words.of("JOIN STRAIGHT_JOIN ON USING , FROM (");
    private static final Set<String> END_CASE = Words.of("CASE END (");
    private static final Set<String> AFTER_BRANCH = Words.of("WHEN ELSE END");
    private static final Set<String> CHOOSE_BY_FIRST = Words.of("IF IIF");
    private static final Set<String> OTHER_JOINS = Words.of("RIGHT FULL CROSS NATURAL");
    private static final Set<String> JOIN_KINDS = Words.of("RIGHT FULL CROSS NATURAL LEFT INNER OUTER");
    private static final Set<String> AGGREGATES = Words.of("MAX MIN SUM AVG COUNT GROUP_CONCAT");

    /** A comparison of a column with a constant has no more tokens than {@code m . value NOT LIKE 'a'}. */
    private static final int LONGEST_COMPARISON = 6;

    /**
     * The condition under which a value is chosen.
     *
     * @param texts gives, for a column's name, the texts that the condition fixes it to
     */
    record Choice(Span span, Function<String, List<String>> texts) {}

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
        // SQLite takes these words in any order: RIGHT LEFT JOIN is a full join.
        for (int kind = at - 1; tokens.get(kind).in(JOIN_KINDS); kind--) {
            if (tokens.get(kind).in(OTHER_JOINS)
                    || (leftSide && tokens.get(kind).is("LEFT"))) {
                return false;
            }
        }
        return tokens.get(on).is("ON") && tokens.get(at).is("JOIN");
    }

    /**
     * The texts that the key must be one of; none if it is not fixed. Engines mostly test in the order written, so the
     * equality must come before anything that could fail on another key's value: whether it failed would tell of it.
     */
    List<String> of(String alias, String key, List<String> values, List<Expr> filters) {
        return among(
                new TestedKey(alias, key, true),
                values,
                filters.stream()
                        .flatMap(filter -> conditions.conjuncts(filter.span()).stream())
                        .toList());
    }

    private List<String> among(TestedKey key, List<String> values, List<Span> conjuncts) {
        for (Span part : conjuncts) {
            List<String> texts = inEachAlternative(key, values, part);
            if (!texts.isEmpty() || mayFailOn(key.alias(), values, part)) {
                return texts;
            }
        }
        return List.of();
    }

    private List<String> inEachAlternative(TestedKey key, List<String> values, Span part) {
        List<Span> alternatives = conditions.alternatives(part);
        if (alternatives.size() == 1) {
            return tests.texts(key, part);
        }
        List<String> texts = new ArrayList<>();
        for (Span alternative : alternatives) {
            List<String> own = among(key, values, conditions.conjuncts(alternative));
            if (own.isEmpty()) {
                return own;
            }
            texts.addAll(own);
        }
        return texts;
    }

    /** Finds the CASE, IF or FILTER that gives this value, and nothing made from it, only in some rows. */
    Optional<Choice> choice(Expr.Ref value) {
        Tokens tokens = conditions.tokens();
        if (value.at() < 2 || (value.table() == null && mayMeanAliases(value.at()))) {
            return Optional.empty();
        }
        Span given = withCasts(new Span(value.at(), tokens.afterPath(value.at())));
        int before = given.from() - 1;
        Token after = tokens.get(given.to());
        if (tokens.get(before).is("THEN") && after.in(AFTER_BRANCH)) {
            return branch(value, before);
        }
        if (tokens.get(before).is("(")
                && after.is(")")
                && tokens.get(given.to() + 1).is("FILTER")) {
            return Optional.of(under(value, new Span(given.to() + 4, tokens.partner(given.to() + 2))));
        }
        int open = before - 1;
        while (open > 0 && !tokens.get(open).is("(") && !tokens.get(open).is(",")) {
            open = Math.min(open, tokens.partner(open)) - 1;
        }
        boolean second =
                tokens.get(before).is(",") && after.is(",") && tokens.get(open).is("(");
        return second
                        && tokens.get(open - 1).in(CHOOSE_BY_FIRST)
                        && !tokens.get(open - 2).is(".")
                ? Optional.of(under(value, new Span(open + 1, before)))
                : Optional.empty();
    }

    /** In MySQL's HAVING, outside an aggregate, {@code SELECT 'blogname' AS option_name} takes the place of the key. */
    private boolean mayMeanAliases(int from) {
        Tokens tokens = conditions.tokens();
        for (int at = from; at > 0; at = Math.min(at, tokens.partner(at)) - 1) {
            Token token = tokens.get(at);
            boolean aggregated = token.is("(")
                    && tokens.get(at - 1).in(AGGREGATES)
                    && !tokens.get(at - 2).is(".");
            if (aggregated || token.is("SELECT") || token.is("HAVING")) {
                return token.is("HAVING");
            }
        }
        return false;
    }

    /** PostgreSQL prints the casts that it has added: {@code (m.value)::text}. */
    private Span withCasts(Span value) {
        Tokens tokens = conditions.tokens();
        if (!tests.printed()) {
            return value;
        }
        int open = value.from() - 1;
        boolean bracketed = tokens.get(open).is("(")
                && tokens.get(value.to()).is(")")
                && (!tokens.get(open - 1).isName() || tokens.get(open - 1).is("THEN"));
        int end = bracketed ? value.to() + 1 : value.to();
        while (tokens.get(end).is("::") || tokens.get(end).is("VARYING")) {
            end += tokens.get(end).is("::") ? 2 : 1;
        }
        return new Span(bracketed ? open : value.from(), end);
    }

    private Optional<Choice> branch(Expr.Ref value, int then) {
        Tokens tokens = conditions.tokens();
        int when = then;
        int start = then;
        while (start > 0 && !tokens.get(start).in(END_CASE)) {
            when = when == then && tokens.get(start).is("WHEN") ? start : when;
            start = Math.min(start, tokens.partner(start)) - 1;
        }
        if (!tokens.get(start).is("CASE")) {
            return Optional.empty();
        }
        int subject = start + 1;
        if (tokens.get(subject).is("WHEN")) {
            return Optional.of(under(value, new Span(when + 1, then)));
        }
        // The subject must be the key: in CASE false WHEN key = 'a', the branch is taken for every other one.
        return Optional.ofNullable(conditions.afterText(when + 1) == then ? conditions.text(when + 1) : null)
                .map(text -> new Choice(new Span(subject, then), name -> {
                    int end = tests.after(beside(value, name), subject);
                    return end > 0 && tokens.get(end).is("WHEN") ? List.of(text) : List.of();
                }));
    }

    private Choice under(Expr.Ref value, Span condition) {
        return new Choice(condition, name -> among(beside(value, name), List.of(), conditions.conjuncts(condition)));
    }

    private static TestedKey beside(Expr.Ref value, String name) {
        return new TestedKey(Objects.requireNonNullElse(value.table(), ""), name, value.table() == null);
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
