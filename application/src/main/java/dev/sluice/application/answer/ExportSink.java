package dev.sluice.application.answer;

import dev.sluice.application.port.out.Exports;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.RowOrder;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.JsonSize;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Streams a whole result into a file, uncut, behind the masking that an answer has. It holds one item at a time. */
public final class ExportSink extends MaskingSink implements AutoCloseable {
    /** More than any store fetches at once. */
    private static final int ROOM = 16 << 20;

    /** Else a query could pack a whole table into a few rows, which no {@code max_chars} cuts here. */
    public static final int CHARS_PER_BUDGET_ROW = 2_000;

    /** A store that gives more at once is streaming, and has no next page to check against this one. */
    private static final int LONGEST_PAGE = 5_000;

    private final Bounds bounds;
    private final ExportSummary summary;
    private final Supplier<Exports.Draft> drafts;
    private Exports.Draft draft;
    private @Nullable Refusal failure;
    private boolean entries;
    private boolean full;
    private int count;
    private int onPage;
    private long chars;

    /**
     * How many items it takes.
     *
     * @param written the most that may go into the file
     * @param counted the most that are read. Those past {@code written} are only counted, for a person to decide on.
     * @param weighed whether a budget is paying, so that {@link #cost} is held to {@code written} too
     */
    public record Bounds(int written, int counted, boolean weighed) {}

    public ExportSink(
            Bounds bounds, MaskPlan plan, ConnectionSpec connection, Json json, Supplier<Exports.Draft> drafts) {
        super(plan, connection.masking(), json);
        this.bounds = bounds;
        this.summary = new ExportSummary(connection.limits());
        this.drafts = drafts;
        this.draft = drafts.get();
    }

    @Override
    public void put(String key, Value value) {
        Value safe = masker.value(key, value);
        if (!key.equals("reply")) {
            summary.put(key, safe);
            return;
        }
        // A command's reply is the whole result, and a budget counts each of its parts.
        listKey = "items";
        entries = safe instanceof Value.Obj object && object.get(Value.BASE64) == null;
        List<? extends Value> parts = switch (safe) {
            case Value.Obj(List<Value.Field> fields)
            when entries ->
                fields.stream().map(field -> new Value.Obj(List.of(field))).toList();
            case Value.Arr(List<Value> items) -> items;
            case Value.Null _ -> List.of();
            default -> List.of(safe);
        };
        parts.forEach(this::addMasked);
    }

    /** A read has one result, so a second one means that the store has started again, as after a very wide row. */
    @Override
    public void beginRows(List<Column> columns) {
        if (listKey != null) {
            draft.close();
            draft = drafts.get();
            count = 0;
            onPage = 0;
            chars = 0;
        }
        listKey = "rows";
        expect(columns);
        summary.beginRows(columns);
        draft.columns(columns);
    }

    @Override
    public void beginEntries(String key) {
        listKey = key;
        entries = true;
    }

    @Override
    Value asCompared(Value safe) {
        return Value.of(safe.hashCode());
    }

    @Override
    boolean takesAnother() {
        full |= count >= bounds.counted();
        return !full && failure == null;
    }

    @Override
    boolean take(Value safe) {
        count++;
        if (++onPage <= LONGEST_PAGE) {
            continuity.shown(asCompared(safe));
        }
        write(safe);
        return true;
    }

    private void write(Value safe) {
        chars += bounds.weighed() ? JsonSize.of(safe) : 0;
        if (!isAllowed()) {
            return;
        }
        Value item = entries ? asRecord(safe) : safe;
        summary.offer(item);
        try {
            draft.add(item);
        } catch (Refusal unwritten) {
            // A store that is told to stop closes its cursor. One that is thrown through may not.
            failure = unwritten;
        }
    }

    /** Else each name would be a column of its own. */
    private static Value asRecord(Value entry) {
        return entry instanceof Value.Obj(List<Value.Field> fields) && fields.size() == 1
                ? new Fields()
                        .put("field", fields.getFirst().name())
                        .put("value", fields.getFirst().value())
                        .build()
                : entry;
    }

    @Override
    public void identifyBy(UnaryOperator<Value> identity) {
        // Whole items are compared, which is the stricter test.
    }

    @Override
    public void incomplete(String why) {
        summary.incomplete(why);
    }

    @Override
    public void note(String note) {
        summary.note(note);
    }

    @Override
    public int room() {
        return ROOM;
    }

    @Override
    public boolean fits(String key, Value value) {
        return true;
    }

    /**
     * Ends one read of the store.
     *
     * @return where the next is to start, for a store that has no stream and gives pages; null at the end
     */
    public @Nullable String endPage() {
        if (listKey == null) {
            // A count or the like is the file's one record.
            count = 1;
            write(summary.values());
        }
        if (failure != null) {
            throw failure;
        }
        continuity.requireAllReread();
        String next = full ? null : position;
        position = null;
        onPage = 0;
        continuity = new PageContinuity(continuity.witness(), () -> RowOrder.UNKNOWN);
        return next;
    }

    /** The items that it has read, whether or not it could write them. */
    public int count() {
        return count;
    }

    /** The rows that a budget counts them as. */
    public int cost() {
        return (int) Math.max(count, chars / CHARS_PER_BUDGET_ROW);
    }

    /** Whether all that it has read is in the file. */
    public boolean isAllowed() {
        return cost() <= bounds.written();
    }

    /** Whether an item was turned away. */
    public boolean isFull() {
        return full;
    }

    /** Gives the file its name, and says what it holds. */
    public Answer.Data publish() {
        if (!isAllowed()) {
            throw new IllegalStateException("The file lacks items that were only counted.");
        }
        return summary.answer(draft.publish(), count, listKey, masker.names());
    }

    /** What {@link PageContinuity#stale} means where there is no cursor to leave out. */
    public static Refusal changedMeanwhile() {
        return Code.CURSOR_STALE.refusal(
                "The data changed while it was read, and this read has no snapshot, so the file"
                        + " would skip or repeat some of it. Nothing was exported. Try again.");
    }

    @Override
    public void close() {
        draft.close();
    }
}
