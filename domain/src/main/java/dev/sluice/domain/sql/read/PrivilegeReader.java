package dev.sluice.domain.sql.read;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the statements that decide who may do what inside a database, or that add an extension to it. Each counts as a
 * script, which could do the same, so only enough is read to know that it does nothing else.
 */
final class PrivilegeReader {
    private static final Set<String> VERBS = Words.of("CREATE ALTER DROP");
    private static final Set<String> OBJECTS = Words.of("EXTENSION POLICY PUBLICATION");
    private static final Set<String> OWNED = Words.of("TABLE VIEW SEQUENCE TYPE DOMAIN SCHEMA COLLATION STATISTICS");

    /** These belong to the whole server, which may hold production's database too. */
    private static final Set<String> SHARED = Words.of("DATABASE TABLESPACE PARAMETER FOREIGN LANGUAGE");

    private final StatementReading reading;
    private final Tokens in;

    PrivilegeReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    /** Empty for any other statement, of which it then has read nothing. */
    Optional<Statement> read() {
        int start = in.position();
        boolean found = (reading.takes(MigrationForm.GRANTS) && grant())
                || (reading.takes(MigrationForm.OWNED_OBJECTS) && (object() || alteration()));
        if (!found) {
            in.seek(start);
            return Optional.empty();
        }
        in.seek(in.size());
        reading.mentions.clauses().add(Mentions.Clause.PRIVILEGES);
        return Optional.of(new Statement.Script(true));
    }

    private boolean grant() {
        if (!in.at("GRANT") && !in.at("REVOKE")) {
            return false;
        }
        int on = find("ON");
        boolean everywhere = in.get(find("*") + 1).is(".");
        if (on == in.size()
                || everywhere
                || in.get(on + 1).in(SHARED)
                || in.get(on - 1).is("PROXY")
                || find("IDENTIFIED") < in.size()) {
            throw Forbidden.ACCOUNTS.refusal("A grant of a role, or on more than a database's own objects,");
        }
        return true;
    }

    private boolean object() {
        boolean named = (in.peek().in(VERBS) && in.peek(1).in(OBJECTS))
                || (in.at("COMMENT", "ON") && in.peek(2).in(OBJECTS));
        if (named && in.at("DROP", "EXTENSION") && in.get(in.size() - 1).is("CASCADE")) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "CASCADE here could drop columns, whose values Sluice would not count. Drop them first, and leave it out.");
        }
        return named || in.accept("ALTER", "DEFAULT", "PRIVILEGES");
    }

    /** Only as the statement's one action, since any other would go uncounted. */
    private boolean alteration() {
        if (!in.accept("ALTER")) {
            return false;
        }
        in.accept("MATERIALIZED");
        if (!in.acceptAny(OWNED)) {
            return false;
        }
        in.accept("IF", "EXISTS");
        in.accept("ONLY");
        in.seek(in.afterPath(in.position()));
        if (in.accept("OWNER", "TO")) {
            return in.position() == in.size() - 1;
        }
        return (in.accept("DISABLE") || in.accept("NO", "FORCE"))
                && in.accept("ROW", "LEVEL", "SECURITY")
                && in.ended();
    }

    /** Where this first stands outside brackets; else the statement's end. */
    private int find(String key) {
        int at = 0;
        while (at < in.size() && !in.get(at).is(key)) {
            at = in.after(at);
        }
        return at;
    }
}
