package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.value.Json;

/** Judges MongoDB operations. What it cannot classify, it refuses. */
public final class MongoGuard implements Guard {
    public MongoGuard(Json json) {}

    @Override
    public Operation judge(Request request) {
        throw Code.STATEMENT_REFUSED.refusal("This kind of request is not known.");
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        return new Redacted(null, null);
    }
}
