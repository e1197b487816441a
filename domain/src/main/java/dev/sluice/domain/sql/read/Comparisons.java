package dev.sluice.domain.sql.read;

import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr.Test;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a column that is a whole side of a comparison, whose other side is one constant or column. In
 * {@code a || b = 'x'} and {@code b = 'x' || a}, b is no such column.
 */
final class Comparisons {
    /** None of these continues an operand, or a string, on any engine. */
    private static final Set<String> ENDS = Words.of("""
            ) , AND OR WHEN THEN ELSE END AS ASC DESC FROM ON JOIN INNER LEFT RIGHT FULL CROSS WHERE GROUP HAVING ORDER
            LIMIT OFFSET FETCH FOR UNION INTERSECT EXCEPT RETURNING SET""");

    private static final Set<String> TWO_SYMBOLS = Words.of("<> != ==");

    private final Tokens in;
    private final IntPredicate startsOperand;

    Comparisons(Tokens in, IntPredicate startsOperand) {
        this.in = in;
        this.startsOperand = startsOperand;
    }

    /** What is done with the name that started at this index, and has just been read. */
    @Nullable
    Test test(int at) {
        int end = in.position();
        if (isCountedDistinctly(at, end)) {
            return new Test(Test.Kind.COUNTED_DISTINCTLY, -1);
        }
        return isEmptyIfNull(at, end) ? asSide(at - 2, end + 3) : asSide(at, end);
    }

    private @Nullable Test asSide(int at, int end) {
        return ends(end) ? asRightSide(at) : starts(at) ? asLeftSide(end) : null;
    }

    /** {@code coalesce(a, '')} compares as a does, but for NULL, which shows anyway. */
    private boolean isEmptyIfNull(int at, int end) {
        return in.get(at - 1).is("(")
                && in.get(at - 2).is("COALESCE")
                && !in.get(at - 3).is(".")
                && in.get(end).is(",")
                && in.get(end + 2).is(")")
                && in.source(end + 1, end + 2).equals("''");
    }

    private boolean isCountedDistinctly(int at, int end) {
        if (!in.get(end).is(")")) {
            return false;
        }
        return in.get(at - 1).is("(")
                ? isCountedDistinctly(at - 1, end + 1)
                : in.get(at - 1).is("DISTINCT")
                        && in.get(at - 2).is("(")
                        && in.get(at - 3).is("COUNT")
                        && !in.get(at - 4).is(".");
    }

    private @Nullable Test asLeftSide(int operator) {
        int open = in.get(operator).is("NOT") ? operator + 2 : operator + 1;
        if (in.get(open - 1).is("IN") && in.get(open).is("(")) {
            return ends(in.after(open)) ? new Test(Test.Kind.IN_QUERY, open) : null;
        }
        int other = operator + (isTwoSymbols(operator) ? 2 : 1);
        int end = in.get(other).isName() ? in.afterPath(other) : other + 1;
        return ends(end) ? comparison(operator, other, other) : null;
    }

    private @Nullable Test asRightSide(int at) {
        int operator = at - (isTwoSymbols(at - 2) ? 2 : 1);
        int other = operator - 1;
        while (in.get(other).isName()
                && in.get(other - 1).is(".")
                && in.get(other - 2).isName()) {
            other -= 2;
        }
        return starts(other) ? comparison(operator, at, other) : null;
    }

    private @Nullable Test comparison(int from, int to, int other) {
        return switch (in.get(from).key() + (to - from == 2 ? in.get(from + 1).key() : "")) {
            case "=", "==" -> new Test(Test.Kind.EQUAL, other);
            case "<>", "!=" -> new Test(Test.Kind.UNEQUAL, other);
            default -> null;
        };
    }

    private boolean isTwoSymbols(int at) {
        return TWO_SYMBOLS.contains(in.get(at).key() + in.get(at + 1).key());
    }

    /** Under MySQL's HIGH_NOT_PRECEDENCE, {@code NOT a = ''} asks whether a starts with a number. */
    private boolean starts(int at) {
        return startsOperand.test(at) && !in.get(at - 1).is("NOT");
    }

    private boolean ends(int at) {
        return in.get(at).is(Token.Kind.END) || in.get(at).in(ENDS);
    }
}
