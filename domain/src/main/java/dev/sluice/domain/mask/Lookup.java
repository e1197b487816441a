package dev.sluice.domain.mask;

import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which texts a masked column may be tested against, once a statement, to find a value that the caller already has. */
public enum Lookup {
    NONE,
    /** A token, session key or API key. It is random, so a long text that equals it was no guess. */
    LONG_TEXT,
    /** A person has listed the column in {@code lookup}, and so accepts that a guess can be confirmed. */
    ANY_TEXT;

    private static final int SHORTEST = 16;

    /** Not a password, a secret or a code: people choose those, or they are short. */
    private static final Pattern RANDOM = Pattern.compile(
            ".*(token|jwt|(api|access|auth|activation|session|stripe)key)s?(hash|hashed|digest|value|new|old|current|previous)*");

    /** For a name of a column, of a table of credentials, or of a part of a Redis key. */
    public static boolean namesRandomValue(String name) {
        List<String> segments = Segments.of(name);
        return RANDOM.matcher(String.join("", segments)).matches();
    }

    /** Never a number, which MySQL would compare with a text's leading digits. */
    public boolean accepts(@Nullable Value supplied) {
        if (!(supplied instanceof Value.Text(String text)) || Pseudonyms.occurIn(text)) {
            return false;
        }
        return switch (this) {
            case NONE -> false;
            // A collation may ignore padding and invisible characters, which would let a short guess pass for a long
            // one.
            case LONG_TEXT -> text.chars().filter(c -> c > ' ' && c <= '~').count() >= SHORTEST;
            case ANY_TEXT -> true;
        };
    }

    /** The one that allows less. */
    public Lookup and(Lookup other) {
        return compareTo(other) < 0 ? this : other;
    }

    /** A sentence for a refusal, with a space before it; empty if there is nothing to offer. */
    public String advice() {
        return switch (this) {
            case NONE -> "";
            case LONG_TEXT ->
                " To find a value that you already have, test it for equality, once, with a text of " + SHORTEST
                        + " characters or more.";
            case ANY_TEXT -> " To find a value that you already have, test it for equality, once, with a text.";
        };
    }
}
