package dev.sluice.domain.sql.dialect;

/** A way in which an engine's SQL spells something that the {@code maintain} permission allows. */
public enum MaintenanceForm {
    /** {@code SELECT pg_cancel_backend(id)} and {@code SELECT pg_terminate_backend(id)} */
    SIGNAL_FUNCTIONS,
    /** {@code KILL [QUERY | CONNECTION] id} */
    KILL,
    /** {@code VACUUM [options] [tables]} */
    VACUUM_TABLES,
    /** {@code VACUUM [schema]}, which rewrites the whole file */
    VACUUM_FILE,
    /** {@code OPTIMIZE TABLE} and {@code CHECK TABLE} */
    TABLE_COMMANDS
}
