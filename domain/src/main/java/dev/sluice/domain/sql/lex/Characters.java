package dev.sluice.domain.sql.lex;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.util.function.IntPredicate;

/** The text being cut into tokens, and the place reached in it. */
final class Characters {
    final String text;
    int at;

    Characters(String text) {
        this.text = text;
    }

    boolean ended() {
        return at >= text.length();
    }

    /** The character this far ahead; NUL past the end. */
    char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
    }

    boolean sees(String prefix) {
        return text.startsWith(prefix, at);
    }

    void skipWhile(IntPredicate test) {
        while (!ended() && test.test(text.charAt(at))) {
            at++;
        }
    }

    String since(int start) {
        return text.substring(start, at);
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    static boolean isLetter(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 0x80;
    }

    static boolean isSpace(int c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    static Refusal refusal(int position, String what, String instead) {
        return Code.STATEMENT_REFUSED.refusal(
                "The SQL has " + what + " at character " + (position + 1) + ". " + instead);
    }
}
