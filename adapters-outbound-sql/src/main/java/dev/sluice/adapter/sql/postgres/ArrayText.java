package dev.sluice.adapter.sql.postgres;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads an array as the server prints it: "Array Input and Output Syntax" in PostgreSQL's manual. */
final class ArrayText {
    /** An element costs the heap many times what it costs the wire, and no answer has room for this many. */
    private static final int MOST_ELEMENTS = 200_000;

    private final String text;
    private final char delimiter;
    private final Function<String, Value> element;
    private int at;
    private int elements;

    ArrayText(String text, char delimiter, Function<String, Value> element) {
        this.text = text;
        this.delimiter = delimiter;
        this.element = element;
        this.at = text.indexOf('{');
    }

    Value read() {
        if (++elements > MOST_ELEMENTS) {
            throw Code.TOO_LARGE.refusal("An array has more than " + MOST_ELEMENTS
                    + " elements. Select a slice of it, as in column[1:100].");
        }
        return switch (text.charAt(at)) {
            case '{' -> list();
            case '"' -> quoted();
            default -> bare();
        };
    }

    private Value list() {
        List<Value> items = new ArrayList<>();
        at++;
        while (text.charAt(at) != '}') {
            items.add(read());
            at += text.charAt(at) == delimiter ? 1 : 0;
        }
        at++;
        return new Value.Arr(items);
    }

    private Value quoted() {
        StringBuilder value = new StringBuilder();
        for (at++; text.charAt(at) != '"'; at++) {
            at += text.charAt(at) == '\\' ? 1 : 0;
            value.append(text.charAt(at));
        }
        at++;
        return element.apply(value.toString());
    }

    private Value bare() {
        int start = at;
        while (text.charAt(at) != delimiter && text.charAt(at) != '}') {
            at++;
        }
        String value = text.substring(start, at);
        return value.equals("NULL") ? Value.NULL : element.apply(value);
    }
}
