package dev.sluice.domain.sql.read;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/**
 * Tells a column that is only tested for NULL from one that is an operand of the thing tested. In {@code 1 / a IS NULL}
 * and {@code x BETWEEN NULL AND a IS NULL}, the answer depends on the value of a.
 */
final class NullTests {
    private static final Set<String> LOOSER_THAN_IS = Words.of("( , := OR WHEN THEN ELSE WHERE BY");
    private static final int UNCOUNTABLE = Integer.MAX_VALUE / 2;

    private final Tokens in;
    private final int start;
    private final Deque<Integer> outerBetweens = new ArrayDeque<>();
    private int openBetweens;
    private int lastLogicalAnd = -1;

    NullTests(Tokens in) {
        this.in = in;
        this.start = in.position();
    }

    /** Follows which AND belongs to a BETWEEN. */
    void see(int at) {
        switch (in.get(at).key()) {
            case "BETWEEN" -> openBetweens++;
            case "CASE" -> openBetweens = openBetweens > 0 ? UNCOUNTABLE : 0;
            case "AND" -> {
                if (openBetweens > 0) {
                    openBetweens--;
                } else {
                    lastLogicalAnd = at;
                }
            }
            case "(", "[" -> {
                outerBetweens.push(openBetweens);
                openBetweens = 0;
            }
            case ")", "]" -> openBetweens = outerBetweens.isEmpty() ? 0 : outerBetweens.pop();
            default -> {}
        }
    }

    /** How the name that started at this index, and has just been read, is used. */
    Expr.Use use(int at) {
        Token call = in.get(at - 2);
        boolean isNull = call.is("ISNULL")
                && in.dialect().has(Quirk.ISNULL_FUNCTION)
                && !in.get(at - 3).is(".");
        boolean argument = in.at(")") && in.get(at - 1).is("(") && (call.is("COUNT") || isNull);
        return argument || (testFollows() && startsOperand(at)) ? Expr.Use.PRESENCE : Expr.Use.VALUE;
    }

    private boolean testFollows() {
        int length;
        if (in.at("IS", "NULL")) {
            length = 2;
        } else if (in.at("IS", "NOT") && in.peek(2).is("NULL")) {
            length = 3;
        } else if ((in.at("ISNULL") || in.at("NOTNULL")) && in.dialect().has(Quirk.POSTFIX_ISNULL)) {
            length = 1;
        } else if (in.at("NOT", "NULL") && in.dialect().has(Quirk.POSTFIX_NOT_NULL)) {
            length = 2;
        } else {
            return false;
        }
        // SQLite's IS takes any expression, such as NULL + 1.
        Token next = in.peek(length);
        return !in.at("IS") || !next.is(Token.Kind.SYMBOL) || next.is(")") || next.is(",");
    }

    /** Whether nothing before this index binds it more tightly than a comparison would. */
    boolean startsOperand(int at) {
        int first = at > start && in.get(at - 1).is("NOT") ? at - 1 : at;
        return first == start
                || first - 1 == lastLogicalAnd
                || in.get(first - 1).in(LOOSER_THAN_IS);
    }
}
