package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A call as a prompt shows it. The caller's text stands behind a bar, so it cannot pose as a line of Sluice's own. */
final class QuotedCall {
    static final String BAR = "  | ";
    private static final int STATEMENT_CHARS = 300;

    private final Stage call;
    private final @Nullable String params;
    private final List<String> statement;
    private final String oneLine;

    QuotedCall(Stage call, Json json) {
        Request request = call.request();
        this.call = call;
        this.params = request.params().isEmpty() ? null : json.write(new Value.Arr(request.params()));
        this.statement = Visible.lines(asked(call));
        this.oneLine = statement.stream()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty())
                        .collect(Collectors.joining(" ⏎ "))
                + (params == null ? "" : "  with " + Visible.line(params));
    }

    /** The first two lines: where it runs and what it does, and then its text. */
    List<String> opening(String effect) {
        String schema = call.schema();
        return List.of(
                Visible.line("PRODUCTION " + call.connection().name() + " ("
                        + call.connection().engine().label() + (schema == null ? "" : ", schema " + schema) + "): "
                        + effect + "."),
                BAR + (isCut() ? oneLine.substring(0, oneLine.offsetByCodePoints(0, STATEMENT_CHARS)) + "…" : oneLine));
    }

    /** Empty if the opening shows the whole statement. */
    String caution() {
        return isCut() ? "The statement goes on: read all of it below." : "";
    }

    /** The last lines, with all that the opening lacks. */
    List<String> details() {
        List<String> lines = new ArrayList<>();
        quote("Schema", call.schema(), lines);
        quote("Target", call.request().target(), lines);
        if (isCut() || statement.size() > 1) {
            quote("Statement", asked(call), lines);
            quote("Parameters", params, lines);
        }
        quote("Reason, in the model's own words", call.request().writing().reason(), lines);
        return lines;
    }

    private boolean isCut() {
        return oneLine.codePointCount(0, oneLine.length()) > STATEMENT_CHARS;
    }

    static String asked(Stage call) {
        Undo undo = call.call().undo;
        if (undo == null) {
            return Objects.requireNonNullElse(
                    call.request().query(), "All of " + call.request().target());
        }
        JournalEntry write = undo.entry();
        return "Undo " + write.id() + ", by " + write.owner() + " at "
                + write.written().truncatedTo(ChronoUnit.SECONDS) + ": " + write.summary();
    }

    private static void quote(String label, @Nullable String quoted, List<String> lines) {
        if (quoted != null) {
            lines.add(label + ":");
            Visible.lines(quoted).forEach(line -> lines.add(BAR + line));
        }
    }
}
