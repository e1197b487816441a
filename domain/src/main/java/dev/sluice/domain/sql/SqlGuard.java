package dev.sluice.domain.sql;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.Masking;

/** Judges SQL. What it cannot classify, it refuses. */
public final class SqlGuard implements Guard {
    public SqlGuard(Engine engine) {}

    @Override
    public Operation judge(Request request) {
        throw Code.STATEMENT_REFUSED.refusal("This kind of request is not known.");
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        return new Redacted(null, null);
    }
}
