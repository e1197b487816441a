package dev.sluice.application.budget;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.application.port.out.Spending;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Holds one owner's calls on one connection to its budget. Without a budget it keeps no count. */
public final class BudgetLedger {
    /** The previews that may be made past the budget, for a person to decide on, before one of them is approved. */
    static final int RESERVED_PREVIEWS = 20;

    private final Budgets budgets;
    private final Timekeeper time;
    private final String owner;
    private final String connection;
    private final @Nullable Budget budget;

    /** One call's share. It holds the most rows that the call could return until it is settled, so overlapping calls cannot overspend. */
    public final class Charge {
        private final int allowedRows;
        private final Consumer<Spending> amend;
        private Spending held;

        private Charge(Budgets.Entry entry) {
            this.allowedRows = (int) entry.taken().rows();
            this.amend = entry.amend();
            this.held = entry.taken();
        }

        public int allowedRows() {
            return allowedRows;
        }

        /** Tells the work how many rows it may return, and charges for those that it does, and for its time. */
        public <T> T spend(IntFunction<T> work, ToIntFunction<T> rowsIn) {
            long start = time.nanos();
            try {
                T result = work.apply(allowedRows);
                settle(rowsIn.applyAsInt(result), time.nanos() - start);
                return result;
            } catch (FactsOutdated nothingRan) {
                waive();
                throw nothingRan;
            } catch (RuntimeException | Error failure) {
                settle(0, time.nanos() - start);
                throw failure;
            }
        }

        public void settle(long returnedRows, long elapsedNanos) {
            hold(new Spending(1, returnedRows, elapsedNanos));
        }

        /** Gives the charge back. */
        public void waive() {
            hold(Spending.NONE);
        }

        private void hold(Spending spending) {
            try {
                amend.accept(spending.minus(held));
                held = spending;
            } catch (Refusal storeFailed) {
                // A write may have been committed, which its caller must hear. The call stays charged with what it
                // held.
            }
        }
    }

    /** @param connection the same text in every process that has this connection, and for no other */
    public BudgetLedger(Budgets budgets, Timekeeper time, String owner, String connection, @Nullable Budget budget) {
        this.budgets = budgets;
        this.time = time;
        this.owner = owner;
        this.connection = connection;
        this.budget = budget;
    }

    /** The items of an answer's list. A reply that is no list counts too, or whole hashes would be free. */
    public static int rowsIn(Answer.Data data) {
        Value reply = data.body().get("reply");
        if (data.unit() != null || reply == null) {
            return data.count();
        }
        return switch (reply) {
            case Value.Obj(List<Value.Field> fields) -> fields.size();
            case Value.Arr(List<Value> items) -> items.size();
            case Value.Null _ -> 0;
            case Value.Text _, Value.JsonText _, Value.Num _, Value.Bool _ -> 1;
        };
    }

    /** The rows that a dry run shows. */
    public static int sampledIn(Answer.Data data) {
        return data.body().get("sample") instanceof Value.Arr sample
                ? sample.items().size()
                : 0;
    }

    /** Takes one query and up to the wanted rows, or refuses and says when the budget refills. */
    public Charge charge(int wantedRows) {
        if (budget == null) {
            return new Charge(new Budgets.Entry(new Spending(1, wantedRows, 0), _ -> {}));
        }
        return take(account(budget), budget, wantedRows).orElseThrow(() -> exhausted(budget));
    }

    /**
     * The same for the preview that a person decides on. A spent budget must not keep them from approving a fix, so it then
     * comes from a reserve. That is bounded too, since a preview takes the database's time and tells a count.
     */
    public Charge chargeForApproval(int wantedRows) {
        return chargeOrReserve(wantedRows, wantedRows);
    }

    /** The same for an export. From the reserve it gets no rows, and can only count them for a person to decide on. */
    public Charge chargeForExport(int wantedRows) {
        return chargeOrReserve(wantedRows, 0);
    }

    private Charge chargeOrReserve(int wantedRows, int reservedRows) {
        if (budget == null) {
            return charge(wantedRows);
        }
        long seconds = Math.max(budget.dbSeconds(), Budget.PRODUCTION.dbSeconds());
        Budget reserved = new Budget(RESERVED_PREVIEWS, Long.MAX_VALUE, seconds, budget.windowMinutes());
        return take(account(budget), budget, wantedRows)
                .or(() -> take(reserve(budget), reserved, reservedRows))
                .orElseThrow(
                        () -> Code.BUDGET_EXHAUSTED.refusal(
                                exhausted(budget).getMessage()
                                        + " The reserve for previews of writes and exports is spent too, until a person approves one that waits."));
    }

    /** A person has approved a write, so the previews before it were not made behind their back. */
    public void refillReserve() {
        if (budget != null) {
            budgets.forgive(reserve(budget));
        }
    }

    public @Nullable Value left() {
        Budget left = remaining();
        return left == null
                ? null
                : new Fields()
                        .put("queries", left.queries())
                        .put("rows", left.rows())
                        .put("db_seconds", left.dbSeconds())
                        .put("window_minutes", left.windowMinutes())
                        .build();
    }

    public @Nullable Budget remaining() {
        if (budget == null) {
            return null;
        }
        Spending spent = total(budgets.slots(account(budget), time.now()));
        return new Budget(
                Math.max(0, budget.queries() - spent.queries()),
                Math.max(0, budget.rows() - spent.rows()),
                Math.max(0, budget.dbSeconds() - TimeUnit.NANOSECONDS.toSeconds(spent.nanos())),
                budget.windowMinutes());
    }

    static Spending total(List<Budgets.Slot> slots) {
        Spending total = Spending.NONE;
        for (Budgets.Slot slot : slots) {
            total = total.plus(slot.spent());
        }
        return total;
    }

    private Optional<Charge> take(Budgets.Account account, Budget limit, int wantedRows) {
        Budgets.Entry entry = budgets.charge(
                account,
                time.now(),
                spent -> usedUp(limit, spent).isPresent()
                        ? Spending.NONE
                        : new Spending(1, Math.min(wantedRows, limit.rows() - Math.max(0, spent.rows())), 0));
        return entry.taken().equals(Spending.NONE) ? Optional.empty() : Optional.of(new Charge(entry));
    }

    private Refusal exhausted(Budget budget) {
        Instant now = time.now();
        List<Budgets.Slot> slots = budgets.slots(account(budget), now);
        Spending spent = total(slots);
        // Calls that held the last rows may have given them back since.
        String what = usedUp(budget, spent).orElse(budget.rows() + " rows");
        Instant refill = now;
        for (int i = 0; usedUp(budget, spent).isPresent(); i++) {
            spent = spent.minus(slots.get(i).spent());
            refill = slots.get(i).expires();
        }
        long seconds = Math.max(1, Math.ceilDiv(Duration.between(now, refill).toMillis(), 1000));
        return Code.BUDGET_EXHAUSTED.refusal("This connection has used its " + what + " for " + budget.windowMinutes()
                + " minutes. The budget refills in " + seconds + " s. Wait, or work with what you have.");
    }

    private Budgets.Account account(Budget budget) {
        return new Budgets.Account(owner, connection, Duration.ofMinutes(budget.windowMinutes()));
    }

    private Budgets.Account reserve(Budget budget) {
        return new Budgets.Account(owner, connection + " reserve", Duration.ofMinutes(budget.windowMinutes()));
    }

    /** The allowance that is used up, if one is. */
    private static Optional<String> usedUp(Budget budget, Spending spent) {
        if (spent.queries() >= budget.queries()) {
            return Optional.of(budget.queries() + " queries");
        }
        if (spent.rows() >= budget.rows()) {
            return Optional.of(budget.rows() + " rows");
        }
        return spent.nanos() >= TimeUnit.SECONDS.toNanos(budget.dbSeconds())
                ? Optional.of(budget.dbSeconds() + " seconds of database time")
                : Optional.empty();
    }
}
