package dev.sluice.domain.mask;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What follows a secret's name in templates, source code and messages, and is no secret. */
final class Lookalikes {
    private static final int LONGEST_PROMPT = 80;

    private static final Pattern KEYWORD = Pattern.compile("(?i)true|false|null|none|nil|undefined|yes|no|on|off|[01]"
            + "|required|optional|missing|invalid|str|string|text|include|omit|same-origin");

    /** An unquoted value comes without its closing brackets. */
    private static final Pattern PLACEHOLDER = Pattern.compile("(?i)\\?|\\$\\d{1,5}|%s|\\{\\d?}?|<%=|\\*{4,16}"
            + "|(?:[$#]\\{|\\{\\{)[\\w. ]{0,48}+}{0,2}|<[\\w -]{1,40}>|\\[(?:filtered|redacted)]?");

    /** A password may start with such a sign too, so the variable has to be named for what it holds. */
    private static final Pattern VARIABLE = Pattern.compile("(?:[$:@{]|%[({])([A-Za-z_.]{3,48}+)(?:}|\\)s)?");

    /** As far as an unquoted value reaches in {@code os.environ["PW"]} and {@code getpass()}. */
    private static final Pattern CALL = Pattern.compile("[a-z][A-Za-z_.]{2,48}+[(\\[]");

    private static final Pattern MESSAGE =
            Pattern.compile("(?=\\p{Lu}.* )(?i)[\\p{L} ,']*\\bpasswords?\\b[\\p{L} ,'.?]*");
    private static final Pattern EXPRESSION = Pattern.compile("[a-z][\\w.]*+\\([\\w.$]*+|[a-z]\\d\\.[a-z_]++");

    private Lookalikes() {}

    /** Whether the value only stands for the secret of this name, or speaks of it. */
    static boolean standsIn(String name, String value) {
        Matcher variable = VARIABLE.matcher(value);
        return value.endsWith("." + name)
                || (BarePass.isName(name) && BarePass.isResult(value))
                || KEYWORD.matcher(value).matches()
                || PLACEHOLDER.matcher(value).matches()
                || CALL.matcher(value).matches()
                || MESSAGE.matcher(value).matches()
                || (variable.matches() && endAlike(Segments.of(name), Segments.of(variable.group(1))));
    }

    /** Code whose digits are no sign of a password: {@code sha256(x)}, {@code t1.value}. */
    static boolean isExpression(String value) {
        return EXPRESSION.matcher(value).matches();
    }

    /** Whether this quote closes the string that the name is in, as in {@code input("Password: ")}. */
    static boolean endsString(CharSequence text, int quote) {
        if (quote + 1 == text.length() || " ),;>+".indexOf(text.charAt(quote + 1)) < 0) {
            return false;
        }
        for (int at = quote - 1; at >= Math.max(0, quote - LONGEST_PROMPT) && text.charAt(at) != '\n'; at--) {
            if (text.charAt(at) == text.charAt(quote)) {
                return (at == 0 || " (=[".indexOf(text.charAt(at - 1)) >= 0) && " ,;".indexOf(text.charAt(at + 1)) < 0;
            }
        }
        return false;
    }

    private static boolean endAlike(List<String> one, List<String> other) {
        return !one.isEmpty() && !other.isEmpty() && one.getLast().equals(other.getLast());
    }
}
