package dev.sluice.adapter.sql.preview;

/** Why a write's rows are being read, which decides how much of the work is worth doing. */
public enum Purpose {
    /** For a person or a dry run: with a sample, estimates, and all that is not known. */
    SHOW,
    /** In an approved write's transaction: the rows are locked, and the statement is confined to them. */
    CONFIRM,
    /** To keep the rows for an undo, where nobody approved them: they are locked, and the statement stays as it is. */
    KEEP,
    /** To hold the cap before the statement runs. */
    COUNT,
    /** To count only what the engine's own report of the statement will leave out. */
    SUPPLEMENT
}
