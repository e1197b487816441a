package dev.sluice.domain.sql;

import dev.sluice.domain.guard.Facts;
import dev.sluice.domain.guard.Needs;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import java.util.List;

/** Judged SQL: one statement from a query tool, or several from a write tool that share a transaction. */
public final class SqlOperation implements Operation {
    private final List<SqlStatement> statements;
    private final Needs needs;

    SqlOperation(List<SqlStatement> statements, Needs needs) {
        this.statements = statements;
        this.needs = needs;
    }

    /** In order, and never empty. Each is sent alone. */
    public List<SqlStatement> statements() {
        return statements;
    }

    @Override
    public Needs needs() {
        return needs;
    }

    @Override
    public MaskPlan maskPlan(Masking masking, Facts facts) {
        return MaskPlan.BY_KEY;
    }
}
