package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;

/** Words the refusal of a key. */
final class KeyRefusals {

    private KeyRefusals() {}

    static Refusal unknownKey(String key, String parent, Shape shape) {
        if (key.startsWith("script") || key.endsWith("_script") || key.equals("moving_fn")) {
            return never(BodyPart.SCRIPT, key);
        }
        if (key.equals("pit")) {
            return Code.STATEMENT_REFUSED.refusal(
                    "No state is kept between calls, so pit is refused. Page with next_cursor.");
        }
        return Code.STATEMENT_REFUSED.refusal(key + " is not a key that Sluice accepts in " + parent + ". It accepts: "
                + String.join(", ", shape.keys().keySet()) + ".");
    }

    /** For a part of a body that no value satisfies. */
    static Refusal never(BodyPart part, String key) {
        return Code.STATEMENT_REFUSED.refusal(
                switch (part) {
                    case SCRIPT ->
                        key + " runs a script, and scripts are refused. Use the built-in queries and aggregations,"
                                + " or bucket_script to compute from aggregates.";
                    case WRAPPER -> "wrapper hides a query in base64. Write the query as JSON in its place.";
                    case PROFILE -> "profile is refused. For the engine's plan, call again with explain = true.";
                    case STORED_DOCUMENT ->
                        "Percolating a stored document would match on all of its fields, masked ones too. Put the"
                                + " document in the query, under document.";
                    default -> throw new IllegalStateException(part + " is not always refused");
                });
    }
}
