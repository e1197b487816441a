package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;

/** The operation of a call that takes a write back. The journal gives it, where a guard would read a query. */
record Undo(JournalEntry entry, JournalContents contents, Undoer undoer) implements Operation {
    /** The rows may hold any masked value, and no guard has seen the statements that restore them. */
    private static final MaskPlan QUOTES_NOTHING = new MaskPlan() {
        @Override
        public boolean admitsWarnings() {
            return false;
        }

        @Override
        public String maskError(String message) {
            return "The database refused the undo, and nothing was restored. Its message could quote a masked value, and"
                    + " is in its own log.";
        }
    };

    @Override
    public RequiredAccess needs() {
        return contents.needs();
    }

    @Override
    public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
        return QUOTES_NOTHING;
    }

    @Override
    public Operation sampling(TableName table) {
        return undoer.sampling(table);
    }

    /** What an interrupted call adds to the news that the rows are not as the write left them. */
    Refusal explain(String changed) {
        return switch (entry.state()) {
            case WRITTEN, UNDONE -> Code.ROWS_CHANGED.refusal(changed);
            case WRITING ->
                Code.ROWS_CHANGED.refusal(
                        changed + " The write was interrupted at its commit, so it may never have been applied.");
            case UNDOING ->
                Code.OUTCOME_UNKNOWN.refusal(
                        changed + " An earlier undo was interrupted at its commit, and may have been applied.");
        };
    }
}
