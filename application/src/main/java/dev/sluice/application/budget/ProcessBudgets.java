package dev.sluice.application.budget;

import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Spending;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Budgets in this process's memory. */
public final class ProcessBudgets implements Budgets {
    /** By owner and name, so that another window does not start an account afresh. */
    private final Map<List<String>, SortedMap<Long, Slot>> accounts = new HashMap<>();

    public ProcessBudgets() {}

    @Override
    public synchronized List<Slot> slots(Account account, Instant now) {
        return List.copyOf(counting(account, now).values());
    }

    @Override
    public synchronized Entry charge(Account account, Instant now, UnaryOperator<Spending> share) {
        Spending taken = share.apply(BudgetLedger.total(slots(account, now)));
        SortedMap<Long, Slot> slots = counting(account, now);
        long slot = account.slotAt(now);
        if (!taken.equals(Spending.NONE)) {
            slots.merge(slot, new Slot(now.plus(account.window()), taken), ProcessBudgets::joined);
        }
        return new Entry(taken, difference -> amend(slots, slot, difference));
    }

    @Override
    public synchronized void forgive(Account account) {
        accounts.remove(key(account));
    }

    private synchronized void amend(SortedMap<Long, Slot> slots, long slot, Spending difference) {
        slots.computeIfPresent(
                slot, (_, held) -> new Slot(held.expires(), held.spent().plus(difference)));
    }

    private SortedMap<Long, Slot> counting(Account account, Instant now) {
        SortedMap<Long, Slot> slots = accounts.computeIfAbsent(key(account), _ -> new TreeMap<>());
        Instant latest = account.latestExpiryAt(now);
        slots.values()
                .removeIf(slot -> !slot.expires().isAfter(now) || slot.expires().isAfter(latest));
        return slots;
    }

    private static List<String> key(Account account) {
        return List.of(account.owner(), account.name());
    }

    private static Slot joined(Slot one, Slot other) {
        return new Slot(
                one.expires().isAfter(other.expires()) ? one.expires() : other.expires(),
                one.spent().plus(other.spent()));
    }
}
