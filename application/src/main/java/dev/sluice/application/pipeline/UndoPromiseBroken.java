package dev.sluice.application.pipeline;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;

/** The person was told that a write could be undone, and running it has shown otherwise. It was rolled back. */
final class UndoPromiseBroken extends Refusal {
    @Serial
    private static final long serialVersionUID = 1;

    private final transient Preview.Remark why;

    UndoPromiseBroken(Preview.Remark why) {
        super(
                Code.APPROVAL_REQUIRED,
                "Nothing was changed: it was approved as a write that can be undone, and is none.");
        this.why = why;
    }

    Preview.Remark why() {
        return why;
    }
}
