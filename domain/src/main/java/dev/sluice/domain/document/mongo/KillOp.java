package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.value.Trees;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code {"op":"kill_op","id":4711}}, the one operation that is on no collection. */
public record KillOp(SessionEnd end) implements Operation {
    /** Behind a router, an id starts with its shard's name. */
    private static final Pattern ID = Pattern.compile("(?:[\\w.-]{1,100}:)?-?[0-9]{1,10}");

    static KillOp of(MongoQuery query) {
        String id = Trees.text(query.body(), "id");
        if (id == null || !ID.matcher(id).matches()) {
            throw Code.BAD_ARGUMENT.refusal("id is an operation's number. db_health lists them, under activity.");
        }
        return new KillOp(new SessionEnd(id, true));
    }

    @Override
    public RequiredAccess needs() {
        return SessionEnd.needs();
    }

    @Override
    public Optional<SessionEnd> sessionEnd() {
        return Optional.of(end);
    }

    @Override
    public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
        return MaskPlan.BY_KEY;
    }
}
