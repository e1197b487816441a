package dev.sluice.adapter.sql.catalog;

import java.util.List;

/** An array as PostgreSQL reads it from a parameter. */
public final class ArrayLiteral {
    private ArrayLiteral() {}

    /** Each part is an {@link #element}, an array or NULL. */
    public static String of(List<String> parts) {
        return "{" + String.join(",", parts) + "}";
    }

    public static String element(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
