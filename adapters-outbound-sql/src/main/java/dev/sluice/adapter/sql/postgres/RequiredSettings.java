package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Options;
import dev.sluice.domain.sql.Setting;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings that a statement must run under, whatever the server's or the role's own are. */
final class RequiredSettings {
    /** One switch of the URL's {@code options}. */
    static final String SWITCH = "(?:-c\\s*|--)(search_path|timezone)=([^\\s\\x00]+)";

    /** A shorter timeout that the server or the role has is there for a reason, and holds. Zero means none. */
    private static final String AT_MOST = """
            CASE WHEN pg_catalog.current_setting('%1$s')::interval NOT BETWEEN '1 ms' AND '%2$s ms' \
            THEN pg_catalog.set_config('%1$s', '%2$s', %3$s) END""";

    private static final int FIRST_TO_GRANT_SETTINGS = 15_00_00;

    private RequiredSettings() {}

    /** One SELECT that applies them all: to the transaction, or else to the session. */
    static String select(Login login, boolean standardStrings, boolean local) {
        Options options = login.options();
        Map<String, String> settings = new LinkedHashMap<>();
        // The server's own choice at login, held so that no reload of its settings changes how judged text is read.
        settings.put("standard_conforming_strings", standardStrings ? "on" : "off");
        settings.put("extra_float_digits", "3");
        // This names the output only. The order of day and month in input stays the server's.
        settings.put("DateStyle", "ISO");
        options.get("options")
                .ifPresent(switches -> Pattern.compile(SWITCH, Pattern.CASE_INSENSITIVE)
                        .matcher(switches)
                        .results()
                        .forEach(found -> settings.put(found.group(1), found.group(2))));
        options.get("search_path").ifPresent(path -> settings.put("search_path", path));
        options.get("timezone").ifPresent(zone -> settings.put("timezone", zone));
        StringJoiner select = new StringJoiner(", ", "SELECT ", "");
        settings.forEach((name, value) ->
                select.add("pg_catalog.set_config('" + name + "', " + literal(value) + ", " + local + ")"));
        long timeout = Math.min(login.serverTimeoutMs(), Integer.MAX_VALUE);
        select.add(AT_MOST.formatted("statement_timeout", timeout, local));
        select.add(AT_MOST.formatted("idle_in_transaction_session_timeout", timeout, local));
        select.add(scansFromTheStart(local));
        select.add(uncheckedBytes(local));
        return select.toString();
    }

    /** A SELECT that sets a time limit and gives a row, unless the limit in force is shorter. */
    static String shorten(Setting.Limit limit, boolean local) {
        return """
            SELECT pg_catalog.set_config('%1$s', '%2$s', %3$s) \
            WHERE pg_catalog.current_setting('%1$s')::interval NOT BETWEEN '1 ms' AND '%4$s ms'""".formatted(limit.name(), limit.millis(), local, limit.millis() - 1);
    }

    /** Gives the transaction an export's time. {@code reset_val} is the server's or the role's own limit, which holds. */
    static String exportTimeout(Login login) {
        return """
            SELECT pg_catalog.set_config(name, LEAST(NULLIF(reset_val::bigint, 0), %d)::text, true) \
            FROM pg_catalog.pg_settings WHERE name = 'statement_timeout'""".formatted(login.serverExportTimeoutMs());
    }

    /** Prisma's {@code schema} option, which stands in for a call's own. An explicit {@code search_path} wins over it. */
    static @Nullable String defaultSchema(Options options) {
        return options.get("schema")
                .filter(name -> !name.isEmpty() && options.get("search_path").isEmpty())
                .orElse(null);
    }

    /** Bounds a read's temporary files, unless the server has a limit already or the account may not set one. */
    static String boundTemporaryFiles(int serverVersion, boolean local) {
        String may = serverVersion >= FIRST_TO_GRANT_SETTINGS
                ? "pg_catalog.has_parameter_privilege('temp_file_limit', 'SET')"
                : "pg_catalog.current_setting('is_superuser', true) = 'on'";
        return "CASE WHEN pg_catalog.current_setting('temp_file_limit', true) = '-1' AND " + may
                + " THEN pg_catalog.set_config('temp_file_limit', '1GB', " + local + ") END";
    }

    /** An escape string reads the same under either setting of standard_conforming_strings. */
    static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** Else the scan of a large table starts where the last one stopped, and no two pages of it would line up. */
    private static String scansFromTheStart(boolean local) {
        return """
            CASE WHEN pg_catalog.current_setting('synchronize_seqscans', true) = 'on' \
            THEN pg_catalog.set_config('synchronize_seqscans', 'off', %s) END""".formatted(local);
    }

    /** A SQL_ASCII database holds any bytes, and would fail a whole query for one that is not UTF-8. */
    private static String uncheckedBytes(boolean local) {
        return """
            CASE WHEN pg_catalog.current_setting('server_encoding') = 'SQL_ASCII' \
            THEN pg_catalog.set_config('client_encoding', 'SQL_ASCII', %s) END""".formatted(local);
    }
}
