package dev.sluice.domain.sql.dialect;

/** What a statement that needs {@code maintain} does. */
public enum MaintenanceTask {
    CANCEL_STATEMENT,
    END_SESSION,
    VACUUM,
    OPTIMIZE,
    CHECK
}
