package dev.sluice.domain.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes untrusted text safe to show a person: nothing in it can move the cursor, hide text or reorder it. */
public final class Visible {
    private static final Pattern LONG_GAP = Pattern.compile(" {41,}+");

    /** Letters and symbols by category that draw nothing: Hangul fillers and the blank Braille cell. */
    private static final Set<Integer> BLANK_GLYPHS = Set.of(0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0);

    private Visible() {}

    /** One line, with each invisible character spelt as its code point. */
    public static String line(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            if (isHidden(c)) {
                shown.append("<U+%04X>".formatted(c));
            } else {
                shown.appendCodePoint(c);
            }
        });
        return shown.toString();
    }

    /** The text's lines, with the long gaps that would push a part of it out of sight named instead of drawn. */
    public static List<String> lines(String text) {
        List<String> lines = new ArrayList<>();
        for (String raw : text.split("\r?\n", -1)) {
            String line = LONG_GAP.matcher(line(raw.replace("\t", "    ").stripTrailing()))
                    .replaceAll(gap -> " <" + gap.group().length() + " spaces> ");
            if (!line.isEmpty() || (!lines.isEmpty() && !lines.getLast().isEmpty())) {
                lines.add(line);
            }
        }
        return lines;
    }

    private static boolean isHidden(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED -> true;
            case Character.SPACE_SEPARATOR -> c != ' ';
            default -> BLANK_GLYPHS.contains(c);
        };
    }
}
