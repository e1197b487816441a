package dev.sluice.domain.sql.lex;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where comments end. */
final class Comments {
    private static final List<String> SETTING_HINTS = List.of("SET_VAR", "MAX_EXECUTION_TIME", "RESOURCE_GROUP");
    private static final Pattern QUOTED_WORD = Pattern.compile("`\\w+`");

    /** A dump wraps each setting so, for servers that are too old to know it. */
    private static final Pattern WRAPPED_SETTING = Pattern.compile("(?i)/\\*M?!\\d*+\\s*+(SET\\s[^;*]*+)\\*/");

    /** This starts a dump, and speaks to the engine's own client. No server has such a version. */
    private static final String SANDBOX = "/*M!999999\\- ENABLE THE SANDBOX MODE */";

    private Comments() {}

    /** The SET statement that an executable comment holds, if it holds just that. */
    static Optional<String> settingIn(String comment) {
        return Optional.of(WRAPPED_SETTING.matcher(comment))
                .filter(Matcher::matches)
                .map(found -> found.group(1));
    }

    static Refusal executable(int start) {
        return Characters.refusal(start, "an executable comment", "Write its content as plain SQL.");
    }

    /** Moves past a comment, if one starts here. */
    static boolean skip(Characters in, Dialect dialect) {
        char first = in.peek(0);
        boolean hashes = dialect.has(Quirk.HASH_COMMENTS);
        boolean dashes = first == '-' && in.peek(1) == '-' && (!hashes || in.peek(2) <= ' ' || in.peek(2) == 0x7f);
        if (dashes || (hashes && first == '#')) {
            boolean returnEnds = dialect.has(Quirk.RETURN_ENDS_COMMENT);
            in.skipWhile(c -> c != '\n' && !(returnEnds && c == '\r'));
            return true;
        }
        // Inside a statement it would reach the server, to which a backslash there is a syntax error.
        if (first == '\\'
                && (in.sees("\\restrict ") || in.sees("\\unrestrict "))
                && dialect.migrationForms().contains(MigrationForm.RESTRICT_LINES)) {
            in.skipWhile(c -> c != ' ');
            in.at++;
            in.skipWhile(Character::isLetterOrDigit);
            return true;
        }
        if (first == '/' && in.peek(1) == '*') {
            skipBlock(in, dialect);
            return true;
        }
        return false;
    }

    private static void skipBlock(Characters in, Dialect dialect) {
        int start = in.at;
        in.at += 2;
        for (int depth = 1; depth > 0; ) {
            if (in.ended()) {
                throw Characters.refusal(start, "a comment that never ends", "Close it with */.");
            }
            int step = in.sees("*/") ? -1 : dialect.has(Quirk.NESTED_COMMENTS) && in.sees("/*") ? 1 : 0;
            depth += step;
            in.at += step == 0 ? 1 : 2;
        }
        if (dialect.has(Quirk.EXECUTABLE_COMMENTS)) {
            refuseCode(Words.upperAscii(in.since(start)), start);
        }
    }

    private static void refuseCode(String comment, int start) {
        // Batch lets no wrapped setting through inside a statement.
        if (comment.equals(SANDBOX) || settingIn(comment).isPresent()) {
            return;
        }
        // The last two are MariaDB's and TiDB's.
        if (comment.startsWith("/*!") || comment.startsWith("/*M!") || comment.startsWith("/*T!")) {
            throw executable(start);
        }
        if (!comment.startsWith("/*+")) {
            return;
        }
        if (SETTING_HINTS.stream().anyMatch(comment::contains)) {
            throw Characters.refusal(
                    start, "a hint that changes a setting", "Leave it out: every call has a time limit already.");
        }
        // Inside a hint the server honours quotes, so one could move the comment's end.
        if (QUOTED_WORD.matcher(comment).replaceAll("").chars().anyMatch(c -> "'\"`".indexOf(c) >= 0)) {
            throw Characters.refusal(start, "a hint that holds a quote", "Write its names without quotes.");
        }
    }
}
