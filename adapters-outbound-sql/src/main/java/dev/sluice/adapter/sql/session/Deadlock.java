package dev.sluice.adapter.sql.session;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;

/** The server gave up this transaction so that another could go on. */
public final class Deadlock extends Refusal {
    @Serial
    private static final long serialVersionUID = 1;

    Deadlock(String message) {
        super(Code.DATABASE_ERROR, message);
    }
}
