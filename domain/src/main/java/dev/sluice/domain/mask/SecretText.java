package dev.sluice.domain.mask;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Latin1;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * Finds secrets inside a text by their look, in one pass. It is a net under masking by name, and no guarantee: it sees
 * only what leaves, so a query that takes the text apart gets past it. An instance serves one thread.
 */
public final class SecretText {
    /** For an answer that has no list of masked names. */
    public static final String NOTE = "What looks like a secret shows as " + Value.MASK + ".";

    /** The ASCII letters and digits, and the underscore. */
    private static final boolean[] PLAIN = new boolean[256];

    static {
        for (char c = 0; c <= 'z'; c++) {
            PLAIN[c] = Character.isLetterOrDigit(c) || c == '_';
        }
    }

    /** Three from {@link #mask}, or a long run from {@link #maskInPlace}. */
    private static final Pattern OWN_STARS = Pattern.compile("\\*{3}(?![*A-Za-z0-9])|\\*{17}");

    private final Masking masking;
    private final boolean off;
    private final LabelledSecrets labelled = new LabelledSecrets(this::namesSecret);

    record Span(int start, int end) {}

    public SecretText(Masking masking) {
        this.masking = masking;
        this.off = masking.isOff();
    }

    /** Whether the text has {@code ***} where a secret would stand, as a copy of what {@link #mask} gave does. */
    public static boolean holdsMask(String text) {
        return text.contains(Value.MASK)
                && new SecretText(Masking.BUILT_IN)
                        .find(text).stream().anyMatch(secret -> isMaskAt(text, secret.start()));
    }

    /** Not the stars that people type, as in {@code Password: ********} and {@code ***bold***}. */
    static boolean isMaskAt(CharSequence text, int at) {
        return OWN_STARS.matcher(text).region(at, text.length()).lookingAt();
    }

    /** The text with {@code ***} for each secret. */
    public String mask(String text) {
        return replace(text, _ -> Value.MASK);
    }

    /** The text with a star for each character of a secret, for where positions must not move. */
    public String maskInPlace(String text) {
        return replace(text, "*"::repeat);
    }

    /** Only the built-in names count: {@code mask = ["users.name"]} says nothing of {@code name=} in a log. */
    private boolean namesSecret(String name) {
        return BarePass.isName(name)
                ? !masking.unmasks(List.of(), name)
                : BuiltInNames.matches(name, Column.Kind.OTHER) && masking.mayMask(name);
    }

    private String replace(String text, IntFunction<String> standIn) {
        List<Span> secrets = off ? List.of() : find(text);
        if (secrets.isEmpty()) {
            return text;
        }
        StringBuilder safe = new StringBuilder();
        int shown = 0;
        for (Span secret : secrets) {
            safe.append(text, shown, secret.start()).append(standIn.apply(secret.end() - secret.start()));
            shown = secret.end();
        }
        return safe.append(text, shown, text.length()).toString();
    }

    List<Span> find(CharSequence text) {
        List<Span> secrets = List.of();
        byte[] chars = Latin1.of(text.toString());
        int wordStart = 0;
        int at = 0;
        while (at < chars.length) {
            byte c = chars[at];
            Span secret = null;
            if (c == '=' || c == ':') {
                // Most colons are in times of day.
                secret = c == ':' && isDigit(chars, at - 1) && isDigit(chars, at + 1) ? null : labelled.after(text, at);
            } else if (SecretShapes.mayStartWith(c)
                    && (at == wordStart || !isPlain(c))
                    && SecretShapes.mayStart(chars, at)) {
                secret = SecretShapes.at(text, at);
            }
            if (secret == null && (c == '<' || (c == '-' && at == wordStart && has(text, at, "--")))) {
                secret = labelled.within(text, at);
            }
            at = secret == null ? at + 1 : secret.end();
            if (secret != null) {
                secrets = secrets.isEmpty() ? new ArrayList<>() : secrets;
                secrets.add(secret);
                wordStart = at;
            } else if (isPlain(c) || c == '-') {
                // Nearly all of a text passes through this loop alone.
                while (at != wordStart && at < chars.length && isPlain(chars[at])) {
                    at++;
                }
            } else {
                wordStart = c == '%' || c == '\\' ? at + escapeLength(chars, at - 1) : at;
            }
        }
        return secrets;
    }

    /** The letters of {@code %3D} and {@code \n} are no part of the word that follows. */
    private static int escapeLength(byte[] chars, int at) {
        if (chars[at] == '%') {
            return at + 2 < chars.length && isDigit(chars, at + 1) && isPlain(chars[at + 2]) ? 2 : 0;
        }
        return at + 1 < chars.length && chars[at + 1] == 'n' ? 1 : 0;
    }

    private static boolean isDigit(byte[] chars, int at) {
        return at >= 0 && at < chars.length && chars[at] >= '0' && chars[at] <= '9';
    }

    private static boolean isPlain(byte c) {
        return PLAIN[c & 0xFF];
    }

    static boolean inWord(char c) {
        return c <= 'z' && (PLAIN[c] || c == '-');
    }

    static boolean has(CharSequence text, int at, String part) {
        if (at < 0 || at + part.length() > text.length()) {
            return false;
        }
        for (int i = 0; i < part.length(); i++) {
            if (text.charAt(at + i) != part.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
