package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Reach.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads one comparison of a key with texts: {@code m.key = 'a'} or {@code key IN ('a', 'b')}.
 *
 * @param printed whether the engine wrote it, as in {@code (m.key)::text = ANY (ARRAY['a'::text])}. A caller could use a
 *     cast, or a schema's name, to make such a form mean something else.
 */
record KeyTests(Conditions conditions, boolean printed) {
    private static final Set<String> AROUND_TEXTS = Words.of("( ) [ ] , :: ANY ARRAY VARYING");

    /**
     * How a key may be written.
     *
     * @param bare whether its name alone is sure to mean it
     */
    record TestedKey(String alias, String name, boolean bare) {}

    /** The texts, if the span is exactly such a comparison; otherwise none. */
    List<String> texts(TestedKey key, Span part) {
        int afterName = after(key, part.from());
        if (afterName > 0) {
            Span rest = new Span(afterName, part.to());
            return printed ? printedTexts(rest) : conditions.equalTexts(rest);
        }
        String text = conditions.text(part.from());
        int sign = conditions.afterText(part.from());
        return text != null && conditions.tokens().get(sign).is("=") && after(key, sign + 1) == part.to()
                ? List.of(text)
                : List.of();
    }

    /** The index after the key, if it is named here beyond doubt; otherwise zero. */
    int after(TestedKey key, int at) {
        Tokens tokens = conditions.tokens();
        int end = afterName(key, at);
        if (printed && tokens.get(at).is("(") && afterName(key, at + 1) == tokens.partner(at)) {
            end = tokens.after(at);
        }
        return printed && end > 0 ? conditions.afterText(end - 1) : end;
    }

    private int afterName(TestedKey key, int at) {
        Tokens tokens = conditions.tokens();
        if (!tokens.get(at).isName()) {
            return 0;
        }
        int name = tokens.afterPath(at) - 1;
        boolean ofAlias = name == at ? key.bare() : tokens.get(name - 2).text().equals(key.alias());
        boolean named = tokens.get(name).isName()
                && FixedKeys.isSameName(
                        tokens.get(name).text(), key.name(), tokens.dialect().has(Quirk.EXACT_COLUMN_NAMES));
        return ofAlias && named && (name <= at + 2 || (printed && isInOneSchema(key.alias()))) ? name + 1 : 0;
    }

    private boolean isInOneSchema(String table) {
        Tokens tokens = conditions.tokens();
        return IntStream.range(2, tokens.size())
                        .filter(at -> tokens.get(at - 1).is(".")
                                && tokens.get(at).text().equals(table))
                        .mapToObj(at -> tokens.get(at - 2).text())
                        .distinct()
                        .count()
                == 1;
    }

    private List<String> printedTexts(Span span) {
        Tokens tokens = conditions.tokens();
        List<String> texts = new ArrayList<>();
        // In ANY ('{a,b}'), one string holds several texts.
        boolean listed = !tokens.get(span.from() + 1).is("ANY");
        for (int at = span.from() + 1; at < span.to(); at++) {
            Token token = tokens.get(at);
            String text = conditions.text(at);
            listed |= token.is("ARRAY");
            if (text != null) {
                texts.add(text);
            } else if (!token.in(AROUND_TEXTS)
                    && !(token.isName() && tokens.get(at - 1).is("::"))) {
                return List.of();
            }
        }
        return listed
                        && (tokens.get(span.from()).is("=")
                                || tokens.get(span.from()).is("IN"))
                ? texts
                : List.of();
    }
}
