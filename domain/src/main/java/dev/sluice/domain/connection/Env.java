package dev.sluice.domain.connection;

import java.util.Locale;

/** What a database is used for. Production has tools of its own, a budget and approval. */
public enum Env {
    LOCAL,
    DEV,
    TEST,
    STAGING,
    PROD;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }

    public int defaultUndoDays() {
        return this == PROD || this == STAGING ? 7 : 0;
    }

    public long defaultMaxAffectedRows() {
        return switch (this) {
            case PROD -> 100;
            case STAGING -> 1_000;
            case LOCAL, DEV, TEST -> 100_000;
        };
    }
}
