package dev.sluice.domain.sql.derived;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The texts that a view's definition requires columns to equal, as engines print that: {@code (m.key)::text = 'a'::text}. */
final class Equalities {
    private static final Set<String> AFTER_COLUMN = Words.of(") :: TEXT");
    private static final Set<String> BEFORE_COLUMN = Words.of("( .");

    private Equalities() {}

    static Map<String, List<String>> in(String sql, Dialect dialect) {
        Map<String, List<String>> found = new HashMap<>();
        try {
            for (Tokens tokens : Batch.split(sql, dialect)) {
                for (int at = 1; at < tokens.size(); at++) {
                    if (tokens.get(at).is("=") || tokens.get(at).is("IN")) {
                        add(tokens, at, found);
                    }
                }
            }
        } catch (Refusal notEvenTokens) {
            return Map.of();
        }
        return found;
    }

    private static void add(Tokens tokens, int sign, Map<String, List<String>> found) {
        int column = sign - 1;
        while (tokens.get(column).in(AFTER_COLUMN)) {
            column--;
        }
        int before = column - 1;
        while (tokens.get(before).in(BEFORE_COLUMN)) {
            before -= tokens.get(before).is(".") ? 2 : 1;
        }
        int operand = tokens.get(sign + 1).is("ANY") ? sign + 2 : sign + 1;
        boolean negated = tokens.get(before).is("NOT") || tokens.get(column).is("NOT");
        for (int at = operand; tokens.get(column).isName() && !negated && at < tokens.after(operand); at++) {
            if (tokens.get(at).is(Token.Kind.STRING)) {
                found.computeIfAbsent(tokens.get(column).text(), _ -> new ArrayList<>())
                        .add(tokens.get(at).text());
            }
        }
    }
}
