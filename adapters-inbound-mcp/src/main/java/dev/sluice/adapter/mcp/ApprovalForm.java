package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The form that a client shows for a production write or export: one required yes or no. */
final class ApprovalForm {
    static final String METHOD = "elicitation/create";

    private static final String FIELD = "approve";

    private ApprovalForm() {}

    /** An empty capability means forms, which were the only mode before 2025-11-25. */
    static boolean isOffered(@Nullable Value clientCapabilities) {
        return Trees.at(clientCapabilities, "elicitation") instanceof Value.Obj modes
                && (modes.get("form") != null || modes.get("url") == null);
    }

    static Value.Obj of(Proposal proposal) {
        Value approve =
                new Fields().put("type", "boolean").put("title", "Approve").build();
        Value schema = new Fields()
                .put("type", "object")
                .put("properties", Trees.object(FIELD, approve))
                .put("required", Value.texts(List.of(FIELD)))
                .build();
        return new Fields()
                .put("message", proposal.text())
                .put("requestedSchema", schema)
                .build();
    }

    /** Some clients accept a form without showing it, so only an explicit {@code true} or {@code false} is a choice. */
    static Person.Decision decision(@Nullable Value result) {
        Value action = Trees.at(result, "action");
        if (Value.of("accept").equals(action)
                && Trees.at(result, "content", FIELD) instanceof Value.Bool(boolean yes)) {
            return yes ? Person.Decision.APPROVED : Person.Decision.DECLINED;
        }
        return Value.of("decline").equals(action) ? Person.Decision.DECLINED : Person.Decision.UNANSWERED;
    }
}
