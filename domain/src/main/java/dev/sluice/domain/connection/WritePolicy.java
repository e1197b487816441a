package dev.sluice.domain.connection;

/** The settings that matter only to writes. */
public record WritePolicy(long maxAffectedRows, Approval approval, boolean allowScripts) {
    /** Who asks a person before a production write. */
    public enum Approval {
        SLUICE,
        CLIENT
    }
}
