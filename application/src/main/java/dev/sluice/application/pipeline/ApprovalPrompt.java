package dev.sluice.application.pipeline;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Visible;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a person reads before a production write. Some clients show three lines only, so those decide:
 *
 * <pre>
 * PRODUCTION shop (postgresql): delete 1 row from customers; delete 12 rows from orders by cascade.
 *   | DELETE FROM customers WHERE id = ?  with [7]
 * Every effect was counted. It can be undone for 7 days.
 * </pre>
 *
 * Stored values stand behind a bar, as the caller's text does.
 */
final class ApprovalPrompt {
    private final Stage call;
    private final PreviewReport report;
    private final Json json;
    private final List<String> lines = new ArrayList<>();

    private ApprovalPrompt(Stage call, PreviewReport report, Json json) {
        this.call = call;
        this.report = report;
        this.json = json;
    }

    static String of(Stage call, PreviewReport report, Json json) {
        SessionEnding ending = report.preview().ending;
        return ending == null
                ? new ApprovalPrompt(call, report, json).text()
                : SessionPrompt.of(call.connection(), ending);
    }

    private String text() {
        QuotedCall quoted = new QuotedCall(call, json);
        lines.addAll(quoted.opening(EffectWording.of(report.preview().effects())));
        lines.add(Visible.line(cautions(quoted)));
        if (!report.sample().isEmpty()) {
            lines.add("Sample:");
            report.sample().forEach(row -> lines.add(QuotedCall.BAR + Visible.line(json.write(row))));
        }
        report.preview().said(Preview.Topic.NOTE).forEach(note -> lines.add("Note: " + Visible.line(note)));
        lines.add("Needs: "
                + String.join(", ", Permission.labels(call.call().needs.permissions())) + ".");
        lines.addAll(quoted.details());
        return String.join("\n", lines);
    }

    private String cautions(QuotedCall quoted) {
        String cautions = Stream.of(
                        quoted.caution(),
                        labelled("Cannot be taken back: ", report.preview().said(Preview.Topic.IRREVERSIBLE)),
                        labelled("Not known: ", report.preview().said(Preview.Topic.UNKNOWN)))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
        return (cautions.isEmpty() ? "Every effect was counted." : cautions) + " " + undoing(call, report.preview());
    }

    static String undoing(Stage call, Preview preview) {
        if (!preview.isUndoable()) {
            return labelled("It cannot be undone: ", preview.said(Preview.Topic.NO_UNDO));
        }
        int days = call.connection().writes().undoDays();
        List<String> gaps = preview.said(Preview.Topic.UNDO_GAP);
        return "It can be undone for " + days + (days == 1 ? " day" : " days")
                + (gaps.isEmpty() ? "." : labelled(", but not wholly: ", gaps));
    }

    private static String labelled(String label, List<String> sentences) {
        return sentences.isEmpty() ? "" : label + String.join(" ", sentences);
    }
}
