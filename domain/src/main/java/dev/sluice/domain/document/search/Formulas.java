package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The scripts of {@code bucket_script} and {@code bucket_selector}. They see only aggregates, which the guard has judged.
 * But Painless can loop and allocate, and closing the socket does not stop it, so only arithmetic is let through.
 */
final class Formulas {
    private static final int LONGEST = 1_000;

    /** A variable is followed by no bracket and no dot, so nothing is called but these functions of {@code Math}. */
    private static final Pattern TOKEN = Pattern.compile("\\s++|&&|\\|\\||[=!<>]=|[-+*/%!<>?:;(){},]"
            + "|[0-9]++(?:\\.[0-9]++)?+(?:[eE][-+]?+[0-9]++)?+[dDfFlL]?+"
            + "|params(?:\\.\\w++|\\['[\\w.-]++'])(?!\\s*+\\()"
            + "|(?:Math\\.(?:abs|min|max|round|floor|ceil|sqrt|pow|exp|log|log10)"
            + "|return|if|else|null|true|false|double|long|int)\\b");

    private Formulas() {}

    static void check(String script) {
        Matcher token = TOKEN.matcher(script);
        int at = 0;
        while (at < script.length() && token.region(at, script.length()).lookingAt()) {
            at = token.end();
        }
        if (at < script.length() || script.length() > LONGEST) {
            throw Code.STATEMENT_REFUSED.refusal("At character " + (Math.min(at, LONGEST) + 1) + ", the script is more"
                    + " than a short formula. It may use params, numbers, operators and Math, as in"
                    + " params.all > 0 ? Math.round(100.0 * params.failed / params.all) : 0.");
        }
    }
}
