package dev.sluice.domain.mask;

import dev.sluice.domain.value.Value;
import java.util.regex.Pattern;

/**
 * The key {@code pass}, which holds a password in {@code auth: {user, pass}} and a verdict or a count in a test's report. Only
 * its value tells which, so it is no built-in name.
 */
public final class BarePass {
    /** Text is all that a log, a Redis hash or a table of settings has for a flag or a count. */
    private static final Pattern RESULT = Pattern.compile(
            "(?i)|true|false|null|yes|no|[yntf]|ok|pass(?:ed)?|fail(?:ed)?|\\d{1,5}(?:[.,/]\\d{1,5})?%?");

    private BarePass() {}

    static boolean isName(String key) {
        return key.equalsIgnoreCase("pass");
    }

    /** Whether it is this key, with a text that may be a password. */
    static boolean holdsSecret(String key, Value value) {
        return isName(key) && value instanceof Value.Text(String text) && !isResult(text);
    }

    /** Whether it is this key, with a flag or a count. A {@code mask} entry holds whatever the value. */
    public static boolean holdsResult(String key, Value value, Masking masking) {
        return isName(key)
                && !masking.mayMask(key)
                && switch (value) {
                    case Value.Text(String text) -> isResult(text);
                    case Value.JsonText(String json) -> isResult(json);
                    case Value.Bool _, Value.Num _, Value.Null _ -> true;
                    case Value.Arr _, Value.Obj _ -> false;
                };
    }

    static boolean isResult(String text) {
        return RESULT.matcher(text).matches();
    }
}
