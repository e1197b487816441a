package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in a query's text. Space and comments before a token are passed over. */
final class ShellText {
    private static final String LINE_ENDS = "\n\r\u2028\u2029";

    private static final Pattern NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\p{M}\\p{N}_$]*+");
    private static final String EXAMPLE =
            "db.orders.find({status: \"open\", placed: {$gt: ISODate(\"2026-01-01\")}}).limit(5)";

    private final String text;
    private int at;

    ShellText(String text) {
        this.text = text;
    }

    /** Where the next token starts. */
    int position() {
        while (at < text.length()) {
            char next = text.charAt(at);
            if (Character.isWhitespace(next) || Character.isSpaceChar(next)) {
                at++;
            } else if (text.startsWith("//", at)) {
                while (at < text.length() && LINE_ENDS.indexOf(text.charAt(at)) < 0) {
                    at++;
                }
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                if (end < 0) {
                    throw mistake(at, "This comment is not closed.");
                }
                at = end + 2;
            } else {
                break;
            }
        }
        return at;
    }

    boolean isAtEnd() {
        return position() == text.length();
    }

    /** The first character of the next token, or a space at the end. */
    char peek() {
        return isAtEnd() ? ' ' : text.charAt(at);
    }

    boolean take(char sign) {
        boolean found = peek() == sign;
        at += found ? 1 : 0;
        return found;
    }

    @Nullable
    String take(Pattern token) {
        position();
        return takeAdjacent(token);
    }

    /** For the inside of a token, where space counts. */
    @Nullable
    String takeAdjacent(Pattern token) {
        Matcher match = token.matcher(text).region(at, text.length());
        if (!match.lookingAt()) {
            return null;
        }
        at = match.end();
        return match.group();
    }

    /** The next character of a string or a regular expression, which must end on the line where it began. */
    char nextInside(int start, String what) {
        if (at == text.length() || text.charAt(at) == '\n' || text.charAt(at) == '\r') {
            throw mistake(start, "This " + what + " is not closed on its line.");
        }
        return text.charAt(at++);
    }

    @Nullable
    String takeName() {
        return take(NAME);
    }

    void require(char sign) {
        if (!take(sign)) {
            throw expected(String.valueOf(sign));
        }
    }

    Refusal expected(String what) {
        boolean computes = "+-*/%=&|?<>`".indexOf(peek()) >= 0;
        return mistake(
                position(),
                "Expected " + what + (isAtEnd() ? ", but the text ends." : " here.")
                        + (computes ? " Nothing is evaluated, so write the value itself." : ""));
    }

    /** It quotes none of the text, which may hold a secret. */
    Refusal mistake(int where, String sentence) {
        long line = 1 + text.chars().limit(where).filter(c -> c == '\n').count();
        int column = where - text.lastIndexOf('\n', where - 1);
        return Code.BAD_ARGUMENT.refusal(
                "query, line " + line + ", column " + column + ": " + sentence + " A form that works: " + EXAMPLE);
    }
}
