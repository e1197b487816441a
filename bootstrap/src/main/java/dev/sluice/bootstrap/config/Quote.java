package dev.sluice.bootstrap.config;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Writes text into another language so that it stays text. */
public final class Quote {
    private Quote() {}

    public static String forShell(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** Every JSON string that this writes is also a basic string of TOML. */
    public static String forJson(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                quoted.append('\\').append(c);
            } else if (Character.isISOControl(c)) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }

    /** Also a list in TOML and in Starlark. */
    public static String forJson(List<String> texts) {
        return texts.stream().map(Quote::forJson).collect(Collectors.joining(", ", "[", "]"));
    }

    /** A double-quoted value of a {@code .env} file. */
    public static String forDotEnv(String text) {
        return '"' + text.replaceAll("[\"\\\\$]", "\\\\$0").replace("\n", "\\n").replace("\r", "\\r") + '"';
    }
}
