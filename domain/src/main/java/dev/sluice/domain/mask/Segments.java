package dev.sluice.domain.mask;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Takes a name apart, so that {@code api_key}, {@code apiKey} and {@code API-KEY} are the same. */
public final class Segments {
    private Segments() {}

    /** The lower-case parts of a name, split at punctuation, at digits and at camelCase humps. */
    public static List<String> of(String name) {
        List<String> segments = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= name.length(); i++) {
            boolean letter = i < name.length() && Character.isLetter(name.charAt(i));
            if (!letter || startsHump(name, i)) {
                if (i > start) {
                    segments.add(name.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = letter ? i : i + 1;
            }
        }
        return segments;
    }

    /** The segments run together. */
    static String letters(String name) {
        StringBuilder letters = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            if (Character.isLetter(name.charAt(i))) {
                letters.append(Character.toLowerCase(name.charAt(i)));
            }
        }
        return letters.toString();
    }

    static String singular(String word) {
        return word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
    }

    private static boolean startsHump(String name, int i) {
        if (i == 0 || !Character.isUpperCase(name.charAt(i))) {
            return false;
        }
        boolean lowerFollows = i + 1 < name.length() && Character.isLowerCase(name.charAt(i + 1));
        boolean pluralOfAcronym = i + 2 == name.length() && name.charAt(i + 1) == 's';
        return Character.isLowerCase(name.charAt(i - 1)) || (lowerFollows && !pluralOfAcronym);
    }
}
