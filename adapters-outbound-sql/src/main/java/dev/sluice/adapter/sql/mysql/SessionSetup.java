package dev.sluice.adapter.sql.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SET that starts each call. A reset gives a session the server's global settings and does not run {@code
 * init_connect} again, so this puts back what the session had at login, and then pins what Sluice relies on.
 */
final class SessionSetup {
    /** The error for a value that a variable cannot take. */
    private static final int WRONG_VALUE = 1231;

    private static final String OUTDATED = "CHANGED_SINCE_LOGIN";
    private static final String OTHER_FACTS = "CATALOG_HAS_CHANGED";

    /** What decides a new session's modes. */
    private static final String GLOBALS = "CRC32(concat_ws('|', @@global.sql_mode, @@global.init_connect))";

    private static final String AT_LOGIN = "SELECT concat_ws('|', VERSION(), @@sql_mode, @@global.sql_mode, " + GLOBALS
            + ", @@collation_connection, @@group_concat_max_len, @@global.init_connect) LIMIT 1";

    private final String version;
    private final ServerKind kind;
    private final SessionModes modes;
    private final String globals;
    private final String assignments;
    private final String exportLimits;

    SessionSetup(MySqlFamily vendor, Login login, Connection connection) throws SQLException {
        Optional<String> chosen = login.options().get("sql_mode");
        String[] facts;
        try (Statement statement = connection.createStatement()) {
            if (chosen.isPresent()) {
                // The server then lists the modes that these imply, as ANSI does ANSI_QUOTES.
                statement.execute("SET sql_mode = " + literal(chosen.get().replace("'", "")));
            }
            ResultSet row = statement.executeQuery(AT_LOGIN);
            row.next();
            facts = row.getString(1).split("\\|", 7);
        }
        String initConnect = facts.length > 6 ? facts[6] : "";
        version = facts[0];
        kind = ServerKind.of(version);
        modes = new SessionModes(
                chosen.isPresent() ? names(facts[1]) : withoutDriversOwn(names(facts[1]), facts[2] + initConnect));
        globals = Long.toString(Long.parseLong(facts[3]));
        Optional<String> ofInitConnect = InitConnect.collation(initConnect, connection);
        Optional<String> collation = login.options()
                .get("collation")
                .or(() -> ofInitConnect)
                .or(() -> Optional.of(facts[4]).filter(name -> name.matches("utf8mb4_\\w+")));
        List<String> all = new ArrayList<>();
        all.add("NAMES utf8mb4" + collation.map(name -> " COLLATE " + name).orElse("") + statisticsExpiry("DEFAULT"));
        if (!initConnect.isBlank()) {
            all.addAll(InitConnect.assignments(connection));
        }
        // Then a value is whole, or else too large to fetch. By default MySQL cuts it after 1,024 bytes.
        if (Double.parseDouble(facts[5]) <= Wire.MAX_FETCH_BYTES) {
            all.add("group_concat_max_len = " + (Wire.MAX_FETCH_BYTES + 1));
        }
        all.add("autocommit = 0, completion_type = 0");
        // START TRANSACTION READ ONLY would still let DDL through. The session's own mode does not.
        boolean readOnly = !login.writes() && kind != ServerKind.TIDB;
        all.add(vendor.limits(version, readOnly, login.serverTimeoutMs()));
        exportLimits = vendor.limits(version, readOnly, login.serverExportTimeoutMs());
        assignments = String.join(", ", all);
    }

    String version() {
        return version;
    }

    ServerKind kind() {
        return kind;
    }

    SessionModes modes() {
        return modes;
    }

    /** For a caller's text. It fails once the server would give a new session other modes, at no further round trip. */
    String forCaller() {
        return with(callersModes());
    }

    /**
     * The same, which also fails unless the catalog still gives these replies. {@link #forCatalog} must be in force. That
     * has turned autocommit off already: MySQL keeps the snapshot of a statement that does so, even past a reset.
     *
     * @param tables those to lock first. A statement locks all that it names before it runs, until its transaction ends.
     *     Their subqueries are never reached, since merely planning one would run a view that gives a single row.
     */
    String confirming(List<CatalogReply> replies, List<TableName> tables) {
        String unchanged = Stream.concat(
                        tables.stream()
                                .map(table -> "IF(TRUE, TRUE, EXISTS (SELECT 1 FROM " + MySqlDialect.MYSQL.quote(table)
                                        + "))"),
                        replies.stream().map(MySqlCatalogText::stillGives))
                .collect(Collectors.joining(" AND "));
        return with("IF(" + unchanged + ", " + callersModes() + ", '" + OTHER_FACTS + "')");
    }

    /** To append for an export's time. Of two assignments to one variable, the later holds. */
    String exportLimits() {
        return ", " + exportLimits;
    }

    /** For reading the catalog. Modes change its queries, and how the server prints grants and expressions. */
    String forCatalog() {
        return with("'NO_ENGINE_SUBSTITUTION'") + statisticsExpiry("0");
    }

    /** By default MySQL 8 gives sizes and AUTO_INCREMENT as they were up to a day ago. MariaDB and 5.7 skip the comment. */
    private String statisticsExpiry(String seconds) {
        return kind == ServerKind.ORIGINAL ? " /*!80003 , information_schema_stats_expiry = " + seconds + " */" : "";
    }

    static boolean showsOutdated(SQLException failure) {
        return failure.getErrorCode() == WRONG_VALUE
                && String.valueOf(failure.getMessage()).contains(OUTDATED);
    }

    /** In hexadecimal, no character can end the literal, whatever the modes. */
    static String literal(String text) {
        return "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    private String callersModes() {
        // Under EMPTY_STRING_IS_NULL, '' is no empty string.
        String own = modes.names().isEmpty() ? "SPACE(0)" : "'" + String.join(",", new TreeSet<>(modes.names())) + "'";
        return kind == ServerKind.ORIGINAL
                ? "IF(" + GLOBALS + " = " + globals + ", " + own + ", '" + OUTDATED + "')"
                : own;
    }

    private String with(String sqlMode) {
        return "SET " + assignments + ", sql_mode = " + sqlMode;
    }

    private static Set<String> names(String list) {
        Set<String> names = new TreeSet<>(List.of(list.split(",", -1)));
        names.remove("");
        return names;
    }

    /** MariaDB's driver asks for IGNORE_SPACE at login, which makes a keyword of every function's name. */
    private static Set<String> withoutDriversOwn(Set<String> session, String serversSettings) {
        if (!serversSettings.toUpperCase(Locale.ROOT).contains("IGNORE_SPACE")) {
            session.remove("IGNORE_SPACE");
        }
        return session;
    }
}
