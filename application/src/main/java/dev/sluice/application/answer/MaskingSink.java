package dev.sluice.application.answer;

import dev.sluice.application.port.out.ServerWarning;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an answer and an export have in common. Each item is masked, and one that an earlier page showed is checked against
 * that page. Only the rest reach {@link #take}, which decides where they go.
 */
public abstract sealed class MaskingSink implements Sink permits AnswerSink, ExportSink {
    final ResultMasker masker;

    /** Masks what is only checked or measured, whose masked names are no part of the result. */
    final ResultMasker unreported;

    PageContinuity continuity = PageContinuity.none();

    /** What the list is called, once it has begun. */
    @Nullable
    String listKey;

    /** Where the store says that more follow. */
    @Nullable
    String position;

    private final MaskPlan plan;

    MaskingSink(MaskPlan plan, Masking masking, Json json) {
        this.plan = plan;
        this.masker = new ResultMasker(plan, masking, json);
        this.unreported = new ResultMasker(plan, masking, json);
    }

    /** Whether the next item is wanted. It is asked first, so that one which is not adds no masked name. */
    abstract boolean takesAnother();

    /** Takes a masked item, or returns false if it does not fit. */
    abstract boolean take(Value safe);

    /** The form in which a masked item is compared from one page to the next. */
    abstract Value asCompared(Value safe);

    /** Without this, a pseudonymized value shows as a mask. Call it before the store offers anything. */
    public void show(Pseudonyms pseudonyms) {
        masker.show(pseudonyms);
        unreported.show(pseudonyms);
    }

    void expect(List<Column> columns) {
        masker.expect(columns);
        if (continuity.awaitsEarlier()) {
            unreported.expect(columns);
        }
    }

    @Override
    public void beginList(String key) {
        listKey = key;
    }

    @Override
    public boolean add(Value item) {
        return offer(item, false);
    }

    @Override
    public boolean addMasked(Value piece) {
        return offer(piece, true);
    }

    private boolean offer(Value item, boolean masked) {
        if (continuity.awaitsEarlier()) {
            continuity.reread(asCompared(masked ? item : maskedBy(unreported, item)));
            return true;
        }
        return takesAnother() && take(masked ? item : maskedBy(masker, item));
    }

    private Value maskedBy(ResultMasker by, Value item) {
        return by.expectsRows() ? by.row(item) : by.value(Objects.requireNonNull(listKey), item);
    }

    @Override
    public Value mask(Value value) {
        return masker.byKey(value);
    }

    @Override
    public Value maskStored(Value stored) {
        return masker.pseudonymized("", stored, masker.byKey(stored));
    }

    @Override
    public void rereadAll(long shown) {
        continuity.expectAll(shown);
    }

    @Override
    public int rereadLast(long shown) {
        return continuity.expectLast(shown);
    }

    @Override
    public void resumeAt(String next) {
        position = next;
    }

    @Override
    public void warnings(List<ServerWarning> warnings) {
        if (mayMention(warnings)) {
            note(WarningNotes.summary(warnings));
        }
    }

    boolean mayMention(List<ServerWarning> warnings) {
        return !warnings.isEmpty() && plan.admitsWarnings();
    }
}
