package dev.sluice.domain.document.mongo;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads JavaScript's literals, and so JSON too, as Extended JSON. It has no variables and no operators. */
final class ShellValues {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?+(?:(?:0|[1-9][0-9_]*+)(?:\\.[0-9]*+)?+|\\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+");
    private static final Pattern HEXADECIMAL = Pattern.compile("0[xX]\\p{XDigit}{1,16}+");
    private static final Pattern NOT_FINITE = Pattern.compile("(?:-?+Infinity|NaN)\\b");

    /** The shell wants quotes around a path such as {@code address.city}, but it can mean nothing else. */
    private static final Pattern KEY = Pattern.compile("[\\p{L}\\p{N}_$][\\p{L}\\p{M}\\p{N}_$.]*+");

    private static final Pattern CODE_POINT =
            Pattern.compile("x\\p{XDigit}{2}|u\\p{XDigit}{4}|u\\{(?:10|\\p{XDigit})?\\p{XDigit}{1,4}}");
    private static final Pattern FLAGS = Pattern.compile("[a-z]*+");
    private static final int LONGEST_NUMBER = 1_000;

    /** A typed value takes up to two levels of Extended JSON. */
    private static final int WRAPPING = 2;

    private final ShellText text;

    ShellValues(ShellText text) {
        this.text = text;
    }

    /** {@code depth}: how many objects and arrays lie around it. */
    Value value(int depth) {
        return switch (text.peek()) {
            case '{' -> object(deeper(depth, 1));
            case '[' -> new Value.Arr(list('[', ']', deeper(depth, 1)));
            case '"', '\'' -> Value.of(string());
            case '/' -> {
                var _ = deeper(depth, WRAPPING);
                yield regularExpression();
            }
            default -> numberOrWord(depth);
        };
    }

    List<Value> arguments(int depth) {
        return list('(', ')', depth);
    }

    private int deeper(int depth, int levels) {
        if (depth + levels > Limits.MAX_NESTING) {
            throw Code.TOO_LARGE.refusal("query is nested more than " + Limits.MAX_NESTING + " deep. Flatten it.");
        }
        return depth + levels;
    }

    private List<Value> list(char open, char close, int depth) {
        List<Value> items = new ArrayList<>();
        text.require(open);
        while (!text.take(close)) {
            items.add(value(depth));
            requireCommaOr(close);
        }
        return items;
    }

    private Value object(int depth) {
        Fields fields = new Fields();
        text.require('{');
        while (!text.take('}')) {
            String key = text.peek() == '"' || text.peek() == '\'' ? string() : text.take(KEY);
            if (key == null) {
                throw text.expected("a key or }");
            }
            text.require(':');
            fields.put(key, value(depth));
            requireCommaOr('}');
        }
        return fields.build();
    }

    private void requireCommaOr(char close) {
        if (!text.take(',') && text.peek() != close) {
            throw text.expected("a comma or " + close);
        }
    }

    private String string() {
        int start = text.position();
        char quote = text.nextInside(start, "string");
        StringBuilder string = new StringBuilder();
        for (char next = text.nextInside(start, "string"); next != quote; next = text.nextInside(start, "string")) {
            string.appendCodePoint(next == '\\' ? escaped(start) : next);
        }
        return string.toString();
    }

    /** JavaScript would read {@code "\d"} as {@code "d"}, which is never what the writer of a pattern meant. */
    private int escaped(int start) {
        String code = text.takeAdjacent(CODE_POINT);
        if (code != null) {
            return Integer.parseInt(code.replaceAll("[xu{}]", ""), 16);
        }
        int known = "\"'\\/bfnrtv".indexOf(text.nextInside(start, "string"));
        if (known < 0) {
            throw text.mistake(start, "This string has an unknown escape. For a backslash, write two.");
        }
        return "\"'\\/\b\f\n\r\t\013".charAt(known);
    }

    private Value regularExpression() {
        String what = "regular expression";
        int start = text.position();
        text.require('/');
        StringBuilder pattern = new StringBuilder();
        boolean inClass = false;
        for (char next = text.nextInside(start, what); inClass || next != '/'; next = text.nextInside(start, what)) {
            pattern.append(next);
            if (next == '\\') {
                pattern.append(text.nextInside(start, what));
            }
            inClass = next == '[' || (inClass && next != ']');
        }
        Value flags = Value.of(Objects.requireNonNull(text.takeAdjacent(FLAGS)));
        return typed(start, ShellType.REG_EXP, List.of(Value.of(pattern.toString()), flags));
    }

    private Value numberOrWord(int depth) {
        int start = text.position();
        String token = text.take(HEXADECIMAL);
        if (token != null) {
            return new Value.Num(new BigInteger(token.substring(2), 16).toString());
        }
        token = text.take(NUMBER);
        if (token != null) {
            if (token.length() > LONGEST_NUMBER) {
                throw text.mistake(start, "This number is too large for MongoDB, which keeps at most 34 digits.");
            }
            return new Value.Num(asInJson(token));
        }
        token = text.take(NOT_FINITE);
        if (token != null) {
            var _ = deeper(depth, 1);
            return Trees.object("$numberDouble", Value.of(token));
        }
        String word = text.takeName();
        return switch (word) {
            case null -> throw text.expected("a value");
            case "true", "false" -> Value.of(word.equals("true"));
            case "null" -> Value.NULL;
            case "new" -> constructed(start, Objects.requireNonNullElse(text.takeName(), ""), depth);
            default -> constructed(start, word, depth);
        };
    }

    /** {@code +1_000.} becomes {@code 1000}, and {@code .5} becomes {@code 0.5}. */
    private static String asInJson(String number) {
        return number.chars().allMatch(Character::isDigit)
                ? number
                : number.replaceAll("^\\+|_|\\.(?![0-9])", "").replaceFirst("^(-?)\\.", "$10.");
    }

    private Value constructed(int start, String name, int depth) {
        ShellType type = ShellType.named(name)
                .orElseThrow(() -> text.mistake(
                        start,
                        "This is not a value, and nothing is evaluated: there are no variables or functions. Put text"
                                + " in quotes. The types are " + ShellType.names() + "."));
        if (text.peek() == '(') {
            List<Value> given = arguments(deeper(depth, WRAPPING));
            return type == ShellType.DATE && given.isEmpty() ? ExtendedJson.NOW : typed(start, type, given);
        }
        return typed(start, type, List.of());
    }

    private Value typed(int start, ShellType type, List<Value> arguments) {
        return type.of(arguments).orElseThrow(() -> text.mistake(start, type.advice()));
    }
}
