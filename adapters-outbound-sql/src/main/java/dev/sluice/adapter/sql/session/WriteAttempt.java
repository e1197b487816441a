package dev.sluice.adapter.sql.session;

import java.util.UUID;

/** A statement for {@code sluice verify} to send down the read path. */
public record WriteAttempt(String description, String sql) {
    /** A table that does not exist, for statements that must find nothing to change. */
    public static String absentTable() {
        return "sluice_verify_" + UUID.randomUUID().toString().substring(0, 8);
    }
}
