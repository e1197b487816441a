package dev.sluice.application.catalog;

import dev.sluice.domain.connection.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Names as each engine's queries write them. */
public final class Identifiers {
    private static final Pattern LOWER_CASE = Pattern.compile("[a-z_\\P{ASCII}][a-z0-9_$\\P{ASCII}]*");
    private static final Pattern UPPER_CASE = Pattern.compile("[A-Z][A-Z0-9_]*");
    private static final Pattern ANY_CASE = Pattern.compile("[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*");

    /** The reserved words that people most often name a table or column after. */
    private static final Set<String> RESERVED = Set.of(
            "user",
            "order",
            "group",
            "table",
            "column",
            "default",
            "from",
            "to",
            "desc",
            "limit",
            "select",
            "references",
            "check");

    private Identifiers() {}

    /** Quoted, whatever the name. */
    public static String quoted(Engine engine, String name) {
        String quote = engine == Engine.MYSQL || engine == Engine.MARIADB ? "`" : "\"";
        return quote + name.replace(quote, quote + quote) + quote;
    }

    /** Quoted only if the engine would misread it bare. */
    static String written(Engine engine, String name) {
        if (!engine.speaksSql()) {
            return name;
        }
        Pattern bare = engine == Engine.POSTGRESQL ? LOWER_CASE : engine == Engine.DB2 ? UPPER_CASE : ANY_CASE;
        return bare.matcher(name).matches() && !RESERVED.contains(name.toLowerCase(Locale.ROOT))
                ? name
                : quoted(engine, name);
    }

    /** What the engine stores for a bare name. */
    static String folded(Engine engine, String name) {
        return switch (engine) {
            case POSTGRESQL -> name.toLowerCase(Locale.ROOT);
            case DB2 -> name.toUpperCase(Locale.ROOT);
            case MYSQL, MARIADB, SQLITE, REDIS, MONGODB, ELASTICSEARCH -> name;
        };
    }

    /** Splits at each separator that is outside quotes. The parts keep their quotes. */
    static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        char openQuote = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (openQuote != 0) {
                openQuote = c == openQuote ? 0 : openQuote;
            } else if (c == '"' || c == '`') {
                openQuote = c;
            } else if (c == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    /** The name inside any engine's quotes, or else the part as it is. */
    public static String unquoted(String part) {
        for (String quotes : List.of("\"\"", "``", "[]")) {
            String close = quotes.substring(1);
            if (part.length() > 2 && part.charAt(0) == quotes.charAt(0) && part.endsWith(close)) {
                return part.substring(1, part.length() - 1).replace(close + close, close);
            }
        }
        return part;
    }
}
