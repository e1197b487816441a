package dev.sluice.application.pipeline;

import dev.sluice.application.budget.BudgetLedger;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.identity.Identity;

/** Finds the ledger that a person's calls on a connection are charged to. */
record Ledgers(Budgets budgets, Timekeeper time) {
    BudgetLedger of(Stage call) {
        return of(call.call().caller.identity(), call.database());
    }

    BudgetLedger of(Identity person, Database database) {
        return new BudgetLedger(
                budgets,
                time,
                person.owner(),
                database.account(),
                database.spec().budget());
    }
}
