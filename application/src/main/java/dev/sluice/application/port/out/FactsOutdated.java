package dev.sluice.application.port.out;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;

/** The store could not confirm the facts that a read was judged on, so it did not run. The pipeline starts again. */
public final class FactsOutdated extends Refusal {
    @Serial
    private static final long serialVersionUID = 1;

    public FactsOutdated() {
        super(Code.STATEMENT_REFUSED, "A table has changed, so nothing ran. Repeat the call.");
    }
}
