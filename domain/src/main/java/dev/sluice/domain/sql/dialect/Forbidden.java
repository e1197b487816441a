package dev.sluice.domain.sql.dialect;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;

/** The kinds of statement that no permission allows. */
public enum Forbidden {
    TRANSACTIONS(
            "controls transactions or locks",
            "Each call is one transaction already: send several statements in one call to a write tool, with or without"
                    + " a plain BEGIN and COMMIT around them. To try them and roll back, use dry_run."),
    SESSION(
            "changes the session",
            "No state carries between calls: pass schema or params with the call, and use a CTE for interim results."),
    ACCOUNTS("concerns users or grants", "A person can do that with the database's own client."),
    ADMINISTRATION(
            "administers the server or a whole database", "A person can do that with the database's own client."),
    OUTSIDE("reaches files, programs, extensions or other servers", "Read and write rows with plain SQL."),
    WAITING("sleeps, locks or signals", "Leave it out."),
    ANY_SESSION(
            "could reach more than one named session in this form",
            "Send a write tool just SELECT pg_terminate_backend(id), SELECT pg_cancel_backend(id) or KILL [QUERY] id,"
                    + " whichever the engine has."),
    DYNAMIC_SQL(
            "runs SQL given as text, or reads data that the statement does not name",
            "Send that SQL as the query itself."),
    UNMASKED(
            "can print stored values or credentials that Sluice cannot mask",
            "The activity, lock and replication views show the rest."),
    PRAGMA("can change settings", "Only those that read can run, each alone, such as PRAGMA table_info(t)."),
    UNKNOWN(
            "is not a kind of statement that Sluice knows",
            "Check the spelling. Reads start with SELECT, WITH, VALUES, TABLE, SHOW, DESCRIBE or EXPLAIN.");

    private final String reason;
    private final String instead;

    Forbidden(String reason, String instead) {
        this.reason = reason;
        this.instead = instead;
    }

    public Refusal refusal(String what) {
        return Code.STATEMENT_REFUSED.refusal(what + " " + reason + ", so it is always refused. " + instead);
    }

    /** The refusal for a statement that starts with this verb, or that defines this kind of object. */
    public static Refusal of(String prefix, String keyword) {
        Forbidden kind = switch (keyword) {
            case "BEGIN",
                    "START",
                    "COMMIT",
                    "ROLLBACK",
                    "END",
                    "ABORT",
                    "SAVEPOINT",
                    "RELEASE",
                    "XA",
                    "LOCK",
                    "UNLOCK" -> TRANSACTIONS;
            case "SET",
                    "RESET",
                    "USE",
                    "DISCARD",
                    "DECLARE",
                    "FETCH",
                    "MOVE",
                    "CLOSE",
                    "HANDLER",
                    "DEALLOCATE",
                    "GET",
                    "TEMP",
                    "TEMPORARY",
                    "GLOBAL",
                    "LOCAL" -> SESSION;
            case "GRANT",
                    "REVOKE",
                    "REASSIGN",
                    "USER",
                    "ROLE",
                    "GROUP",
                    "POLICY",
                    "OWNED",
                    "SECURITY",
                    "DEFAULT",
                    "DEFINER" -> ACCOUNTS;
            case "VACUUM",
                    "CLUSTER",
                    "CHECKPOINT",
                    "FLUSH",
                    "KILL",
                    "SHUTDOWN",
                    "RESTART",
                    "PURGE",
                    "CHANGE",
                    "STOP",
                    "OPTIMIZE",
                    "REPAIR",
                    "CHECK",
                    "CHECKSUM",
                    "CACHE",
                    "REORG",
                    "RUNSTATS",
                    "FORCE",
                    "DATABASE",
                    "SCHEMA",
                    "SYSTEM",
                    "INSTANCE",
                    "TABLESPACE",
                    "BINLOG",
                    "RELAYLOG",
                    "ENGINE" -> ADMINISTRATION;
            case "COPY",
                    "LOAD",
                    "ATTACH",
                    "DETACH",
                    "IMPORT",
                    "INSTALL",
                    "UNINSTALL",
                    "BACKUP",
                    "RESTORE",
                    "CLONE",
                    "EXTENSION",
                    "SERVER",
                    "FOREIGN",
                    "VIRTUAL",
                    "LANGUAGE",
                    "PUBLICATION",
                    "SUBSCRIPTION",
                    "NICKNAME" -> OUTSIDE;
            case "LISTEN", "UNLISTEN", "NOTIFY", "SIGNAL", "RESIGNAL" -> WAITING;
            case "PREPARE", "EXECUTE" -> DYNAMIC_SQL;
            case "PRAGMA" -> PRAGMA;
            default -> UNKNOWN;
        };
        if (kind == UNKNOWN && !prefix.isEmpty()) {
            return Code.STATEMENT_REFUSED.refusal(
                    "Sluice does not know this form of " + prefix
                            + ", so it is refused. It knows tables, views, indexes, sequences, types, domains, schemas and routines.");
        }
        return kind.refusal(kind == UNKNOWN ? "This" : (prefix + " " + keyword).strip());
    }
}
