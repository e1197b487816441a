package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a person reads before a production write. Some clients show three lines only, so those decide:
 *
 * <pre>
 * PRODUCTION shop (postgresql): delete 1 row from customers; delete 12 rows from orders by cascade.
 *   | DELETE FROM customers WHERE id = ?  with [7]
 * Every effect was counted. It can be undone for 7 days.
 * </pre>
 *
 * The caller's text and stored values stand behind a bar, so they cannot pose as a line of Sluice's own.
 */
final class ApprovalPrompt {
    private static final String BAR = "  | ";
    private static final int STATEMENT_CHARS = 300;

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
        Request request = call.request();
        String params = request.params().isEmpty() ? null : json.write(new Value.Arr(request.params()));
        List<String> statement = Visible.lines(asked());
        String oneLine = statement.stream()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty())
                        .collect(Collectors.joining(" ⏎ "))
                + (params == null ? "" : "  with " + Visible.line(params));
        boolean cut = oneLine.codePointCount(0, oneLine.length()) > STATEMENT_CHARS;

        lines.add(Visible.line("PRODUCTION " + place() + ": "
                + EffectWording.of(report.preview().effects()) + "."));
        lines.add(BAR + (cut ? oneLine.substring(0, oneLine.offsetByCodePoints(0, STATEMENT_CHARS)) + "…" : oneLine));
        lines.add(Visible.line(cautions(cut)));
        if (!report.sample().isEmpty()) {
            lines.add("Sample:");
            report.sample().forEach(row -> lines.add(BAR + Visible.line(json.write(row))));
        }
        remarks(Preview.Topic.NOTE).forEach(note -> lines.add("Note: " + Visible.line(note)));
        lines.add("Needs: "
                + String.join(", ", Permission.labels(call.call().needs.permissions())) + ".");
        quote("Schema", call.schema());
        quote("Target", request.target());
        if (cut || statement.size() > 1) {
            quote("Statement", asked());
            quote("Parameters", params);
        }
        return String.join("\n", lines);
    }

    private String asked() {
        Undo undo = call.call().undo;
        if (undo == null) {
            return Objects.requireNonNullElse(call.request().query(), "");
        }
        JournalEntry write = undo.entry();
        return "Undo " + write.id() + ", by " + write.owner() + " at "
                + write.written().truncatedTo(ChronoUnit.SECONDS) + ": " + write.summary();
    }

    private String place() {
        String schema = call.schema();
        return call.connection().name() + " (" + call.connection().engine().label()
                + (schema == null ? "" : ", schema " + schema) + ")";
    }

    private String cautions(boolean statementCut) {
        String cautions = Stream.of(
                        statementCut ? "The statement goes on: read all of it below." : "",
                        labelled("Cannot be taken back: ", remarks(Preview.Topic.IRREVERSIBLE)),
                        labelled("Not known: ", remarks(Preview.Topic.UNKNOWN)))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
        return (cautions.isEmpty() ? "Every effect was counted." : cautions) + " " + undoing();
    }

    private String undoing() {
        if (!report.preview().isUndoable()) {
            return labelled("It cannot be undone: ", remarks(Preview.Topic.NO_UNDO));
        }
        int days = call.connection().writes().undoDays();
        List<String> gaps = remarks(Preview.Topic.UNDO_GAP);
        return "It can be undone for " + days + (days == 1 ? " day" : " days")
                + (gaps.isEmpty() ? "." : labelled(", but not wholly: ", gaps));
    }

    private static String labelled(String label, List<String> sentences) {
        return sentences.isEmpty() ? "" : label + String.join(" ", sentences);
    }

    private List<String> remarks(Preview.Topic topic) {
        return report.preview().remarks().stream()
                .filter(remark -> remark.topic() == topic)
                .map(Preview.Remark::text)
                .toList();
    }

    private void quote(String label, @Nullable String quoted) {
        if (quoted != null) {
            lines.add(label + ":");
            Visible.lines(quoted).forEach(line -> lines.add(BAR + line));
        }
    }
}
