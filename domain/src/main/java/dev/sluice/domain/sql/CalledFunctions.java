package dev.sluice.domain.sql;

import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.CalledFunction.Notation;
import dev.sluice.domain.sql.dialect.BuiltInFunctions;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Finds each place where a statement could call the function of a user or an extension. */
final class CalledFunctions {
    private CalledFunctions() {}

    /**
     * Adds a statement's functions to a set.
     *
     * @param mayWrite false where the statement runs in read-only mode, and only an extension's function could do harm
     */
    static void collect(Parsed parsed, boolean mayWrite, Set<CalledFunction> functions) {
        Tokens tokens = parsed.tokens();
        if (!tokens.dialect().has(mayWrite ? Quirk.USER_FUNCTIONS : Quirk.EXTENSIONS)) {
            return;
        }
        Set<String> fields = new HashSet<>();
        for (Mentions.Call call : parsed.mentions().calls()) {
            if (call.open() < 0) {
                fields.add(call.name());
            } else if (!isOnlyTheEngines(call, tokens)) {
                functions.add(new CalledFunction(
                        call.schema(), tokens.get(call.open() - 1).text(), Notation.BRACKETS));
            }
        }
        if (!fields.isEmpty() && tokens.dialect().has(Quirk.ROW_VALUES)) {
            collectFields(parsed, fields, functions);
        }
    }

    private static boolean isOnlyTheEngines(Mentions.Call call, Tokens tokens) {
        Token name = tokens.get(call.open() - 1);
        BuiltInFunctions builtIn = tokens.dialect().functions();
        // To MySQL, count(x) is its own and count (x) is a stored function. Elsewhere a user's lower(int) can stand
        // beside the engine's lower(text).
        boolean wins = tokens.dialect().has(Quirk.BUILT_INS_WIN)
                && name.end() == tokens.get(call.open()).start();
        return call.schema() == null && (name.in(builtIn.grammar()) || (wins && name.in(builtIn.common())));
    }

    private static void collectFields(Parsed parsed, Set<String> fields, Set<CalledFunction> functions) {
        Tokens tokens = parsed.tokens();
        // In FROM generate_series(1, 3) g, the name g stands for a number, and g.f is f of that number.
        boolean namesValues = parsed.mentions().clauses().contains(Mentions.Clause.TABLE_FUNCTION);
        for (int at = 2; at < tokens.size(); at++) {
            Token field = tokens.get(at);
            if (tokens.get(at - 1).is(".")
                    && field.isName()
                    && fields.contains(field.text().toLowerCase(Locale.ROOT))) {
                boolean ofValue = namesValues || !tokens.get(at - 2).isName();
                functions.add(new CalledFunction(
                        null, field.text(), ofValue ? Notation.FIELD_OF_VALUE : Notation.FIELD_OF_ROW));
            }
        }
    }
}
