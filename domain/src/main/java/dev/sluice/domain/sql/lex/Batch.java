package dev.sluice.domain.sql.lex;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Cuts a request's text into statements. */
public final class Batch {
    private static final Set<String> ROUTINES = Words.of("FUNCTION PROCEDURE TRIGGER EVENT");
    private static final Set<String> OTHER_OBJECTS =
            Words.of("TABLE VIEW INDEX SEQUENCE TYPE DOMAIN SCHEMA STATISTICS");
    private static final Set<String> UNCOUNTED_BLOCKS = Words.of("IF LOOP WHILE REPEAT FOR");
    private static final int LONGEST_ROUTINE_PREFIX = 12;

    private Batch() {}

    /** The statements, without comments or the semicolons between them. */
    public static List<Tokens> split(String sql, Dialect dialect) {
        refuseWhatCannotBeSent(sql);
        List<Token> all = new ArrayList<>();
        Lexer lexer = new Lexer(sql, dialect);
        for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
            if (!token.is(Token.Kind.COMMENT)
                    || wrappedSetting(sql, token, dialect).isPresent()) {
                all.add(token);
            }
        }
        List<Tokens> statements = new ArrayList<>();
        for (int start = 0; start < all.size(); ) {
            int end = endOfStatement(all, start, dialect);
            if (end > start) {
                statements.add(statement(sql, dialect, all.subList(start, end)));
            }
            start = end + 1;
        }
        return statements;
    }

    /** A setting in an executable comment is unwrapped if it stands alone, and refused anywhere else. */
    private static Tokens statement(String sql, Dialect dialect, List<Token> tokens) {
        for (Token token : tokens) {
            if (token.is(Token.Kind.COMMENT)) {
                if (tokens.size() > 1) {
                    throw Comments.executable(token.start());
                }
                return new Tokens(sql, dialect, inside(sql, token, dialect));
            }
        }
        return new Tokens(sql, dialect, tokens);
    }

    /** The tokens of a wrapped setting, at their places in the whole text. */
    private static List<Token> inside(String sql, Token comment, Dialect dialect) {
        String setting = wrappedSetting(sql, comment, dialect).orElseThrow();
        int shift = comment.end() - "*/".length() - setting.length();
        List<Token> tokens = new ArrayList<>();
        Lexer lexer = new Lexer(setting, dialect);
        for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
            tokens.add(new Token(token.kind(), token.text(), token.key(), token.start() + shift, token.end() + shift));
        }
        return tokens;
    }

    private static Optional<String> wrappedSetting(String sql, Token comment, Dialect dialect) {
        return dialect.has(Quirk.EXECUTABLE_COMMENTS)
                ? Comments.settingIn(sql.substring(comment.start(), comment.end()))
                : Optional.empty();
    }

    private static void refuseWhatCannotBeSent(String sql) {
        if (sql.length() > Limits.MAX_STATEMENT_CHARS) {
            throw Code.TOO_LARGE.refusal("The SQL is longer than 1 MiB. Send it in smaller parts.");
        }
        for (int i = 0; i < sql.length(); ) {
            int c = sql.codePointAt(i);
            // Engines stop reading at NUL, and half a surrogate pair would be sent as a question mark.
            if (c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                throw Characters.refusal(i, "a NUL or half a surrogate pair", "Pass such a value in params.");
            }
            i += Character.charCount(c);
        }
    }

    // A routine's body keeps its semicolons, up to the END that matches its BEGIN.
    private static int endOfStatement(List<Token> all, int start, Dialect dialect) {
        boolean routine = definesRoutine(all, start);
        int depth = 0;
        for (int i = start; i < all.size(); i++) {
            Token token = all.get(i);
            if (token.is(";") && depth <= 0) {
                return i;
            }
            // A body that is a bare IF takes the rest. The server refuses any statement that follows it.
            if (routine && depth == 0 && token.is("THEN") && dialect.has(Quirk.BARE_ROUTINE_BODIES)) {
                break;
            }
            if (routine
                    && (token.is("BEGIN")
                            || (token.is("CASE") && !all.get(i - 1).is("END")))) {
                depth++;
            } else if (routine
                    && token.is("END")
                    && !(i + 1 < all.size() && all.get(i + 1).in(UNCOUNTED_BLOCKS))) {
                depth--;
            }
        }
        return all.size();
    }

    private static boolean definesRoutine(List<Token> all, int start) {
        if (all.get(start).is("CREATE")) {
            for (Token token : all.subList(start, Math.min(all.size(), start + LONGEST_ROUTINE_PREFIX))) {
                if (token.in(ROUTINES) || token.in(OTHER_OBJECTS) || token.is(";")) {
                    return token.in(ROUTINES);
                }
            }
        }
        return false;
    }
}
