package dev.sluice.bootstrap.config;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a {@code mask} entry that was written as a regular expression, and so would mask nothing. */
final class RegexEntries {
    /** Only signs that no name has. {@code users.*} is a table's columns, and {@code app|vault:*} is a Redis pattern. */
    private static final Pattern SIGNS = Pattern.compile(
            "^\\^|^\\.\\*|^\\(\\?|[_:-]\\.\\*|\\.\\+|\\\\[dwb.]|\\[\\w-\\w|\\(.*\\|.*\\)|[*)]\\$$|^\\w+\\$$|^\\w+(\\|\\w+)+$");

    private static final Pattern CHOICE = Pattern.compile("\\((?:\\?:)?([^()]*)\\)");
    private static final Pattern ANY_TEXT =
            Pattern.compile("(?:(?<!\\\\)\\.|\\\\[dw]|\\[[^]]*])(?:[*+?]|\\{[\\d,]*})?|.\\?");

    private RegexEntries() {}

    static void refuse(Section section, String key, List<String> entries) {
        for (String entry : entries) {
            if (SIGNS.matcher(entry).find()) {
                section.mistake(
                        key,
                        "an entry of " + key + " looks like a regular expression, and would mask nothing."
                                + " The only wildcard is *. Write "
                                + patterns(entry.replace("(?i)", "").replace("\\b", ""))
                                        .map(pattern -> '"' + pattern + '"')
                                        .collect(Collectors.joining(", "))
                                + ".");
            }
        }
    }

    private static Stream<String> patterns(String regex) {
        Matcher choice = CHOICE.matcher(regex);
        if (choice.find()) {
            String before = regex.substring(0, choice.start());
            String after = regex.substring(choice.end());
            return Stream.of(choice.group(1).split("\\|")).flatMap(one -> patterns(before + one + after));
        }
        return Stream.of(regex.split("\\|")).map(RegexEntries::pattern);
    }

    private static String pattern(String regex) {
        String open = (regex.startsWith("^") ? "" : "*") + regex + (regex.endsWith("$") ? "" : "*");
        return ANY_TEXT.matcher(open)
                .replaceAll("*")
                .replaceAll("[\\^$\\\\]", "")
                .replaceAll("\\*+", "*");
    }
}
