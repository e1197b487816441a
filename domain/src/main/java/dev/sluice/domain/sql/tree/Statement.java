package dev.sluice.domain.sql.tree;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.MaintenanceTask;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One statement. INSERT, UPDATE, DELETE and MERGE are a {@link Query} whose only term is a {@link Term.Change}. */
public sealed interface Statement {
    /** A query or a change. */
    record Data(Query query) implements Statement {}

    /** A plan.
     *
     * @param format as the statement names it, in upper case; empty for the engine's default */
    record Explain(Statement inner, boolean analyzes, String format) implements Statement {}

    /**
     * SHOW or DESCRIBE.
     *
     * @param view the catalog whose columns it shows, where those need masking
     */
    record Listing(@Nullable TableName view, Expr filter) implements Statement {}

    record Call(Expr arguments) implements Statement {}

    /**
     * Work on a session, or on how tables are stored.
     *
     * @param sessionAt the token that gives the session's id; -1 for work on tables
     */
    record Maintenance(MaintenanceTask task, int sessionAt) implements Statement {
        public boolean isOfSession() {
            return sessionAt >= 0;
        }
    }

    /** It acts on its transaction, and changes nothing by itself. */
    enum Control implements Statement {
        LOCK,
        DEFER_CONSTRAINTS,
        CHECK_CONSTRAINTS,
        /** All that is left of a migration with nothing between its BEGIN and COMMIT. */
        NOTHING
    }

    /** Code that the guard cannot see into, to be stored or run at once. */
    record Script(boolean stored) implements Statement {}

    /**
     * A change of definitions.
     *
     * @param steps what it does that could expose a column
     * @param emptied the tables that lose all their rows
     * @param parts the token at which each action of ALTER starts, or else the query that fills a new table
     */
    record Definition(List<Step> steps, List<TableName> emptied, Set<Flag> flags, List<Integer> parts)
            implements Statement {
        public enum Flag {
            /** It removes rows, from whole tables or from partitions. */
            DELETES,
            /** The tables it writes are new, gone or renamed, so earlier facts about those names no longer hold. */
            REBINDS_NAMES,
            /** What it defines shares rows with the other tables that it names, as a partition does. */
            OPENS_OTHER_TABLES,
            /** It drops a trigger by a name that does not tell its table. */
            HIDES_TABLE,
            OUTSIDE_TRANSACTION,
            CASCADES
        }
    }
}
