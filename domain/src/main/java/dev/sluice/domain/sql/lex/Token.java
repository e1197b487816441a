package dev.sluice.domain.sql.lex;

import java.util.Set;

/**
 * One token.
 *
 * @param text a name as the engine stores it, or a string with its escapes decoded
 * @param key a symbol, or a word that could be a keyword in upper case; otherwise empty
 */
public record Token(Kind kind, String text, String key, int start, int end) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        PLACEHOLDER,
        VARIABLE,
        SYMBOL,
        COMMENT,
        END
    }

    public boolean is(String keywordOrSymbol) {
        return key.equals(keywordOrSymbol);
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean in(Set<String> keys) {
        return keys.contains(key);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }
}
