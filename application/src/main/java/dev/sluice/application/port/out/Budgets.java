package dev.sluice.application.port.out;

import dev.sluice.domain.failure.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * What has been spent, over a rolling window. It keeps the sums, and decides nothing. A failure is a {@link Refusal}.
 *
 * <p>Charges that are close in time share a slot, which expires with the last of them. So a total costs as little for a
 * budget of a million queries as for one of ten, and nothing is given back early.
 */
public interface Budgets {
    /** One owner's spending on one connection. */
    record Account(String owner, String name, Duration window) {
        private static final int SLOTS = 120;

        public long slotAt(Instant time) {
            long width = window.toMillis() / SLOTS;
            return Math.floorDiv(time.toEpochMilli(), width) * width;
        }

        /** A slot that expires later was made under a wrong clock. It does not count, or it might for years. */
        public Instant latestExpiryAt(Instant now) {
            return now.plus(window.multipliedBy(2));
        }
    }

    record Slot(Instant expires, Spending spent) {}

    /**
     * A charge that was made.
     *
     * @param amend adds a difference to it, unless it has expired
     */
    record Entry(Spending taken, Consumer<Spending> amend) {}

    /** The slots that count now, the first to expire first. */
    List<Slot> slots(Account account, Instant now);

    /** Adds the share that the function gives for the account's total. No other charge comes between the two. */
    Entry charge(Account account, Instant now, UnaryOperator<Spending> share);

    /** Gives back all that the account has spent. */
    void forgive(Account account);
}
