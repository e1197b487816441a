package dev.sluice.bootstrap.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code NAME=value} lines as shells and dotenv libraries do: {@code export}, quotes and comments. */
final class DotEnv {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)\\h*(?:export\\h+)?([A-Za-z_][\\w.-]*)\\h*=(.*)");
    private static final Pattern COMMENT = Pattern.compile("\\h#");

    /** The template is the value with its references to variables, escaped as the config escapes them. */
    record Entry(String name, String template, int line, int lastLine) {
        @Override
        public String toString() {
            return name;
        }
    }

    private final SettingsFile file;
    private final Mistakes mistakes;
    private final List<String> lines;
    private int line;

    DotEnv(SettingsFile file, Mistakes mistakes) {
        this.file = file;
        this.mistakes = mistakes;
        this.lines = file.text().lines().toList();
    }

    List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        while (line < lines.size()) {
            String text = lines.get(line++);
            int start = line;
            Matcher assignment = ASSIGNMENT.matcher(text);
            if (assignment.matches()) {
                entries.add(new Entry(assignment.group(1), value(assignment.group(2)), start, line));
            } else if (!isBlankOrComment(text)) {
                mistakes.add(file.at(start), "this line is not NAME=value. Correct it, or start it with # .");
            }
        }
        return entries;
    }

    private String value(String written) {
        String text = written.stripLeading();
        if (text.startsWith("\"") || text.startsWith("'")) {
            return quoted(text.charAt(0), text.substring(1));
        }
        if (text.startsWith("\u201C") || text.startsWith("\u2018")) {
            mistakes.add(file.at(line), "the value starts with a curly quote. Use straight quotes.");
        }
        Matcher comment = COMMENT.matcher(written);
        return (comment.find() ? written.substring(0, comment.start()) : written).strip();
    }

    /** A quoted value may go on over several lines. */
    private String quoted(char quote, String firstLine) {
        int start = line;
        StringBuilder value = new StringBuilder();
        for (String text = firstLine; ; text = lines.get(line++)) {
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                if (c == quote) {
                    if (!isBlankOrComment(text.substring(i + 1))) {
                        mistakes.add(
                                file.at(line),
                                "text follows the closing quote. Use the other kind of quote"
                                        + " around a value that holds one.");
                    }
                    return value.toString();
                }
                boolean escape = quote == '"'
                        && c == '\\'
                        && i + 1 < text.length()
                        && "\"\\$nr".indexOf(text.charAt(i + 1)) >= 0;
                if (escape) {
                    c = text.charAt(++i);
                    c = c == 'n' ? '\n' : c == 'r' ? '\r' : c;
                }
                value.append((escape || quote == '\'') && text.startsWith("${", i) ? "$$" : c);
            }
            if (line == lines.size()) {
                mistakes.add(file.at(start), "the quote that opens this value is never closed. Close it.");
                line = start;
                return "";
            }
            value.append('\n');
        }
    }

    private static boolean isBlankOrComment(String text) {
        return text.isBlank() || text.stripLeading().startsWith("#");
    }
}
