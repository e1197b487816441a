package dev.sluice.adapter.sql.postgres;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.SequencedMap;

/** Reads a row as the server prints it: "Composite Type Input and Output Syntax" in PostgreSQL's manual. */
final class RowText {
    private final String text;
    private int at = 1;

    RowText(String text) {
        this.text = text;
    }

    Value read(SequencedMap<String, PostgresType> types) {
        List<Value.Field> fields = new ArrayList<>(types.size());
        types.forEach((name, type) -> fields.add(new Value.Field(name, field(type))));
        if (at < text.length() - (types.isEmpty() ? 1 : 0)) {
            throw changed();
        }
        return new Value.Obj(fields);
    }

    private Value field(PostgresType type) {
        if (at == text.length()) {
            throw changed();
        }
        int start = at;
        StringBuilder value = new StringBuilder();
        for (boolean quoted = false; quoted || (text.charAt(at) != ',' && text.charAt(at) != ')'); at++) {
            char c = text.charAt(at);
            if (c == '\\' || (quoted && text.startsWith("\"\"", at))) {
                value.append(text.charAt(++at));
            } else if (c == '"') {
                quoted = !quoted;
            } else {
                value.append(c);
            }
        }
        return at++ == start ? Value.NULL : type.reader().apply(value.toString());
    }

    private static Refusal changed() {
        return Code.DATABASE_ERROR.refusal("A column's type changed while the statement ran. Try again.");
    }
}
