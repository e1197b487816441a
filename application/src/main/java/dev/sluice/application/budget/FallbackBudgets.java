package dev.sluice.application.budget;

import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.Spending;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.failure.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The shared budgets, or this process's own while those fail, so that a full disk does not blind whoever is mending it.
 *
 * <p>Every charge is counted in both, and the higher total holds. A store that fails, comes back or is removed therefore
 * refills nothing for this process.
 *
 * <p>A person of a shared server gets no fallback, since each replica would give them a whole budget.
 */
public final class FallbackBudgets implements Budgets {
    /** A store that fails slowly would otherwise cost every call its timeout. */
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final Budgets shared;
    private final Budgets own;
    private final Timekeeper time;
    private final Log log;
    private volatile boolean failing;
    private volatile long failedAt;

    public FallbackBudgets(Budgets shared, Budgets own, Timekeeper time, Log log) {
        this.own = own;
        this.shared = shared;
        this.time = time;
        this.log = log;
    }

    @Override
    public List<Slot> slots(Account account, Instant now) {
        List<Slot> mine = own.slots(account, now);
        Spending total = BudgetLedger.total(mine);
        return ifItWorks(() -> shared.slots(account, now))
                .filter(all -> BudgetLedger.total(all).queries() >= total.queries())
                .orElse(mine);
    }

    @Override
    public Entry charge(Account account, Instant now, UnaryOperator<Spending> share) {
        if (!account.owner().isEmpty()) {
            return shared.charge(account, now, share);
        }
        // Read before the shared total, so that it holds no charge which that lacks.
        Spending mine = BudgetLedger.total(own.slots(account, now));
        Optional<Entry> inStore = ifItWorks(() -> shared.charge(account, now, all -> share.apply(all.max(mine))));
        if (inStore.isEmpty()) {
            return own.charge(account, now, share);
        }
        Entry stored = inStore.get();
        Entry copy = own.charge(account, now, _ -> stored.taken());
        return new Entry(stored.taken(), difference -> {
            copy.amend().accept(difference);
            attempt(() -> stored.amend().accept(difference));
        });
    }

    @Override
    public void forgive(Account account) {
        own.forgive(account);
        attempt(() -> shared.forgive(account));
    }

    private void attempt(Runnable work) {
        var _ = ifItWorks(() -> {
            work.run();
            return true;
        });
    }

    private <T> Optional<T> ifItWorks(Supplier<T> work) {
        if (failing && time.nanos() - failedAt < RETRY_NANOS) {
            return Optional.empty();
        }
        try {
            T result = work.get();
            failing = false;
            return Optional.of(result);
        } catch (Refusal failure) {
            if (!failing) {
                log.warn(failure.getMessage() + " Until then, reads go on under a budget of this process's own.");
            }
            failedAt = time.nanos();
            failing = true;
            return Optional.empty();
        }
    }
}
