package dev.sluice.adapter.state.store;

import dev.sluice.adapter.state.backend.StateFault;
import dev.sluice.adapter.state.backend.StateLink;
import java.sql.SQLException;
import java.util.List;

/**
 * The store's schema, as the steps that make it. Its version is the number of steps taken.
 *
 * <p>To change the schema, add a step. Never edit one, since stores have already taken it. Both backends take the same
 * SQL: SQLite accepts any name for a type. Times are milliseconds since 1970.
 *
 * @param steps each is statements with semicolons between them
 */
public record Migrations(List<String> steps) {
    public static final Migrations CURRENT = new Migrations(List.of("""
            CREATE TABLE tickets (
                id TEXT PRIMARY KEY,
                owner TEXT NOT NULL,
                fingerprint TEXT NOT NULL,
                prompt TEXT NOT NULL,
                counted BIGINT NOT NULL,
                row_keys TEXT,
                undoable BOOLEAN NOT NULL,
                state TEXT NOT NULL,
                decided_by TEXT NOT NULL,
                expires BIGINT NOT NULL);
            CREATE TABLE spending (
                owner TEXT NOT NULL,
                account TEXT NOT NULL,
                slot BIGINT NOT NULL,
                queries BIGINT NOT NULL,
                row_count BIGINT NOT NULL,
                nanos BIGINT NOT NULL,
                expires BIGINT NOT NULL,
                PRIMARY KEY (owner, account, slot))""", """
            CREATE TABLE journal (
                id TEXT PRIMARY KEY,
                owner TEXT NOT NULL,
                connection_name TEXT NOT NULL,
                database_digest TEXT NOT NULL,
                summary TEXT NOT NULL,
                written BIGINT NOT NULL,
                expires BIGINT NOT NULL,
                state TEXT NOT NULL,
                changed BIGINT NOT NULL);
            CREATE INDEX journal_by_expiry ON journal (expires);
            CREATE TABLE journal_contents (
                id TEXT PRIMARY KEY REFERENCES journal (id) ON DELETE CASCADE,
                encrypted BYTEA NOT NULL)""", """
            CREATE TABLE tokens (
                id TEXT PRIMARY KEY,
                name TEXT NOT NULL,
                group_names TEXT NOT NULL,
                console BOOLEAN NOT NULL,
                created BIGINT NOT NULL)""", """
            DROP TABLE tickets;
            CREATE TABLE tickets (
                id TEXT PRIMARY KEY,
                owner TEXT NOT NULL,
                fingerprint TEXT NOT NULL,
                connection_name TEXT NOT NULL,
                scope TEXT NOT NULL,
                counted BIGINT NOT NULL,
                row_keys TEXT,
                undoable BOOLEAN NOT NULL,
                state TEXT NOT NULL,
                decided_by TEXT NOT NULL,
                comment TEXT NOT NULL,
                asked BIGINT NOT NULL,
                valid_until BIGINT NOT NULL,
                expires BIGINT NOT NULL,
                prompt TEXT NOT NULL,
                parts TEXT NOT NULL);
            CREATE INDEX tickets_by_fingerprint ON tickets (fingerprint);
            CREATE TABLE audit (
                ts BIGINT NOT NULL,
                seq BIGINT NOT NULL,
                person TEXT NOT NULL,
                connection_name TEXT NOT NULL,
                tool TEXT NOT NULL,
                outcome TEXT NOT NULL,
                needed_approval BOOLEAN NOT NULL,
                line TEXT NOT NULL,
                PRIMARY KEY (ts, seq));
            CREATE TABLE audit_mentions (
                id TEXT NOT NULL,
                ts BIGINT NOT NULL,
                seq BIGINT NOT NULL,
                PRIMARY KEY (id, ts, seq));
            CREATE INDEX audit_mentions_by_time ON audit_mentions (ts);
            CREATE TABLE audit_hours (
                ts BIGINT NOT NULL,
                person TEXT NOT NULL,
                connection_name TEXT NOT NULL,
                tool TEXT NOT NULL,
                outcome TEXT NOT NULL,
                needed_approval BOOLEAN NOT NULL,
                line_count INTEGER NOT NULL,
                PRIMARY KEY (ts, person, connection_name, tool, outcome, needed_approval))""", """
            CREATE TABLE sign_ins (
                id TEXT PRIMARY KEY,
                name TEXT NOT NULL,
                group_names TEXT NOT NULL,
                source TEXT NOT NULL,
                token TEXT,
                expires BIGINT NOT NULL)"""));

    /** The tables whose rows are removed once their {@code expires} has passed. */
    static final List<String> EXPIRING = List.of("tickets", "spending", "journal", "sign_ins");

    /** Takes the steps that are missing, all or none. Any number of processes may try at once. */
    public void apply(StateLink link) throws SQLException {
        link.begin(StateLink.Mode.READ, "schema");
        boolean current = link.hasTables() && version(link) == steps.size();
        link.commit();
        if (current) {
            return;
        }
        link.begin(StateLink.Mode.DURABLE, "schema");
        if (!link.hasTables()) {
            link.claim();
            link.update("CREATE TABLE schema_version (version INTEGER NOT NULL)");
            link.update("INSERT INTO schema_version VALUES (0)");
        }
        for (String step : steps.subList(version(link), steps.size())) {
            for (String statement : step.split(";", -1)) {
                link.update(statement);
            }
        }
        link.update("UPDATE schema_version SET version = ?", steps.size());
        link.commit();
    }

    /** Refuses a version that this Sluice does not know. */
    int version(StateLink link) throws SQLException {
        List<Integer> found = link.query("SELECT version FROM schema_version", row -> row.getInt(1));
        if (found.size() != 1 || found.getFirst() < 0) {
            throw StateFault.DAMAGED.refusal("it has no version");
        }
        if (found.getFirst() > steps.size()) {
            throw StateFault.NEWER.refusal("its version is " + found.getFirst() + ", and this one's " + steps.size());
        }
        return found.getFirst();
    }
}
