package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;

/** Bounds the analysis of one call: a short statement can double its columns at each CTE. */
public final class WorkMeter {
    private static final int MOST_STEPS = 20_000_000;

    private int spent;

    public void spend(int steps) {
        spent += steps;
        if (spent > MOST_STEPS) {
            throw Code.TOO_LARGE.refusal(
                    "The statement is too intricate to check for masked columns. Name the columns instead of *, or split it.");
        }
    }
}
