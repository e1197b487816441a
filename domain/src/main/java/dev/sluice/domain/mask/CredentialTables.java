package dev.sluice.domain.mask;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Tables in which an ordinary name holds a credential: {@code api_keys.value}, {@code sessions.id}. */
public final class CredentialTables {
    /** The columns that hold the credential in a table of keys. A rotated token's {@code parent} is the one before it. */
    public static final List<String> KEY_COLUMNS =
            List.of("key", "value", "hash", "digest", "key_hash", "keyhash", "parent");

    /** Not {@code tokens} alone, which ledgers and parsers have too. */
    private static final List<String> KEY_TABLES = List.of(
            "apikey",
            "accesskey",
            "apitoken",
            "authtoken",
            "authtokentoken",
            "accesstoken",
            "refreshtoken",
            "password",
            "secret",
            "credential");

    private static final Set<String> SESSION_IDS = Set.of("id", "sid", "sessid", "sessionid");
    private static final Set<String> SESSION_CONTENTS =
            Set.of("data", "payload", "sess", "session", "sessdata", "sessiondata", "vars");
    private static final Set<String> SESSION_PREFIXES =
            Set.of("", "user", "web", "http", "php", "ci", "auth", "login", "app");

    private CredentialTables() {}

    /** Whether the table's name alone says that its columns must be looked at. */
    public static boolean mayBe(TableName table) {
        return holdsKeys(table) || isNamedSessions(table);
    }

    public static boolean holdsKeys(TableName table) {
        return KEY_TABLES.stream().anyMatch(Segments.singular(Segments.letters(table.name()))::endsWith);
    }

    static boolean mayHold(TableName table, Column column) {
        return isKey(table, column)
                || (isNamedSessions(table) && (isOneOf(SESSION_IDS, column) || isOneOf(SESSION_CONTENTS, column)));
    }

    static boolean isKey(TableName table, Column column) {
        return KEY_COLUMNS.contains(column.name().toLowerCase(Locale.ROOT)) && mayBeText(column) && holdsKeys(table);
    }

    /**
     * A session store has an id, which is the cookie, beside the serialized session. The sessions of a conference or of
     * web analytics have no such content, and their id is a plain key that queries join on.
     */
    static boolean isStoredSession(TableName table, List<Column> columns, Column column) {
        return mayHold(table, column)
                && columns.stream().anyMatch(other -> isOneOf(SESSION_IDS, other))
                && columns.stream().anyMatch(other -> isOneOf(SESSION_CONTENTS, other));
    }

    static boolean isSessionId(TableName table, List<Column> columns, Column column) {
        return isOneOf(SESSION_IDS, column) && isStoredSession(table, columns, column);
    }

    public static boolean isNamedSessions(TableName table) {
        String name = Segments.singular(Segments.letters(table.name()));
        return name.endsWith("session")
                && SESSION_PREFIXES.contains(name.substring(0, name.length() - "session".length()));
    }

    private static boolean isOneOf(Set<String> names, Column column) {
        return mayBeText(column) && names.contains(Segments.letters(column.name()));
    }

    static boolean mayBeText(Column column) {
        return switch (column.kind()) {
            case TEXT, JSON, OTHER -> true;
            case NUMBER, BOOLEAN, TEMPORAL, COMPOSITE -> false;
        };
    }
}
