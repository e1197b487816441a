package dev.sluice.domain.redis;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.Masking;

/** Judges Redis commands. What it cannot classify, it refuses. */
public final class RedisGuard implements Guard {
    public RedisGuard() {}

    @Override
    public Operation judge(Request request) {
        throw Code.STATEMENT_REFUSED.refusal("This kind of request is not known.");
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        return new Redacted(null, null);
    }
}
