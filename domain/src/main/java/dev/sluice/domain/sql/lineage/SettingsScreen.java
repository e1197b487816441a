package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Words;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.value.Value;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hides the replication passwords that a listing of the server's settings shows to an administrator. */
final class SettingsScreen {
    private static final Set<String> TABLES =
            Words.of("pg_settings pg_file_settings global_variables session_variables");

    /** PostgreSQL's primary_conninfo holds a password among other things. */
    private static final Pattern PASSWORD_INSIDE = Pattern.compile("(?s)(password\\s*+=|://[^:/@]*+:(?=[^/@]*+@)).*");

    /** On MySQL and MariaDB, the cell after one of these names is a password. */
    private static final Set<String> PASSWORD_NAMES = Words.of("report_password wsrep_sst_auth");

    private final boolean postgres;
    private boolean passwordFollows;

    private SettingsScreen(boolean postgres) {
        this.postgres = postgres;
    }

    /** Null for a statement that lists no settings. */
    static @Nullable SettingsScreen of(Parsed parsed) {
        boolean lists = parsed.statement() instanceof Statement.Listing;
        for (TableName table : parsed.mentions().tables()) {
            lists |= TABLES.contains(table.name().toLowerCase(Locale.ROOT));
        }
        return lists ? new SettingsScreen(parsed.tokens().dialect().is(Engine.POSTGRESQL)) : null;
    }

    /** Takes each row's cells from left to right. */
    String apply(String position, String cell) {
        if (postgres) {
            return PASSWORD_INSIDE.matcher(cell).replaceFirst("$1" + Value.MASK);
        }
        boolean hide = passwordFollows && !position.equals("0");
        passwordFollows = PASSWORD_NAMES.contains(cell.toLowerCase(Locale.ROOT));
        return hide ? Value.MASK : cell;
    }
}
