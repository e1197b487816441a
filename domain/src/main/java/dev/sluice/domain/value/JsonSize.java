package dev.sluice.domain.value;

import java.util.List;

/** How many characters a value takes as compact JSON. */
public final class JsonSize {
    private JsonSize() {}

    public static int of(Value value) {
        return switch (value) {
            case Value.Text(String text) -> of(text);
            case Value.Num(String digits) -> digits.length();
            case Value.Null _ -> "null".length();
            case Value.Bool(boolean flag) -> flag ? "true".length() : "false".length();
            case Value.JsonText(String json) -> json.length();
            case Value.Arr(List<Value> items) -> {
                int size = punctuation(items.size());
                for (Value item : items) {
                    size += of(item);
                }
                yield size;
            }
            case Value.Obj(List<Value.Field> fields) -> {
                int size = punctuation(fields.size());
                for (Value.Field field : fields) {
                    size += of(field.name()) + 1 + of(field.value());
                }
                yield size;
            }
        };
    }

    public static int of(String text) {
        int size = text.length() + 2;
        for (byte c : Latin1.of(text)) {
            if (c == '"' || c == '\\' || (c < ' ' && c >= 0)) {
                size += of((char) c) - 1;
            }
        }
        return size;
    }

    /** The width of one character inside a JSON string. */
    public static int of(char c) {
        if (c >= ' ') {
            return c == '"' || c == '\\' ? 2 : 1;
        }
        return c == '\n' || c == '\r' || c == '\t' || c == '\b' || c == '\f' ? 2 : 6;
    }

    private static int punctuation(int members) {
        return 2 + Math.max(0, members - 1);
    }
}
