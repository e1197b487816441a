package dev.sluice.application.answer;

import dev.sluice.application.port.out.Exports;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Weight;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The answer to an export: where the file is, and enough of its start to know its shape. All that it takes is masked. */
final class ExportSummary {
    private static final int FIRST_ITEMS = 5;

    /** Each page of a long export may bring one. */
    private static final int MOST_NOTES = 8;

    private final Limits limits;
    private final Map<String, Value> values = new LinkedHashMap<>();
    private final List<Value> first = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private @Nullable Value labels;
    private boolean partial;

    ExportSummary(Limits limits) {
        this.limits = limits;
    }

    void put(String key, Value value) {
        values.putIfAbsent(key, value);
    }

    /** The single values, uncut. */
    Value values() {
        Fields all = new Fields();
        values.forEach(all::put);
        return all.build();
    }

    void beginRows(List<Column> columns) {
        labels = Value.texts(columns.stream().map(Column::name).toList());
        first.clear();
    }

    void offer(Value item) {
        if (first.size() < FIRST_ITEMS) {
            first.add(CellCutter.cut(item, limits.maxCellChars()));
        }
    }

    void note(String note) {
        if (notes.size() < MOST_NOTES) {
            notes.add(note);
        }
    }

    void incomplete(String why) {
        if (!partial) {
            notes.add(why);
        }
        partial = true;
        note(why);
    }

    Answer.Data answer(Exports.Published file, int count, @Nullable String listKey, List<String> masked) {
        notes.addAll(file.notes());
        Fields body = new Fields().put("path", file.path()).put("count", count).put("bytes", file.bytes());
        int room = limits.maxChars() / 2;
        if (listKey != null) {
            for (Map.Entry<String, Value> single : values.entrySet()) {
                Value fitted =
                        CellCutter.fit(single.getValue(), room / 2, false).orElse(Value.of(Value.CUT));
                body.put(single.getKey(), fitted);
                room -= Weight.of(fitted);
            }
        }
        if (labels != null) {
            room -= Weight.of(labels);
            body.put("columns", room < 0 ? null : labels);
        }
        List<Value> shown = new ArrayList<>();
        for (Value item : first) {
            room -= Weight.of(item);
            if (room >= 0) {
                shown.add(item);
            }
        }
        String unit = Objects.requireNonNullElse(listKey, "items");
        body.put(unit, new Value.Arr(shown)).putUnlessEmpty("masked", masked).putUnlessEmpty("notes", notes);
        Answer.Extent extent = partial ? Answer.Extent.PARTIAL : Answer.Extent.EXPORTED;
        return new Answer.Data(body.build(), count, unit, extent, masked, List.copyOf(notes));
    }
}
