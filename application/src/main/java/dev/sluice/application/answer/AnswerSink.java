package dev.sluice.application.answer;

import dev.sluice.application.port.out.ServerWarning;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.JsonSize;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Weight;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds one answer from what a store offers. Everything is masked before it is measured, so no size tells a secret. */
public final class AnswerSink extends MaskingSink {
    /** For the first line, a cursor and the notes that come last. */
    private static final int RESERVED_CHARS = 400;

    /** A tree can take thirty times the memory of its text, so the rest of a larger answer is kept as text. */
    private static final int MOST_CHARS_AS_TREES = 1 << 20;

    private final Bounds bounds;
    private final List<Value.Field> fields = new ArrayList<>();
    private final List<Value> items = new ArrayList<>();
    private final Json json;
    private final Set<String> notes = new LinkedHashSet<>();
    private final FurtherResults further = new FurtherResults();
    private @Nullable UnaryOperator<String> quoting;
    private @Nullable ColumnHeader header;
    private int used;
    private boolean full;
    private boolean cut;
    private boolean partial;

    /** The first item as it would be if it stayed alone, since it may then spend the whole answer. */
    private @Nullable Value alone;

    private boolean aloneCut;

    /** How much an answer may hold. */
    public record Bounds(int items, int chars, int cellChars) {}

    public AnswerSink(Bounds bounds, MaskPlan plan, Masking masking, Json json) {
        super(plan, masking, json);
        this.bounds = bounds;
        this.json = json;
    }

    @Override
    public void put(String key, Value value) {
        putMasked(key, masker.value(key, value), List.of());
    }

    @Override
    public boolean fits(String key, Value value) {
        return Weight.of(unreported.value(key, value)) <= room() - JsonSize.of(key) - 2;
    }

    /** As {@link #put}, for a value in which these names have been masked already. */
    public void putMasked(String key, Value safe, List<String> names) {
        names.forEach(masker::report);
        int label = JsonSize.of(key) + 2;
        Value fitted = CellCutter.fit(safe, room() - label, false).orElse(Value.of(Value.CUT));
        if (!Value.same(fitted, safe)) {
            incomplete(key + " was cut to fit max_chars. Ask for less.");
        }
        fields.add(new Value.Field(key, fitted));
        used += label + Weight.of(fitted);
    }

    @Override
    public void beginRows(List<Column> columns) {
        expect(columns);
        ColumnHeader names = ColumnHeader.of(columns.stream().map(Column::name).toList());
        if (listKey != null) {
            // The first result's only row must now share the room.
            alone = room() < 0 ? alone : null;
            further.begin(names.labels(), room());
            return;
        }
        header = names;
        continuity.label(names.names());
        used += Weight.of(names.labels());
        beginList("rows");
    }

    @Override
    public boolean add(Value item) {
        return further.haveBegun() ? addFurther(item) : super.add(item);
    }

    private boolean addFurther(Value row) {
        Value safe = masker.row(row);
        Value kept = CellCutter.cut(safe, bounds.cellChars());
        boolean taken = further.add(kept, room(), bounds.items() - items.size());
        cut |= taken && !kept.equals(safe);
        return taken;
    }

    @Override
    Value asCompared(Value safe) {
        return CellCutter.cut(safe, bounds.cellChars());
    }

    @Override
    boolean takesAnother() {
        full |= items.size() >= bounds.items();
        return !full;
    }

    @Override
    boolean take(Value whole) {
        boolean first = items.isEmpty();
        if (first) {
            fitAlone(whole);
        }
        Value safe = header == null ? whole : header.trim(whole);
        int size = JsonSize.of(safe);
        Value kept = size <= bounds.cellChars() ? safe : CellCutter.cut(safe, bounds.cellChars());
        boolean shortened = !Value.same(kept, safe) && !kept.equals(safe);
        int weight = shortened ? Weight.of(kept) : Weight.of(kept, size);
        if (weight >= room() && !first) {
            full = true;
            return false;
        }

        items.add(used < MOST_CHARS_AS_TREES ? kept : new Value.JsonText(json.write(kept)));
        used += weight + 1;
        cut |= shortened;
        continuity.shown(Value.same(whole, safe) ? kept : asCompared(whole));
        return true;
    }

    /** The first item always goes in, whatever must be cut from it. */
    private void fitAlone(Value whole) {
        Value item = whole;
        Optional<Value> fitted = CellCutter.fit(item, room(), header != null);
        if (fitted.isEmpty() && header != null) {
            item = narrow(header, ((Value.Arr) CellCutter.cut(whole, bounds.cellChars())).items())
                    .trim(whole);
            fitted = CellCutter.fit(item, room(), true);
        }
        alone = fitted.orElseThrow(AnswerSink::tooWide);
        aloneCut = !Value.same(alone, item);
    }

    private ColumnHeader narrow(ColumnHeader all, List<Value> row) {
        used -= Weight.of(all.labels());
        ColumnHeader fewer = all.narrowed(row, room());
        header = fewer;
        used += Weight.of(fewer.labels());
        incomplete(fewer.omission());
        return fewer;
    }

    /** Makes this one of several pages. Call it before the store offers anything. */
    public void continueBy(PageContinuity pages) {
        continuity = pages;
    }

    @Override
    public void identifyBy(UnaryOperator<Value> identity) {
        continuity.identifyBy(identity);
    }

    @Override
    public void incomplete(String why) {
        partial = true;
        note(why);
    }

    @Override
    public void note(String note) {
        if (notes.add(note)) {
            used += Weight.of(Value.of(note)) + 1;
        }
    }

    /** Lets warnings be shown in the server's own words too, which is safe only where it has nothing to hide. */
    public void quoteWarnings(UnaryOperator<String> redactor) {
        quoting = redactor;
    }

    @Override
    public void warnings(List<ServerWarning> warnings) {
        super.warnings(warnings);
        if (quoting != null && mayMention(warnings)) {
            WarningNotes.quotes(warnings, quoting).stream()
                    .takeWhile(line -> JsonSize.of(line) < room())
                    .forEach(this::note);
        }
    }

    @Override
    public int room() {
        return bounds.chars() - Math.min(RESERVED_CHARS, bounds.chars() / 2) - used - masker.size() - further.size();
    }

    /** Whether an item was turned away. */
    public boolean isFull() {
        return full;
    }

    /** Ends the answer to a read, with a cursor if more follow. */
    public Answer.Data finish(CursorMaker cursors) {
        continuity.requireAllReread();
        return build(new Fields(), full || position != null ? cursors.cursor(position, items.size()) : null);
    }

    /** Ends the answer to a write, which no cursor may repeat. */
    public Answer.Data finishWrite(OptionalLong affected, boolean dryRun, @Nullable String undo) {
        if (full) {
            incomplete("The whole write was applied, but only the first " + items.size() + " returned rows are shown.");
        }
        if (further.lackRows()) {
            incomplete("The whole write was applied, but " + FurtherResults.KEY + " lacks what did not fit.");
        }
        Value count = affected.isPresent() ? Value.of(affected.getAsLong()) : Value.NULL;
        return build(new Fields().put("affected", count).put("dry_run", dryRun).put("undo", undo), null);
    }

    private Answer.Data build(Fields body, @Nullable String cursor) {
        if (header != null && items.isEmpty() && room() < 0) {
            var _ = narrow(header, List.of());
        }
        if (items.size() == 1 && alone != null && (cut || aloneCut)) {
            items.set(0, alone);
            cut = aloneCut;
        }
        if (cut) {
            note(
                    items.size() == 1
                            ? "Values that end in " + Value.CUT + " were cut to fit max_chars. Ask for a part of one."
                            : "Values that end in " + Value.CUT + " were cut. Ask for one row to see more of them.");
        }

        fields.forEach(field -> body.put(field.name(), field.value()));
        if (header != null) {
            body.put("columns", header.labels());
        }
        if (listKey != null) {
            body.put(listKey, new Value.Arr(items));
        }
        further.writeTo(body);

        body.putUnlessEmpty("masked", masker.names()).put("next_cursor", cursor).putUnlessEmpty("notes", notes);
        return new Answer.Data(
                body.build(),
                items.size() + further.rows(),
                listKey,
                extent(cursor != null),
                masker.names(),
                List.copyOf(notes));
    }

    private Answer.Extent extent(boolean hasCursor) {
        if (hasCursor) {
            return Answer.Extent.MORE;
        }
        if (partial) {
            return Answer.Extent.PARTIAL;
        }
        return cut ? Answer.Extent.VALUES_CUT : Answer.Extent.WHOLE;
    }

    private static Refusal tooWide() {
        return Code.TOO_LARGE.refusal("Not even one value fits in max_chars. Ask for less.");
    }

    /** Makes a cursor from the store's position, if it gave one, and the count of items taken. */
    @FunctionalInterface
    public interface CursorMaker {
        String cursor(@Nullable String position, int count);
    }
}
