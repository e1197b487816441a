package dev.sluice.adapter.sql.session;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the preview of an INSERT, UPDATE, DELETE or MERGE needs of an engine. One serves one write. */
public interface ChangeCatalog {
    /** The table that a name means in this call. */
    TableShape shape(TableName name);

    /** The foreign keys that refer to a table, if the session enforces them. */
    List<ForeignKey> referencing(TableName parent);

    /** Whether the table may have triggers that the account's grants keep out of its shape. */
    boolean hidesTriggers(TableName table);

    /** Whether the account's grants may keep tables of the parent's own schema out of {@link #referencing}. */
    boolean hidesChildren(TableName parent);

    /** Whether a change that a foreign key makes sets off the child's triggers. */
    boolean cascadesFireTriggers();

    /**
     * What ends a SELECT so that it locks its rows; empty where the transaction has the database to itself.
     *
     * @param exclusive whether new children must be kept from referring to the rows, too
     */
    String lockClause(boolean exclusive);

    /** What ends a SELECT that reads no table. */
    String withoutTable();

    /**
     * The planner's guess at a query's rows.
     *
     * @param harmless whether it would do no harm if the planner ran parts of it, as some do
     */
    OptionalLong estimate(SqlText query, boolean harmless);

    /**
     * The bodies that the account can see of a table's triggers on one event. This and all that follow are asked only where
     * the session's running total is not exact.
     */
    default List<String> triggerBodies(TableName table, String event) {
        return List.of();
    }

    /** The bodies of the routines with these names. One that the account may not read is empty. */
    default List<String> routineBodies(Collection<String> names) {
        return List.of();
    }

    /** The definitions of the views that go by one of some names, in any schema. One that the account may not read is empty. */
    default List<String> viewBodies(Collection<String> names) {
        return List.of();
    }

    /** Whether a schema may have views or routines of which the account is not even told. */
    default boolean hidesCode(@Nullable String schema) {
        return false;
    }

    /** How many indexes, at least, have an entry for each row of a table besides the row itself. */
    default long secondaryIndexes(TableName table) {
        return 0;
    }

    /** Whether the account sees any foreign key that may act, in any schema. */
    default boolean anyKeyActs() {
        return true;
    }

    /** What counts all the rows that the transaction has changed so far, if the account has a way to. */
    default Optional<LongSupplier> transactionCount() {
        return Optional.empty();
    }
}
