package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the fields that a query_string names in its text, by the tokens of Lucene's classic query parser. */
final class QueryStrings {
    private static final String SPACE = " \t\n\r\u3000";
    private static final String ENDS_TERM = SPACE + "!():^[]\"{}~/";
    private static final Pattern BOOST = Pattern.compile("\\^[0-9]*+(\\.[0-9]++)?+");

    /** Lucene's own tokens inside a range overlap. Within this form, there is only one way to read them. */
    private static final Pattern RANGE =
            Pattern.compile("[\\[{](?: *+(?:\"[^\"\\\\\\]}]*+\"|[^ \"\\]}]++))*+ *+[\\]}]");

    private final String text;
    private final Set<String> fields = new LinkedHashSet<>();
    private int at;

    private QueryStrings(String text) {
        this.text = text;
    }

    /** The names and patterns before a colon, unescaped. {@code *:*} and {@code _exists_} read no field's values. */
    static Set<String> fieldsIn(String text) {
        QueryStrings reader = new QueryStrings(text);
        while (reader.at < text.length()) {
            reader.token();
        }
        return reader.fields;
    }

    private void token() {
        char c = text.charAt(at);
        switch (c) {
            case '"' -> skipPhrase();
            case '/' -> skipRegexp();
            case '^' -> skip(BOOST);
            case '[', '{' -> skip(RANGE);
            case '+', '-' -> at++;
            default -> {
                if (ENDS_TERM.indexOf(c) >= 0) {
                    at++;
                } else {
                    termOrField();
                }
            }
        }
    }

    private void termOrField() {
        String name = term();
        while (at < text.length() && SPACE.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        if (!text.startsWith(":", at)) {
            return;
        }
        at++;
        boolean everything = name.equals("*")
                && text.startsWith("*", at)
                && (at + 1 == text.length() || (SPACE + ")").indexOf(text.charAt(at + 1)) >= 0);
        if (!everything && !name.equals("_exists_")) {
            fields.add(name);
        }
    }

    private String term() {
        StringBuilder term = new StringBuilder();
        while (at < text.length() && ENDS_TERM.indexOf(text.charAt(at)) < 0) {
            char c = text.charAt(at++);
            term.append(c == '\\' ? escaped() : c);
        }
        return term.toString();
    }

    private char escaped() {
        if (at == text.length()) {
            throw unreadable("ends in a backslash");
        }
        char c = text.charAt(at++);
        if (c != 'u'
                || at + 4 > text.length()
                || !text.substring(at, at + 4).chars().allMatch(HexFormat::isHexDigit)) {
            return c;
        }
        at += 4;
        return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }

    private void skipPhrase() {
        int end = at + 1;
        while (end < text.length() && text.charAt(end) != '"') {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        endAt(end < text.length() ? end : -1, "has a quote that is not closed");
    }

    /** Lucene takes the longest match, so a slash after a backslash never ends it, even if that is escaped itself. */
    private void skipRegexp() {
        int end = text.indexOf('/', at + 1);
        while (end > 0 && text.charAt(end - 1) == '\\') {
            end = text.indexOf('/', end + 1);
        }
        endAt(end, "has a / that starts a regular expression and is not closed; write \\/ for the character");
    }

    private void skip(Pattern token) {
        Matcher match = token.matcher(text).region(at, text.length());
        endAt(match.lookingAt() ? match.end() - 1 : -1, "has a range that is not of the form [a TO b]");
    }

    private void endAt(int last, String mistake) {
        if (last < 0) {
            throw unreadable(mistake);
        }
        at = last + 1;
    }

    private Refusal unreadable(String mistake) {
        return Code.BAD_ARGUMENT.refusal("At character " + (at + 1) + ", the query_string " + mistake
                + ". For text as a person typed it, use simple_query_string.");
    }
}
