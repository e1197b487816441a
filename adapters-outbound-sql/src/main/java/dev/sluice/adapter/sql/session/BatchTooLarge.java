package dev.sluice.adapter.sql.session;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;

/** The rows of one fetch did not fit together, and none was delivered. They may fit one at a time. */
public final class BatchTooLarge extends Refusal {
    @Serial
    private static final long serialVersionUID = 1;

    public BatchTooLarge() {
        super(Code.TOO_LARGE, Diagnosis.TOO_LARGE);
    }
}
