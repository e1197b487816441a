package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses a path that leads to a masked key inside a value. It sees only paths that are written out or bound. */
final class JsonKeys {
    private static final Set<String> OPERATORS = Words.of("-> ->> #> #>> @> <@ @@");
    private static final Set<String> BEFORE_KEYS = Words.of("= == LIKE ILIKE GLOB ~ ,");
    private static final Pattern READERS =
            Pattern.compile("jsonb?_(extract.*|path_.*|value|query|table|contains|search|exists|object_field.*)");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_ -]++");
    private static final Pattern ESCAPE = Pattern.compile("\\\\u([0-9a-fA-F]{4})");

    private JsonKeys() {}

    /** Where the statement unpacks objects into rows, a comparison or an argument may pick a key too. */
    static void check(Parsed parsed, IntFunction<@Nullable String> strings, Masking masking, boolean unpacks) {
        Tokens tokens = parsed.tokens();
        int pathsEnd = 0;
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (token.in(OPERATORS) || (token.is("?") && tokens.get(at - 1).is("@"))) {
                pathsEnd = Math.max(
                        pathsEnd,
                        tokens.after(tokens.get(at + 1).isName() && tokens.after(at + 2) > at + 3 ? at + 2 : at + 1));
            } else if ((token.is("[") && !tokens.get(at - 1).is("ARRAY"))
                    || (token.is("(")
                            && (readsPath(tokens.get(at - 1))
                                    || (unpacks && tokens.get(at - 1).is("IN"))))) {
                pathsEnd = Math.max(pathsEnd, tokens.after(at));
            } else if (token.isName()
                    && tokens.get(at - 1).is(".")
                    && (tokens.get(at - 2).is(")") || tokens.get(at - 2).is("]"))) {
                refuseKey(token.text(), masking);
            }
            String path = at < pathsEnd
                            || (unpacks && tokens.get(at - 1).in(BEFORE_KEYS))
                            || tokens.get(at + 1).is("<@")
                    ? strings.apply(at)
                    : null;
            if (path != null) {
                refuseKeysIn(path, masking);
            }
        }
    }

    private static boolean readsPath(Token function) {
        return function.text().regionMatches(true, 0, "json", 0, 4)
                && READERS.matcher(function.text().toLowerCase(Locale.ROOT)).matches()
                && !function.is("JSONB_EXISTS");
    }

    private static void refuseKeysIn(String path, Masking masking) {
        String text = ESCAPE.matcher(path)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
        boolean document = text.contains("\":");
        for (Matcher word = WORD.matcher(text); word.find(); ) {
            if (!document
                    || !text.startsWith("\"", word.end())
                    || !(text.startsWith("\"}", word.end()) || text.startsWith("\",", word.end()))) {
                refuseKey(word.group().strip(), masking);
            }
        }
    }

    /** Whether a key, or any step of a path such as {@code $.auth."api key"[0]}, is masked. */
    static boolean leadsToMasked(String path, Masking masking) {
        return path.startsWith("$")
                ? WORD.matcher(path).results().anyMatch(step -> masking.mayMask(step.group()))
                : masking.mayMask(path);
    }

    private static void refuseKey(String key, Masking masking) {
        if (masking.mayMask(key)) {
            throw Masking.refusal(null, key, "reached by a path", "Select the whole value, in which it shows as ***.");
        }
    }
}
