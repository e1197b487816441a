package dev.sluice.domain.sql;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a statement that only makes settings. Its text is never sent. */
final class SettingStatement {
    /** A dump keeps the session's settings in such variables, to put them back at its end. */
    private static final Pattern KEPT_SETTING = Pattern.compile("(?i)@(old|saved)_\\w+");

    private static final Pattern SESSION_VARIABLE = Pattern.compile("(?i)@@(session\\.|local\\.)?\\w+");

    /**
     * One setting.
     *
     * @param name in lower case
     * @param values none where it goes back to what it was
     */
    record Assignment(String name, List<String> values) {}

    private SettingStatement() {}

    /** Empty for any other statement, and for a form that is not known, such as one that computes a value. */
    static Optional<List<Assignment>> read(Tokens in) {
        List<Assignment> found = new ArrayList<>();
        boolean known = switch (in.take().key()) {
            case "SET" -> set(in, found);
            case "RESET" -> found.add(new Assignment(name(in), List.of()));
            case "PRAGMA" -> in.dialect().has(Quirk.PRAGMAS) && pragma(in, found);
            case "SELECT" -> setConfig(in, found);
            default -> false;
        };
        boolean whole = known && in.ended();
        in.seek(0);
        return whole ? Optional.of(found) : Optional.empty();
    }

    private static boolean set(Tokens in, List<Assignment> found) {
        if (in.accept("NAMES")) {
            found.add(new Assignment("names", List.of(value(in))));
            return !in.accept("COLLATE") || found.add(new Assignment("collation_connection", List.of(value(in))));
        }
        do {
            if (!assignment(in, found)) {
                return false;
            }
        } while (in.accept(","));
        return true;
    }

    private static boolean assignment(Tokens in, List<Assignment> found) {
        if (!in.accept("LOCAL")) {
            in.accept("SESSION");
        }
        boolean keeps = isVariable(in, KEPT_SETTING);
        if (in.peek().is(Token.Kind.VARIABLE) && !keeps && !isVariable(in, SESSION_VARIABLE)) {
            return false;
        }
        String name = name(in);
        if (!in.accept("=") && !in.accept("TO")) {
            return false;
        }
        if (keeps) {
            return in.take().is(Token.Kind.VARIABLE);
        }
        List<String> values = new ArrayList<>();
        if (in.at("DEFAULT") || isVariable(in, KEPT_SETTING)) {
            in.take();
        } else {
            // A comma starts the next setting where there are variables, and elsewhere the next value.
            do {
                if (in.ended()
                        || in.peek().is(Token.Kind.VARIABLE)
                        || in.peek().is(Token.Kind.SYMBOL)
                        || in.peek().is(Token.Kind.PLACEHOLDER)) {
                    return false;
                }
                values.add(value(in));
            } while (!in.dialect().has(Quirk.VARIABLES) && in.accept(","));
        }
        return found.add(new Assignment(name, values));
    }

    private static boolean pragma(Tokens in, List<Assignment> found) {
        String name = name(in);
        // Alone, any other pragma's name asks for its value.
        return in.accept("=")
                ? found.add(new Assignment(name, List.of(value(in))))
                : name.endsWith("_check") && found.add(new Assignment(name, List.of()));
    }

    /** {@code SELECT pg_catalog.set_config('search_path', '', false)}, with which a dump starts. */
    private static boolean setConfig(Tokens in, List<Assignment> found) {
        int name = in.afterPath(1) - 1;
        boolean matches = in.get(name).text().equals("set_config")
                && (name == 1
                        || (name == 3 && in.dialect().isSystemSchema(in.get(1).text())))
                && in.partner(name + 1) == name + 7
                && in.get(name + 2).is(Token.Kind.STRING)
                && in.get(name + 4).is(Token.Kind.STRING);
        in.seek(name + 8);
        return matches
                && found.add(new Assignment(
                        in.get(name + 2).text().toLowerCase(Locale.ROOT),
                        List.of(in.get(name + 4).text().split("\\s*,\\s*", -1))));
    }

    private static boolean isVariable(Tokens in, Pattern form) {
        return in.peek().is(Token.Kind.VARIABLE)
                && form.matcher(in.source(in.position(), in.position() + 1)).matches();
    }

    private static String name(Tokens in) {
        return in.take().text().toLowerCase(Locale.ROOT);
    }

    private static String value(Tokens in) {
        Token token = in.take();
        return token.is(Token.Kind.NUMBER) ? in.source(in.position() - 1, in.position()) : token.text();
    }
}
