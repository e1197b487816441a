package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Options;
import dev.sluice.adapter.sql.session.Sql;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The settings that a statement must run under, whatever the server's or the role's own are. */
final class Settings {
    /** One switch of the URL's {@code options}. */
    static final String SWITCH = "(?:-c\\s*|--)(search_path|timezone)=([^\\s\\x00]+)";

    private Settings() {}

    /** One SELECT that applies them all: to the transaction, or else to the session. */
    static String select(Login login, boolean local) {
        Options options = login.options();
        Map<String, String> settings = new LinkedHashMap<>();
        // The guard reads a backslash in a string as an ordinary character.
        settings.put("standard_conforming_strings", "on");
        settings.put("extra_float_digits", "3");
        settings.put("bytea_output", "hex");
        String timeout = Long.toString(Math.min(login.serverTimeoutMs(), Integer.MAX_VALUE));
        settings.put("statement_timeout", timeout);
        settings.put("idle_in_transaction_session_timeout", timeout);
        options.get("options")
                .ifPresent(switches -> Pattern.compile(SWITCH, Pattern.CASE_INSENSITIVE)
                        .matcher(switches)
                        .results()
                        .forEach(found -> settings.put(found.group(1), found.group(2))));
        options.get("schema")
                .filter(name -> !name.isEmpty())
                .ifPresent(name -> settings.put("search_path", Sql.quoted(name, "\"")));
        options.get("search_path").ifPresent(path -> settings.put("search_path", path));
        options.get("timezone").ifPresent(zone -> settings.put("timezone", zone));
        StringJoiner select = new StringJoiner(", ", "SELECT ", "");
        settings.forEach((name, value) ->
                select.add("pg_catalog.set_config('" + name + "', " + literal(value) + ", " + local + ")"));
        return select.toString();
    }

    /** An escape string reads the same under either setting of standard_conforming_strings. */
    private static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
