package dev.sluice.adapter.sql.session;

import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.stream.Collectors;

/** A parameter as the text that a server takes: a string as it is, and anything else as JSON. */
public final class ParameterText {
    private ParameterText() {}

    public static String of(Value param) {
        return param instanceof Value.Text(String text) ? text : json(param);
    }

    private static String json(Value value) {
        return switch (value) {
            case Value.Null _ -> "null";
            case Value.Bool(boolean flag) -> Boolean.toString(flag);
            case Value.Num(String digits) -> digits;
            case Value.JsonText(String json) -> json;
            case Value.Text(String text) -> quoted(text);
            case Value.Arr(List<Value> items) ->
                items.stream().map(ParameterText::json).collect(Collectors.joining(",", "[", "]"));
            case Value.Obj(List<Value.Field> fields) ->
                fields.stream()
                        .map(field -> quoted(field.name()) + ":" + json(field.value()))
                        .collect(Collectors.joining(",", "{", "}"));
        };
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            json.append(c < ' ' ? "\\u%04x".formatted((int) c) : c == '"' || c == '\\' ? "\\" + c : c);
        }
        return json.append('"').toString();
    }
}
