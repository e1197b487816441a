package dev.sluice.bootstrap.config;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/** Parses the config. The parser's own messages quote the text at fault, which may be a password, so none is shown. */
final class TomlSyntax {
    private static final Pattern EARLIER_LINE = Pattern.compile("defined .*line (\\d+)");

    private TomlSyntax() {}

    /** Throws on any error: what the parser makes of the rest would give mistakes that are not there. */
    static TomlTable parse(SettingsFile file, Mistakes mistakes) {
        TomlParseResult result = Toml.parse(file.text());
        if (!result.hasErrors()) {
            return result;
        }
        if (file.text().replace("\r\n", "").contains("\r")) {
            mistakes.add(file.at(0), "has lines that end in CR alone. Save it with LF or CRLF line ends.");
            throw mistakes.exception();
        }
        List<String> lines = file.text().lines().toList();
        Set<Integer> reported = new HashSet<>();
        for (TomlParseError error : result.errors()) {
            int line = error.position().line();
            if (reported.add(line)) {
                String text = line <= lines.size() ? lines.get(line - 1) : "";
                mistakes.add(
                        file.at(line),
                        "not valid TOML at column " + error.position().column() + ". "
                                + advice(String.valueOf(error.getMessage()), text));
            }
        }
        throw mistakes.exception();
    }

    private static String advice(String message, String line) {
        Matcher earlier = EARLIER_LINE.matcher(message);
        if (earlier.find()) {
            return "This key or table is already defined on line " + earlier.group(1) + ". Keep one.";
        }
        if (line.matches("[^=]*=[\\s\\[]*[\u201C\u201D\u2018\u2019].*")) {
            return "Replace the curly quotes with straight ones.";
        }
        if (line.startsWith("```")) {
            return "Remove the ``` lines, which are Markdown and not part of the config.";
        }
        if (line.contains("\u00A0")) {
            return "Replace the no-break spaces with ordinary ones.";
        }
        if (line.contains("\\")) {
            return "Put a value that has backslashes in 'single quotes'.";
        }
        if (line.matches("(?i)[^=]*=\\s*(true|false|yes|no|on|off)\\s*(#.*)?")) {
            return "Write true or false, in lower case.";
        }
        return "Each line is [table] or key = value. Text needs \"quotes\", a list is [\"a\", \"b\"], and a comment"
                + " starts with #.";
    }
}
