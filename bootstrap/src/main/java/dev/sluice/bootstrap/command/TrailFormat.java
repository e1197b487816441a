package dev.sluice.bootstrap.command;

import dev.sluice.adapter.state.TrailLine;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes audit lines for a person or a program. The caller chose much of their text, so none may steer a terminal. */
final class TrailFormat {
    static final String HEADER = row("TIME", "TOOL", "CONNECTION", "OUTCOME", "ROWS", "MS", "STATEMENT");

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final Pattern SPACES = Pattern.compile("[ \\t\\r\\n]+");
    private static final int LONGEST_STATEMENT = 120;

    private TrailFormat() {}

    static String asRow(TrailLine line, ZoneId zone) {
        String subject = SPACES.matcher((line.text("target") + " " + line.text("statement")).strip())
                .replaceAll(" ");
        if (subject.codePointCount(0, subject.length()) > LONGEST_STATEMENT) {
            subject = subject.substring(0, subject.offsetByCodePoints(0, LONGEST_STATEMENT)) + Value.CUT;
        }
        String outcome = line.text("code").isEmpty() ? line.text("outcome") : line.text("code");
        boolean dryRun = Value.of(true).equals(line.fields().get("dry_run"));
        return Visible.line(row(
                TIME.format(line.time().atZone(zone)),
                line.text("tool"),
                line.text("connection"),
                outcome,
                line.text("rows"),
                line.text("duration_ms"),
                (line.text("user").isEmpty() ? "" : "[" + line.text("user") + "] ")
                        + (dryRun ? "(dry run) " : approval(line))
                        + subject));
    }

    /** As in "(approved by ada, terminal) ". */
    private static String approval(TrailLine line) {
        if (line.fields().get("approval") == null) {
            return "";
        }
        String by = line.text("approval", "by");
        return "(" + line.text("approval", "decision") + (by.isEmpty() ? "" : " by " + by) + ", "
                + line.text("approval", "route") + ") ";
    }

    /** JSON leaves C1 controls and direction marks as they are. Escaping them changes no value. */
    static String asJson(TrailLine line, Json json) {
        StringBuilder shown = new StringBuilder();
        json.write(line.fields()).codePoints().forEach(c -> {
            if (c < 0x7F || Visible.line(Character.toString(c)).equals(Character.toString(c))) {
                shown.appendCodePoint(c);
            } else {
                for (char unit : Character.toChars(c)) {
                    shown.append("\\u").append(HexFormat.of().toHexDigits(unit));
                }
            }
        });
        return shown.toString();
    }

    private static String row(
            String time, String tool, String connection, String outcome, String rows, String ms, String subject) {
        return "%-19s  %-13s  %-14s  %-17s  %6s  %6s  %s"
                .formatted(time, tool, connection, outcome, rows, ms, subject)
                .stripTrailing();
    }
}
