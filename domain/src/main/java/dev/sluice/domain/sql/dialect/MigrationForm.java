package dev.sluice.domain.sql.dialect;

/** Something that migration tools print for an engine, besides its plain DDL and its settings. */
public enum MigrationForm {
    /** {@code CREATE TEMPORARY TABLE}. The engine's store must be sure to drop it with the call. */
    TEMPORARY_TABLES,
    /** {@code LOCK TABLE}, where the lock ends with the transaction and commits nothing */
    TABLE_LOCKS,
    /** {@code SET CONSTRAINTS} */
    CONSTRAINT_TIMING,
    /** Altering a table by copying it, where DDL can be rolled back and no text type limits its values */
    TABLE_REBUILDS,
    /** {@code CREATE VIRTUAL TABLE} for a full-text or spatial index, which reaches nothing outside the database */
    INDEX_MODULES,
    /** {@code CREATE COLLATION} */
    COLLATIONS,
    /** GRANT and REVOKE on objects of the database */
    GRANTS,
    /** Extensions, policies, publications, default privileges and owners */
    OWNED_OBJECTS,
    /** The {@code restrict} and {@code unrestrict} lines with which a dump guards the engine's own client */
    RESTRICT_LINES
}
