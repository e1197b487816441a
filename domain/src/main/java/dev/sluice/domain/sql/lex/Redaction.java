package dev.sluice.domain.sql.lex;

import dev.sluice.domain.failure.Refusal;
import java.util.Set;

/** Replaces everything in a statement that could be a value. */
public final class Redaction {
    private static final Set<String> BEFORE_NAMES = Words.of(". FROM JOIN INTO UPDATE TABLE AS");

    private Redaction() {}

    /** Literals become {@code ?} and comments go. So does all that follows text which cannot be read. */
    public static String of(String sql, Dialect dialect) {
        StringBuilder redacted = new StringBuilder();
        Lexer lexer = new Lexer(sql, dialect);
        Token previous = new Token(Token.Kind.END, "", "", 0, 0);
        try {
            for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
                redacted.append(sql, previous.end(), token.start());
                if (token.is(Token.Kind.COMMENT)) {
                    redacted.append("/* ? */");
                } else if (isValue(token, previous, sql, dialect)) {
                    redacted.append('?');
                } else {
                    redacted.append(sql, token.start(), token.end());
                }
                previous = token;
            }
        } catch (Refusal unreadable) {
            redacted.append(" ?");
        }
        return redacted.toString().strip();
    }

    private static boolean isValue(Token token, Token previous, String sql, Dialect dialect) {
        // SQLite takes a double-quoted name that it does not know for a string.
        boolean maybeString = dialect.has(Quirk.STRINGS_AS_NAMES)
                && sql.charAt(token.start()) == '"'
                && !previous.in(BEFORE_NAMES)
                && !sql.startsWith(".", token.end());
        return maybeString || token.is(Token.Kind.STRING) || token.is(Token.Kind.NUMBER);
    }
}
