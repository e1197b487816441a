package dev.sluice.domain.connection;

/**
 * The settings that matter only to writes.
 *
 * @param undoDays how long a write can be taken back; 0 keeps no journal
 */
public record WritePolicy(long maxAffectedRows, Approval approval, boolean allowScripts, int undoDays) {
    /** Who asks a person before a production write. */
    public enum Approval {
        SLUICE,
        CLIENT
    }

    /** The more careful of each. The days stay: fewer would lose a way back, and more would keep and restore more. */
    WritePolicy and(WritePolicy other) {
        return new WritePolicy(
                Math.min(maxAffectedRows, other.maxAffectedRows),
                approval == other.approval ? approval : Approval.SLUICE,
                allowScripts && other.allowScripts,
                undoDays);
    }
}
