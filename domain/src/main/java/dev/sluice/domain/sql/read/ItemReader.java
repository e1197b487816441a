package dev.sluice.domain.sql.read;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads select lists and sort keys, and recognises the few shapes that pass a column on unchanged. */
final class ItemReader {
    private static final Set<String> NEVER_ALIASES = Words.of("NULL END ISNULL NOTNULL");
    private static final Set<String> BEFORE_START = Words.of(", FROM");
    private static final Set<String> DIRECTIONS = Words.of("ASC DESC NULLS");
    /** Brackets after these words still hold positions. SQLite looks through its likelihood functions. */
    private static final Set<String> KEEP_POSITIONS =
            Words.of("ROLLUP CUBE GROUPING SETS ROW LIKELY UNLIKELY LIKELIHOOD ( + -");

    private final StatementReading reading;
    private final Tokens in;

    ItemReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    List<Item> items() {
        List<Item> items = new ArrayList<>();
        if (!reading.boundaries.endsExpression()) {
            do {
                items.add(item());
            } while (in.accept(","));
        }
        return items;
    }

    private Item item() {
        int from = in.position();
        if (in.accept("*")) {
            return new Item.Star(null);
        }
        Expr expr = reading.expressions.read();
        int to = in.position();
        if (to == from) {
            throw in.unexpected("an expression");
        }
        String alias = null;
        if (to - from > 2 && in.get(to - 2).is("AS")) {
            alias = in.get(to - 1).text();
            to -= 2;
        } else if (to - from > 1 && isBareAlias(to - 1)) {
            alias = in.get(--to).text();
            if (!expr.columns().isEmpty() && expr.columns().getLast().at() == to) {
                expr = new Expr(expr.columns().subList(0, expr.columns().size() - 1), expr.subqueries());
            }
        }
        return shape(new Expr(expr.columns(), expr.subqueries(), new Reach.Span(from, to)), from, to, alias);
    }

    private boolean isBareAlias(int at) {
        Token token = in.get(at);
        Token before = in.get(at - 1);
        boolean quotedAlias = token.is(Token.Kind.STRING) && reading.dialect.has(Quirk.STRING_ALIASES);
        if (!(in.isName(at) || quotedAlias) || token.in(NEVER_ALIASES)) {
            return false;
        }
        if (before.is(Token.Kind.SYMBOL)) {
            return before.is("]")
                    || (before.is(")") && !in.get(in.partner(at - 1) - 1).is("OPERATOR"));
        }
        return !before.in(SyntaxWords.OPERATORS);
    }

    private Item shape(Expr expr, int start, int end, @Nullable String alias) {
        if (in.get(end - 1).is("*") && in.get(end - 2).is(".")) {
            return isPath(start, end - 2)
                    ? new Item.Star(in.get(end - 3).text())
                    : new Item.Expanded(expr, new Reach.Span(start, end - 2));
        }
        if (expr.subqueries().size() == 1 && in.after(start) == end && reading.boundaries.opensQuery(start)) {
            return new Item.Scalar(expr.subqueries().getFirst().query(), alias);
        }
        int from = start;
        int to = end;
        while (in.get(from).is("(") && in.after(from) == to) {
            from++;
            to--;
        }
        if (expr.columns().size() == 1 && expr.subqueries().isEmpty()) {
            Expr.Ref column = expr.columns().getFirst();
            if (isPath(from, to)) {
                return new Item.Plain(column, alias);
            }
        }
        if (isPrefix(from, to) && !expr.columns().isEmpty()) {
            return new Item.Prefix(expr.columns().getFirst(), alias);
        }
        Reach.Span span = new Reach.Span(from, to);
        if (in.get(to - 1).is("*")) {
            return new Item.Expanded(expr, span);
        }
        int open = in.partner(to - 1);
        return alias == null && open < to - 1 && isPath(from, open)
                ? new Item.Called(expr, in.get(open - 1).text(), span)
                : new Item.Computed(expr, alias, alias != null && aliasIsCertain(end), span);
    }

    /** {@code left(c, 9)}, {@code substr(c, 1, 9)}, {@code substring(c FROM 1 FOR 9)} or {@code c::varchar(9)}. */
    private boolean isPrefix(int from, int to) {
        Token length = in.get(to - 2);
        if (!in.get(to - 1).is(")") || !(length.is(Token.Kind.NUMBER) || length.is(Token.Kind.PLACEHOLDER))) {
            return false;
        }
        if (in.get(to - 5).is("::")) {
            return in.get(to - 4).is("VARCHAR") && isPath(from, to - 5);
        }
        boolean cuts = in.get(from).is("SUBSTR") || in.get(from).is("SUBSTRING");
        boolean fromStart =
                in.get(to - 5).in(BEFORE_START) && in.source(to - 4, to - 3).equals("1");
        boolean lengthOnly = in.get(from).is("LEFT") || (cuts && in.get(to - 3).is("FOR") && !fromStart);
        return in.after(from + 1) == to
                && (in.get(to - 3).is(",") || in.get(to - 3).is("FOR"))
                && (lengthOnly ? isPath(from + 2, to - 3) : cuts && fromStart && isPath(from + 2, to - 5));
    }

    // On MySQL even a closing bracket can be followed by more of the expression: INTERVAL (1) DAY.
    private boolean aliasIsCertain(int end) {
        Token last = in.get(end - 1);
        return in.get(end).is("AS") || (reading.dialect.has(Quirk.ROW_VALUES) && (last.is(")") || last.is("END")));
    }

    private boolean isPath(int from, int to) {
        for (int at = from; at < to; at += 2) {
            if (!in.isName(at) || (at + 1 < to && !in.get(at + 1).is("."))) {
                return false;
            }
        }
        return (to - from) % 2 == 1;
    }

    List<Query.Key> keys() {
        List<Query.Key> keys = new ArrayList<>();
        do {
            int from = in.position();
            Expr expr = reading.expressions.read();
            int to = in.position();
            boolean single = (to == from + 1 || in.get(from + 1).in(DIRECTIONS)) && endsInDirections(from + 1, to);
            String name = single && in.get(from).isName() ? in.get(from).text() : null;
            keys.add(new Query.Key(expr, name, positions(from, to), single, form(from, to)));
        } while (in.accept(","));
        return keys;
    }

    private Query.Key.Form form(int from, int to) {
        if (!in.get(from).isName() && !in.get(from).is(Token.Kind.NUMBER)) {
            return Query.Key.Form.EXPRESSION;
        }
        int end = in.afterPath(from);
        if (end == to) {
            return Query.Key.Form.BARE;
        }
        return in.get(end).in(DIRECTIONS) && endsInDirections(end, to)
                ? Query.Key.Form.DIRECTED
                : Query.Key.Form.EXPRESSION;
    }

    private boolean endsInDirections(int from, int to) {
        return to - from <= 1 || (to - from <= 3 && in.get(to - 2).is("NULLS"));
    }

    // A number is a position unless it is an operand or an argument, whatever signs and brackets surround it.
    private List<Integer> positions(int from, int to) {
        List<Integer> positions = new ArrayList<>();
        boolean leading = true;
        for (int at = from; at < to; ) {
            Token token = in.get(at);
            Token next = in.get(at + 1);
            boolean alone = !next.is(Token.Kind.SYMBOL) || next.is(")") || next.is(",");
            if (leading && alone && (token.is(Token.Kind.NUMBER) || token.is(Token.Kind.PLACEHOLDER))) {
                String digits = in.source(at, at + 1);
                boolean plain = digits.length() < 9 && digits.chars().allMatch(Character::isDigit);
                positions.add(plain ? Integer.parseInt(digits) : Query.Key.ANY_POSITION);
            }
            leading = token.is(",") || (leading && token.in(KEEP_POSITIONS));
            at = leading && !reading.boundaries.opensQuery(at) ? at + 1 : in.after(at);
        }
        return positions;
    }
}
