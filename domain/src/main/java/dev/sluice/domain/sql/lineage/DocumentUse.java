package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.JsonUse;
import dev.sluice.domain.guard.JsonUse.Outcome;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Reach.Span;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an expression does with the JSON in one of its columns. It is read outwards from the column's name, past each step
 * that leaves JSON with its keys, to the first that does not.
 */
final class DocumentUse {
    private static final Set<String> PATH_OPERATORS = Words.of("-> ->> #> #>>");
    private static final Pattern TAKE_PATHS = Pattern.compile(
            "jsonb?_(extract|extract_path|extract_path_text|value|query|path_query|path_query_first|path_query_array)");
    private static final Pattern KEEP_KEYS = Pattern.compile("""
            (?x) | coalesce | ifnull | nullif | array_agg | any_value | (to_|hstore_to_)?jsonb? | to_jsonb?
            | jsonb?_(pretty|compact|unquote|strip_nulls|agg|arrayagg|group_array|object_agg|objectagg|group_object
              |build_object|build_array|object|array|set|insert|replace|remove|patch|merge|merge_patch|merge_preserve
              |array_append|array_insert|array_elements|array_elements_text|to_record|to_recordset)""");
    private static final Pattern SHOW_NO_VALUE = Pattern.compile("""
            (?x) count | length | char_length | octet_length | pg_column_size | pg_typeof | typeof | isnull
            | [as]keys | exist | defined
            | jsonb?_(type|typeof|valid|length|array_length|depth|keys|object_keys|storage_size|contains_path
              |exists_any|exists_all) | jsonb_exists""");
    private static final Pattern TEST_BY_PATH =
            Pattern.compile("jsonb?_(contains|overlaps|exists|path_exists|path_match)");
    private static final Set<String> KEEP_TEXT = Words.of("JSON JSONB TEXT HSTORE CHAR VARCHAR");

    /** An object cannot be cast to these, so what can is no secret inside one. */
    private static final Set<String> NO_TEXT = Words.of(
            "INT INTEGER BIGINT SMALLINT NUMERIC DECIMAL FLOAT REAL DOUBLE SIGNED UNSIGNED BOOL BOOLEAN DATE DATETIME TIMESTAMP TIMESTAMPTZ UUID");

    private static final Set<String> BEFORE_WHOLE = Words.of("( , THEN ELSE");
    private static final Set<String> AFTER_WHOLE = Words.of(") , AS WHEN ELSE END ASC DESC NULLS ORDER");
    private static final Set<String> BEFORE_BRACKETS = Words.of("AND OR NOT WHEN THEN ELSE WHERE ON SELECT BY HAVING");

    /** Each step is a key or an index: no wildcard, filter or method. */
    private static final Pattern PLAIN_PATH = Pattern.compile("[^*?(]*+");

    private static final Pattern KEY = Pattern.compile("\"[^\"]++\"|[\\p{L}_][\\p{L}\\p{N}_ -]*+");

    private final Conditions conditions;
    private final Tokens tokens;
    private final Span whole;
    private int from;
    private int to;
    private @Nullable String lastKey;
    private boolean readAsJson;
    private int unpackedAt = -1;
    private final Outcome outcome;

    DocumentUse(Conditions conditions, Span whole, Span operand) {
        this.conditions = conditions;
        this.tokens = conditions.tokens();
        this.whole = whole;
        this.from = operand.from();
        this.to = operand.to();
        Outcome found = null;
        while (found == null) {
            found = step();
        }
        this.outcome = found;
    }

    JsonUse summary() {
        return new JsonUse(outcome, lastKey, readAsJson);
    }

    Outcome outcome() {
        return outcome;
    }

    /** The last key of the path that was followed; null for the whole value. */
    @Nullable
    String lastKey() {
        return lastKey;
    }

    /** The index of the bracket of the function that unpacks it. */
    int unpackedAt() {
        return unpackedAt;
    }

    /** Null if the expression has grown, and is still JSON. */
    private @Nullable Outcome step() {
        Token next = tokens.get(to);
        if (to < whole.to() && !next.in(AFTER_WHOLE)) {
            return operator(next);
        }
        if (from <= whole.from()) {
            return Outcome.CARRIED;
        }
        Token before = tokens.get(from - 1);
        if (before.is("|") && isObject(from - 3)) {
            from -= 3;
            return null;
        }
        if (!before.in(BEFORE_WHOLE)) {
            return before.is("<@") ? Outcome.TESTED : Outcome.TAKEN_APART;
        }
        int open = from - 1;
        while (open >= whole.from() && tokens.partner(open) <= open) {
            open = Math.min(open, tokens.partner(open)) - 1;
        }
        return open < whole.from() ? Outcome.CARRIED : enclosedBy(open);
    }

    private @Nullable Outcome operator(Token next) {
        readAsJson |= next.in(PATH_OPERATORS);
        if ((next.in(PATH_OPERATORS) && follows(to + 1)) || (next.is("-") && isConstant(to + 1))) {
            to = conditions.afterText(to + 1);
        } else if (next.is("[") && tokens.after(to) == to + 3 && follows(to + 1)) {
            to += 3;
        } else if (next.is("::") && tokens.get(to + 1).in(KEEP_TEXT)) {
            readAsJson |= tokens.get(to + 1).key().startsWith("JSON");
            to += 2;
        } else if (next.is("|") && isObject(to + 2)) {
            to += 3;
        } else if (next.is("#") && tokens.get(to + 1).is("-") && isConstant(to + 2)) {
            to += 3;
        } else if ((next.is("OVER") || next.is("FILTER")) && tokens.get(to + 1).is("(")) {
            to = tokens.after(to + 1);
        } else {
            return isTest(next) ? Outcome.TESTED : Outcome.TAKEN_APART;
        }
        return null;
    }

    private boolean isTest(Token next) {
        if (next.is("::")) {
            return tokens.get(to + 1).in(NO_TEXT);
        }
        if (next.is("@>") || next.is("<@") || next.is("=")) {
            return isConstant(to + 1);
        }
        if (next.is("@@") || next.is("@")) {
            return isPlainPath(next.is("@") ? to + 2 : to + 1);
        }
        boolean unequal = (next.is("<") && tokens.get(to + 1).is(">"))
                || (next.is("!") && tokens.get(to + 1).is("="));
        return (unequal && isConstant(to + 2))
                || next.is("?")
                || next.is("IS")
                || (next.is("IN") && isConstant(to + 2));
    }

    private @Nullable Outcome enclosedBy(int open) {
        Token name = tokens.get(open - 1);
        boolean called = open > whole.from() && name.isName() && !name.in(BEFORE_BRACKETS);
        String function = called ? name.text().toLowerCase(Locale.ROOT) : "";
        readAsJson |= function.startsWith("json") && !function.matches(".*(object|array|agg|quote)");
        if (EntryFunctions.NAMES.contains(function)) {
            unpackedAt = open;
            return Outcome.UNPACKED;
        }
        boolean cast = function.equals("cast");
        if (SHOW_NO_VALUE.matcher(function).matches()
                || (cast && tokens.get(to + 1).in(NO_TEXT))) {
            return Outcome.TESTED;
        }
        if (TEST_BY_PATH.matcher(function).matches()) {
            return from == open + 1 && followsArguments(open) ? Outcome.TESTED : Outcome.TAKEN_APART;
        }
        boolean kept = TAKE_PATHS.matcher(function).matches()
                ? from == open + 1 && followsArguments(open)
                : (cast && tokens.get(to + 1).in(KEEP_TEXT))
                        || (KEEP_KEYS.matcher(function).matches() && !(function.isEmpty() && hasComma(open)));
        from = called ? open - 1 : open;
        to = tokens.after(open);
        return kept ? null : Outcome.TAKEN_APART;
    }

    private boolean followsArguments(int open) {
        int at = to;
        while (tokens.get(at).is(",") && follows(at + 1)) {
            at += 2;
        }
        return at == tokens.partner(open) || tokens.get(at).is("RETURNING");
    }

    /** Takes one constant path. */
    private boolean follows(int at) {
        String path = conditions.text(at);
        if (path != null && isPlainPath(at)) {
            lastKey = KEY.matcher(path)
                    .results()
                    .map(MatchResult::group)
                    .reduce((_, later) -> later)
                    .map(key -> key.replace("\"", ""))
                    .orElse(lastKey);
        }
        return path == null ? isConstant(at) : isPlainPath(at);
    }

    private boolean isPlainPath(int at) {
        String path = conditions.text(at);
        return path != null && PLAIN_PATH.matcher(path).matches();
    }

    private boolean isConstant(int at) {
        return tokens.get(at).is(Token.Kind.NUMBER)
                || tokens.get(at).is(Token.Kind.PLACEHOLDER)
                || conditions.text(at) != null;
    }

    /** Joined to this with {@code ||}, as JSON or as text, a document is still found to be one. */
    private boolean isObject(int at) {
        String text = conditions.text(at);
        return text == null ? tokens.get(at).is(Token.Kind.PLACEHOLDER) : text.matches("(?s)\\s*+[{\\[].*");
    }

    private boolean hasComma(int open) {
        for (int at = open + 1; at < tokens.partner(open); at = tokens.after(at)) {
            if (tokens.get(at).is(",")) {
                return true;
            }
        }
        return false;
    }
}
