package dev.sluice.domain.sql.tree;

import dev.sluice.domain.name.TableName;
import org.jspecify.annotations.Nullable;

/** A part of a definition that reads a column, or changes whether it is masked. */
public sealed interface Step {
    /** A table or view is filled from a query. */
    record Copy(Query query) implements Step {}

    /** A check, default, generated column, index expression or foreign key reads the table's rows. */
    record Compute(@Nullable TableName table, Expr expr) implements Step {}

    record RenameColumn(TableName table, String column) implements Step {}

    /** A column gets a new type.
     *
     * @param type the first word of the new type, in upper case */
    record Retype(TableName table, String column, String type) implements Step {}

    /** Rows come to be read under another name. */
    record Move(TableName from, TableName to) implements Step {}
}
