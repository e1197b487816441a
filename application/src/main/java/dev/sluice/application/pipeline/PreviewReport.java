package dev.sluice.application.pipeline;

import dev.sluice.application.answer.AnswerSink;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A preview whose sample has been masked.
 *
 * @param sample objects with {@code table}, {@code before} and {@code after}
 * @param masked the names that were masked in it
 */
record PreviewReport(Preview preview, List<Value> sample, List<String> masked) {
    /** Writes what the model may know: a closed table's rows are counted, and it is not named. */
    void writeTo(AnswerSink sink, ConnectionSpec connection) {
        TableRules rules = connection.tables();
        for (Preview.Remark remark : preview.remarks()) {
            sink.note(note(remark, isOpen(remark.table(), rules)));
        }
        List<Value> effects = preview.effects().stream()
                .map(effect -> describe(effect, rules))
                .toList();
        sink.putMasked("effects", new Value.Arr(effects), List.of());
        if (preview.ending != null) {
            sink.putMasked("session", preview.ending.describe(rules), List.of());
        }
        // A sample has whole rows, so a saved write would show what no saved read does.
        if (!sample.isEmpty() && !connection.savedOnly()) {
            sink.putMasked("sample", new Value.Arr(sample), masked);
        }
    }

    private Value describe(Effect effect, TableRules rules) {
        Effect.Count count = effect.count();
        boolean named = effect.change() == Effect.Change.RUN || isOpen(effect.table(), rules);
        return new Fields()
                .put("statement", effect.statement())
                .put("table", named ? effect.table().name() : "(closed)")
                .put("change", effect.change().label())
                .put("rows", count.binds() ? Value.of(count.number()) : Value.NULL)
                .put("unit", effect.unit().equals("row") ? null : effect.unit())
                .put("at_most", count.certainty() == Effect.Certainty.AT_MOST ? Value.of(true) : null)
                .put("estimate", count.certainty() == Effect.Certainty.ESTIMATE ? Value.of(count.number()) : null)
                .put("cascade", effect.cascade() ? Value.of(true) : null)
                .build();
    }

    /** A remark in words for the model, which is not told the name of a closed table. */
    static String note(Preview.Remark remark, boolean open) {
        return switch (remark.topic()) {
            case NOTE -> remark.text();
            case UNKNOWN -> open ? remark.text() : "What it does to a closed table could not be read.";
            case IRREVERSIBLE -> open ? remark.text() : "It also removes something that belongs to a closed table.";
            case NO_UNDO ->
                "It cannot be undone: " + (open ? remark.text() : "The rows of a closed table cannot be kept.");
            case UNDO_GAP -> "An undo would not be whole: " + (open ? remark.text() : "It concerns a closed table.");
        };
    }

    private boolean isOpen(@Nullable TableName table, TableRules rules) {
        return table == null || preview.isAlias(table) || rules.permits(table);
    }
}
