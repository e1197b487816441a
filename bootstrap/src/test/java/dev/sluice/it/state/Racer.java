package dev.sluice.it.state;

import dev.sluice.application.budget.BudgetLedger;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.wiring.SharedState;
import dev.sluice.bootstrap.wiring.SystemTime;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that races others for a budget and a ticket, on the store of each config that it is given. */
final class Racer {
    static final Budget BUDGET = new Budget(137, 1_000_000, 1_000, 60);

    private Racer() {}

    /** Each step waits for a line, and answers with one, so that all processes take it together. */
    public static void main(String[] configs) throws Exception {
        List<SharedState> stores = new ArrayList<>();
        for (String file : configs) {
            Config.State config = ConfigLoader.state(StorePlace.source(Path.of(file)));
            // Loads the driver, and makes no table.
            new SharedState(config).backend().open().close();
            stores.add(new SharedState(config));
        }
        IO.println(0);
        for (SharedState store : stores) {
            IO.readln();
            IO.println(spend(new BudgetLedger(store.budgets(), new SystemTime(), "", "live", BUDGET)));
            IO.readln();
            IO.println(store.tickets().redeem("", "print").isPresent() ? 1 : 0);
            store.close();
        }
    }

    private static int spend(BudgetLedger ledger) {
        for (int queries = 0; ; queries++) {
            try {
                ledger.charge(100).settle(3, 1_000);
            } catch (Refusal refusal) {
                if (refusal.code() != Code.BUDGET_EXHAUSTED) {
                    throw refusal;
                }
                return queries;
            }
        }
    }
}
