package dev.sluice.domain.sql;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Dialect;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lex.Words;
import dev.sluice.domain.sql.read.Forbidden;
import dev.sluice.domain.sql.read.Parsed;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engines' own schemas and tables. */
final class Catalogs {
    private static final Set<String> POSTGRESQL = Words.of("pg_catalog pg_toast information_schema");
    private static final Set<String> MYSQL = Words.of("information_schema mysql performance_schema sys");
    private static final Set<String> DB2 = Words.of("SYSIBM SYSIBMADM SYSCAT SYSSTAT SYSPROC SYSFUN");

    private static final Set<String> SECRET_SETTINGS = Words.of("primary_conninfo report_password");

    private Catalogs() {}

    static boolean isSchema(String schema, Dialect dialect) {
        return switch (dialect.engine()) {
            case POSTGRESQL -> POSTGRESQL.contains(schema);
            case MYSQL, MARIADB -> MYSQL.contains(schema.toLowerCase(Locale.ROOT));
            case DB2 -> DB2.contains(Dialect.upperAscii(schema.stripTrailing()));
            case SQLITE, REDIS, MONGODB, ELASTICSEARCH -> false;
        };
    }

    /** A replica's settings may hold its password, which a setting asked for by name would print. */
    static void refuseSecretSettings(Parsed parsed, Placeholders values) {
        Tokens tokens = parsed.tokens();
        for (int at = 1; at < tokens.size(); at++) {
            String setting = null;
            if (tokens.get(at).is(Token.Kind.VARIABLE) || followsShowOrScope(tokens, at)) {
                setting = tokens.get(at).text();
            } else if (tokens.get(at - 1).is("(") && tokens.get(at - 2).text().equals("current_setting")) {
                setting = values.text(at);
            }
            if (setting != null && SECRET_SETTINGS.contains(setting.toLowerCase(Locale.ROOT))) {
                throw Forbidden.UNMASKED.refusal("This setting");
            }
        }
    }

    // SHOW name, @@`name` or @@global . name
    private static boolean followsShowOrScope(Tokens tokens, int at) {
        Token before = tokens.get(tokens.get(at - 1).is(".") ? at - 2 : at - 1);
        return before.is("SHOW") || before.is(Token.Kind.VARIABLE);
    }

    /** Writing to a catalog would change settings, accounts or the names that masking goes by. */
    static void refuseWrites(Parsed parsed, @Nullable String callSchema) {
        Dialect dialect = parsed.tokens().dialect();
        boolean sqlite = dialect.is(Engine.SQLITE);
        for (TableName table : parsed.mentions().written()) {
            String schema = table.schema() == null ? callSchema : table.schema();
            String name = table.name().toLowerCase(Locale.ROOT);
            if ((schema != null && isSchema(schema, dialect))
                    || (sqlite && name.startsWith("sqlite_") && !name.equals("sqlite_sequence"))) {
                throw Forbidden.ADMINISTRATION.refusal("Changing the catalog " + table);
            }
            if (dialect.is(Engine.POSTGRESQL) && table.schema() == null && name.startsWith("pg_")) {
                throw Code.STATEMENT_REFUSED.refusal(table + " could be a catalog, and those are never changed."
                        + " If it is a table of your own, name its schema, as in public." + table + ".");
            }
            if (schema != null && (sqlite ? schema.equalsIgnoreCase("temp") : schema.startsWith("pg_temp"))) {
                throw Forbidden.SESSION.refusal("A temporary table");
            }
        }
    }
}
