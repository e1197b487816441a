package dev.sluice.adapter.sql.session;

import org.jspecify.annotations.Nullable;

/** The kinds of failure that the store treats differently, by SQLSTATE. Vendors add what their own codes tell apart. */
public enum Fault {
    /** The session is gone, so what became of the statement is not known. */
    LOST,
    LOGIN,
    TIMEOUT,
    LOCKED,
    DEADLOCK,
    UNKNOWN_TABLE,
    UNKNOWN_COLUMN,
    READ_ONLY,
    PRIVILEGE,
    TOO_LARGE,
    OTHER;

    public static Fault ofState(@Nullable String state) {
        return switch (state) {
            case null -> OTHER;
            case "57014", "70100" -> TIMEOUT;
            case "55P03", "57033" -> LOCKED;
            case "40P01" -> DEADLOCK;
            case "42P01", "42S02" -> UNKNOWN_TABLE;
            case "42703", "42S22" -> UNKNOWN_COLUMN;
            case "25006" -> READ_ONLY;
            case "42501", "42502" -> PRIVILEGE;
            case "57P01", "57P02", "25P03", "40003" -> LOST;
            default -> state.startsWith("08") ? LOST : state.startsWith("28") ? LOGIN : OTHER;
        };
    }
}
