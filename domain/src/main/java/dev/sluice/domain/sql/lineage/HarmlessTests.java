package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.value.Value;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decides which comparisons of one statement a masked column's {@link Leeway} allows. */
final class HarmlessTests {
    private final Tokens tokens;
    private final IntFunction<@Nullable Value> constants;

    /** A definition would keep the test, and run it later on a column that may have become something else. */
    private final boolean defines;

    /** Where the statement's one lookup is. The walk may pass it more than once. */
    private int lookupAt = -1;

    HarmlessTests(Parsed parsed, IntFunction<@Nullable Value> constants) {
        this.tokens = parsed.tokens();
        this.constants = constants;
        this.defines = parsed.statement() instanceof Statement.Definition;
    }

    /** @param origin of all that the name could mean */
    boolean allows(Expr.Ref column, Origin origin, Scope scope) {
        Expr.Test test = column.test();
        if (test == null || defines) {
            return false;
        }
        return switch (test.kind()) {
            case COUNTED_DISTINCTLY -> origin.isPseudonym();
            case EQUAL ->
                testsEmptiness(test, origin) || joinsPseudonyms(column, test, scope) || looksUp(column, test, origin);
            case UNEQUAL -> testsEmptiness(test, origin) || joinsPseudonyms(column, test, scope);
            case IN_QUERY -> false;
        };
    }

    /** Whether this is {@code t.pseudonym IN (…)} with that subquery, which must then give a pseudonym too. */
    boolean joins(Expr.Ref column, Expr.Subquery subquery, Scope scope) {
        return new Expr.Test(Expr.Test.Kind.IN_QUERY, subquery.at()).equals(column.test())
                && isQualifiedPseudonym(column, scope);
    }

    private boolean testsEmptiness(Expr.Test test, Origin origin) {
        return origin.leeway().text() && Value.of("").equals(supplied(test.operand()));
    }

    private boolean looksUp(Expr.Ref column, Expr.Test test, Origin origin) {
        if (!origin.leeway().lookup().accepts(supplied(test.operand())) || (lookupAt >= 0 && lookupAt != column.at())) {
            return false;
        }
        lookupAt = column.at();
        return true;
    }

    /** The digits of {@code b'0101…'} and {@code x'…'} are more than the bytes that they stand for. */
    private @Nullable Value supplied(int at) {
        boolean digits = tokens.get(at).is(Token.Kind.STRING)
                && "bBxX".indexOf(tokens.source(at, at + 1).charAt(0)) >= 0;
        return digits ? null : constants.apply(at);
    }

    private boolean joinsPseudonyms(Expr.Ref column, Expr.Test test, Scope scope) {
        int start = test.operand();
        int end = tokens.afterPath(start);
        return end - start >= 3
                && isQualifiedPseudonym(column, scope)
                && isQualifiedPseudonym(
                        new Expr.Ref(
                                tokens.get(end - 3).text(), tokens.get(end - 1).text(), Expr.Use.VALUE, start),
                        scope);
    }

    /** In a condition, a bare name could be a select list's alias for a guess. On SQLite it could be a string. */
    private static boolean isQualifiedPseudonym(Expr.Ref column, Scope scope) {
        Origin origin = column.table() == null ? null : scope.resolve(column, true);
        return origin != null && origin.isPseudonym() && scope.meansOnlyPseudonyms(column);
    }
}
