package dev.sluice.domain.sql.lex;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import java.util.Arrays;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Replaces everything in a statement that could be a value. */
public final class Redaction {
    private static final Set<String> BEFORE_NAMES = Words.of(". FROM JOIN INTO UPDATE TABLE AS");

    private Redaction() {}

    /**
     * Literals become {@code ?} and comments go. In text that cannot be read, a quote may be misplaced or rows may follow
     * the statement, so everything goes from the first value or semicolon on.
     */
    public static String of(String sql, Dialect dialect) {
        return of(sql, dialect, _ -> "?");
    }

    private static String of(String sql, Dialect dialect, UnaryOperator<String> ofComment) {
        StringBuilder redacted = new StringBuilder();
        Lexer lexer = new Lexer(sql, dialect);
        Token previous = new Token(Token.Kind.END, "", "", 0, 0);
        boolean comparing = false;
        boolean starting = true;
        boolean setting = false;
        boolean assigning = false;
        int certain = Integer.MAX_VALUE;
        try {
            for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
                redacted.append(sql, previous.end(), token.start());
                // A setting's value needs no quotes: SET app.tenant TO acme.
                boolean value = (assigning && token.isName() && !sql.startsWith("(", token.end()))
                        || isValue(token, previous.in(BEFORE_NAMES) && !comparing, sql, dialect);
                if (value || token.is(";")) {
                    certain = Math.min(certain, redacted.length());
                }
                if (token.is(Token.Kind.COMMENT)) {
                    redacted.append("/* " + ofComment.apply(sql.substring(token.start(), token.end())) + " */");
                } else if (value) {
                    redacted.append('?');
                } else {
                    redacted.append(sql, token.start(), token.end());
                }
                comparing = token.is("DISTINCT") || (comparing && (token.is("FROM") || token.is(Token.Kind.COMMENT)));
                if (!token.is(Token.Kind.COMMENT)) {
                    setting = starting ? token.is("SET") : setting;
                    starting = token.is(";");
                    assigning = setting && (token.is("=") || token.is("TO"));
                }
                previous = token;
            }
        } catch (Refusal unreadable) {
            return (redacted.substring(0, Math.min(certain, redacted.length())).strip() + " ?").strip();
        }
        return redacted.toString().strip();
    }

    /** For text whose session's modes are not known. Everything goes from where two modes disagree about a literal. */
    public static String underAnyModes(String sql, Dialect dialect) {
        return underAnyModes(sql, dialect, _ -> "?");
    }

    /** The same for another session's statement, of whose comments the tags that name its calling code stay. */
    public static String ofActivity(String sql, Dialect dialect) {
        return underAnyModes(sql, dialect, CommentTags::in);
    }

    private static String underAnyModes(String sql, Dialect dialect, UnaryOperator<String> ofComment) {
        String agreed = of(sql, dialect.under(SessionModes.NONE), ofComment);
        // Only a backslash moves the end of a quote, and by default whatever stands in "…" is hidden already.
        if (sql.indexOf('\\') < 0) {
            return agreed;
        }
        int certain = Integer.MAX_VALUE;
        for (SessionModes modes : dialect.readings(sql)) {
            String other = of(sql, dialect.under(modes), ofComment);
            int differs = Arrays.mismatch(agreed.toCharArray(), other.toCharArray());
            certain = differs < 0 ? certain : Math.min(certain, differs);
        }
        if (certain == Integer.MAX_VALUE) {
            return agreed;
        }
        String start = agreed.substring(0, certain).strip();
        return start.endsWith("?") ? start : (start + " ?").strip();
    }

    private static boolean isValue(Token token, boolean onlyNameFits, String sql, Dialect dialect) {
        // SQLite takes a double-quoted name that it does not know for a string.
        boolean maybeString = (dialect.has(Quirk.STRINGS_AS_NAMES) || dialect.has(Quirk.NAMES_TYPED_FOR_STRINGS))
                && sql.charAt(token.start()) == '"'
                && !onlyNameFits
                && !sql.startsWith(".", token.end());
        return maybeString || token.is(Token.Kind.STRING) || token.is(Token.Kind.NUMBER);
    }
}
