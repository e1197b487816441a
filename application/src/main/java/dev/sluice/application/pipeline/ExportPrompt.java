package dev.sluice.application.pipeline;

import dev.sluice.application.answer.ExportSink;
import dev.sluice.domain.value.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * What a person reads before an export that the budget does not cover:
 *
 * <pre>
 * PRODUCTION shop (postgresql): export 50000 rows to a file, where the budget has 20000 left.
 *   | SELECT * FROM orders
 * The agent can read the file. Masks apply. If rows are added meanwhile, it may have up to 55000.
 * </pre>
 */
final class ExportPrompt {
    private ExportPrompt() {}

    static String of(Stage call, String effect, String caution, Json json) {
        QuotedCall quoted = new QuotedCall(call, json);
        List<String> lines = new ArrayList<>(quoted.opening(effect));
        lines.add((quoted.caution() + " " + caution).strip());
        lines.addAll(quoted.details());
        return String.join("\n", lines);
    }

    static String effect(Exporting.Outcome found, int budgetLeft) {
        return "export " + amount(found) + " to a file, where the budget has " + budgetLeft + " left";
    }

    /** An approval covers {@code most} rows. */
    static String caution(Stage call, int rows, int most) {
        return "The agent can read the file. "
                + (call.connection().masking().isOff() ? "Nothing is masked." : "Masks apply.")
                + (most > rows ? " If rows are added meanwhile, it may have up to " + most + "." : "");
    }

    /** Large rows come with their size, since a few of them may hold a whole table. */
    static String amount(Exporting.Outcome found) {
        long kilobytes = (long) found.cost() * ExportSink.CHARS_PER_BUDGET_ROW / 1_000;
        return found.rows()
                + (found.rows() == 1 ? " row" : " rows")
                + (found.cost() > found.rows() ? " of about " + kilobytes + " kB in all" : "");
    }
}
