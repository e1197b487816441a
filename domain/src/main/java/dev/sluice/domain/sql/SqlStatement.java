package dev.sluice.domain.sql;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Set;

/**
 * One judged statement, with what a store must know to run it.
 *
 * @param permissions what this statement alone needs
 * @param written the tables whose rows or definition it changes
 * @param actions what it asks for, if it is DDL
 */
public record SqlStatement(
        SqlText text,
        Kind kind,
        Set<Permission> permissions,
        Set<Trait> traits,
        Set<TableName> written,
        List<DdlAction> actions,
        NameLookups lookups) {

    public enum Kind {
        /** SELECT, VALUES, TABLE, SHOW or DESCRIBE. It may still lock rows, or change them in a CTE. */
        QUERY,
        /** A plan. With ANALYZE the statement inside runs too. */
        EXPLAIN,
        /** INSERT, UPDATE, DELETE, MERGE or REPLACE. */
        CHANGE,
        /** A change of definitions, TRUNCATE and SELECT INTO included. */
        DDL,
        CALL,
        /** Work on a session, or on how tables are stored, as VACUUM is. */
        MAINTENANCE,
        /** LOCK or SET CONSTRAINTS. */
        CONTROL,
        /** Code that the caller wrote and that runs at once, as in DO. */
        SCRIPT
    }

    public enum Trait {
        /** The outermost query has an ORDER BY, or the statement has an order of its own, so pages line up. */
        ORDERED,
        /** A change with a RETURNING clause. */
        RETURNING,
        /** It changes rows where the driver's update count does not see: in a CTE, FINAL TABLE or EXPLAIN ANALYZE. */
        NESTED_CHANGE,
        /** The engine refuses it inside a transaction, as it does {@code CREATE INDEX CONCURRENTLY}. */
        OUTSIDE_TRANSACTION,
        /** It removes every row of the tables it writes: TRUNCATE or DROP TABLE. */
        EMPTIES_TABLES,
        /** It was the EXPLAIN of a change, and its text explains the SELECT that finds the same rows. */
        PLANS_SELECT_INSTEAD,
        /** It is the plan that {@code explain: true} asks for, which comes with advice on indexes. */
        WANTS_ADVICE,
        /** The first table that it writes is new, and ends with the call. */
        CREATES_TEMPORARY,
        /** It can drop no other table than a temporary one. */
        DROPS_TEMPORARY,
        /** It changes who may do what, or adds an extension. */
        CHANGES_PRIVILEGES,
        DEFERS_CONSTRAINTS,
        /** It stands for an empty migration, and there is nothing to run. */
        NOT_SENT,
        /** It calls {@code setval}, which no rollback undoes. */
        SETS_SEQUENCE
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
