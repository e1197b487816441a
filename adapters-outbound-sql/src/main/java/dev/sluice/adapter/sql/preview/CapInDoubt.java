package dev.sluice.adapter.sql.preview;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A write is not known to be past the cap, but counters that take in the whole server cannot rule that out. */
public final class CapInDoubt extends Refusal {
    @Serial
    private static final long serialVersionUID = 1;

    private static final int TRIES = 5;
    private static final Duration PAUSE = Duration.ofMillis(40);

    /** A write that takes this long may really be large, and running it again would burden the server. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    public CapInDoubt(String message) {
        super(Code.TOO_MANY_AFFECTED, message);
    }

    /**
     * Runs a write that is rolled back when in doubt, and a few more times if it was. A cascade shows each time, and a
     * burst of other sessions' work does not.
     */
    public static <T> T outlast(Supplier<T> write, BooleanSupplier isRepeatable) {
        long start = System.nanoTime();
        for (int tried = 1; ; tried++) {
            try {
                return write.get();
            } catch (CapInDoubt doubt) {
                if (tried == TRIES || System.nanoTime() - start > PATIENCE.toNanos() || !isRepeatable.getAsBoolean()) {
                    throw doubt;
                }
                LockSupport.parkNanos(PAUSE.toNanos() * tried);
            }
        }
    }
}
