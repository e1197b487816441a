package dev.sluice.domain.failure;

import java.util.Locale;

/** The fixed vocabulary of failures. */
public enum Code {
    BAD_ARGUMENT,
    WRONG_TOOL,
    OPT_IN_REQUIRED,
    STATEMENT_REFUSED,
    PERMISSION_DENIED,
    TABLE_DENIED,
    MASKED_COLUMN,
    BUDGET_EXHAUSTED,
    TOO_LARGE,
    TOO_MANY_AFFECTED,
    ROWS_CHANGED,
    APPROVAL_REQUIRED,
    AUDIT_FAILED,
    STATE_FAILED,
    CURSOR_STALE,
    TIMEOUT,
    UNAVAILABLE,
    OUTCOME_UNKNOWN,
    DATABASE_ERROR;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The message says what happened and what to do instead. */
    public Refusal refusal(String message) {
        return new Refusal(this, message);
    }

    /** Whether Sluice declined the call, as opposed to something going wrong. */
    public boolean isDecision() {
        return switch (this) {
            case BAD_ARGUMENT,
                    WRONG_TOOL,
                    OPT_IN_REQUIRED,
                    STATEMENT_REFUSED,
                    PERMISSION_DENIED,
                    TABLE_DENIED,
                    MASKED_COLUMN,
                    BUDGET_EXHAUSTED,
                    TOO_LARGE,
                    CURSOR_STALE,
                    TOO_MANY_AFFECTED,
                    ROWS_CHANGED,
                    APPROVAL_REQUIRED -> true;
            case AUDIT_FAILED, STATE_FAILED, TIMEOUT, UNAVAILABLE, OUTCOME_UNKNOWN, DATABASE_ERROR -> false;
        };
    }
}
