package dev.sluice.adapter.sql.session;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Sluice's own statements. */
public final class Sql {
    private Sql() {}

    /** With parameters, every {@code ?} in the text must be a placeholder. */
    public static SqlText of(String sql, List<String> params) {
        List<SqlText.Mark> marks = new ArrayList<>();
        for (int at = sql.indexOf('?'); at >= 0 && !params.isEmpty(); at = sql.indexOf('?', at + 1)) {
            marks.add(new SqlText.Mark(at, at + 1, true, false));
        }
        return new SqlText(sql, marks, params.stream().map(Value::of).toList());
    }

    public static SqlText of(String sql, String... params) {
        return of(sql, List.of(params));
    }

    public static String quoted(String name, String quote) {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw Code.BAD_ARGUMENT.refusal("A schema's name cannot be empty or hold a NUL character.");
        }
        return quote + name.replace(quote, quote + quote) + quote;
    }
}
