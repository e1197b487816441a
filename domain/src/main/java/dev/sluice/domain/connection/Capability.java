package dev.sluice.domain.connection;

/** Something that an engine says of itself. Nothing is assumed of an engine that does not say it. */
public enum Capability {
    /** It takes SQL: tables declare their columns, and a dot in a name follows a schema. */
    SQL,
    /** Its tables can be listed, searched and resolved. Without this a name is exactly itself, as a key is. */
    TABLES,
    /** A database is a file on this machine, with no host, TLS or account. */
    FILE,
    /** Its store dials through the connection's SSH tunnel. Else {@code ssh} is a mistake, and is never ignored. */
    SSH,
    /** It takes an API key in place of a user and a password. */
    API_KEYS,
    /** A query that is no JSON object is search text, with Lucene's operators and escapes. */
    SEARCH_TEXT,
    /** It shows the plan of a read. */
    PLANS,
    /** Reads run in a mode in which the engine itself refuses writes. Else only the account stands behind the guard. */
    READ_ONLY_MODE,
    /** Its store applies writes. Else a config that grants more than {@code read} is a mistake. */
    WRITES,
    /** A write names its table in {@code target}, and not in its text. */
    WRITES_TO_TARGET,
    /** {@code allow_scripts} can let it run code that the caller wrote. */
    SCRIPTS
}
