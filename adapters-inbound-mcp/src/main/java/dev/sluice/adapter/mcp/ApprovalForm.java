package dev.sluice.adapter.mcp;

import dev.sluice.application.port.Proposal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The form that a client shows for a production write: one required yes or no. */
final class ApprovalForm {
    static final String METHOD = "elicitation/create";

    private static final String FIELD = "approve";

    private ApprovalForm() {}

    /** An empty capability means forms, which were the only mode before 2025-11-25. */
    static boolean isOffered(@Nullable Value clientCapabilities) {
        return Message.at(clientCapabilities, "elicitation") instanceof Value.Obj modes
                && (modes.get("form") != null || modes.get("url") == null);
    }

    static Value.Obj of(Proposal proposal) {
        Value approve = new Fields()
                .put("type", "boolean")
                .put("title", "Apply this change to production")
                .build();
        Value schema = new Fields()
                .put("type", "object")
                .put("properties", new Fields().put(FIELD, approve).build())
                .put("required", Value.texts(List.of(FIELD)))
                .build();
        return new Fields()
                .put("message", proposal.text())
                .put("requestedSchema", schema)
                .build();
    }

    /** Some clients accept a form without showing it, so only an explicit {@code true} counts. */
    static boolean isApproved(@Nullable Value result) {
        return Value.of("accept").equals(Message.at(result, "action"))
                && Value.of(true).equals(Message.at(result, "content", FIELD));
    }
}
