package dev.sluice.adapter.sql.session;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One URL option, under each of its spellings.
 *
 * @param values the pattern that its value must match, ignoring case
 * @param advice what to say when it does not
 */
public record Option(List<String> names, String values, String advice) {
    public static final String ON = "true|1|yes|on";
    public static final String OFF = "false|0|no|off";

    /** Names are separated by spaces. The first is the one to look the value up by. */
    public static Option of(String names, String values, String advice) {
        return new Option(List.of(names.split(" ")), values, advice);
    }

    public static Option anyValue(String names) {
        return of(names, "[^\\x00]*", "cannot hold a NUL character.");
    }

    public static Option refused(String names, String advice) {
        return of(names, "(?!)", advice);
    }

    boolean isNamed(String given) {
        String folded = fold(given);
        return names.stream().anyMatch(name -> fold(name).equals(folded));
    }

    boolean accepts(String value) {
        return Pattern.compile(values, Pattern.CASE_INSENSITIVE).matcher(value).matches();
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[_-]", "");
    }
}
