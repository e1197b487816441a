package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.Found;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import org.jspecify.annotations.Nullable;

/** A statement that is about to run, with what reading found of it if that was needed. */
record PreparedWrite(SqlStatement statement, @Nullable Found found) {
    SqlText text() {
        return found == null ? statement.text() : found.confined().orElse(statement.text());
    }

    /** Whether it is an INSERT, UPDATE or the like, and not a statement that has one inside. */
    boolean isPlainChange() {
        return statement.kind() == SqlStatement.Kind.CHANGE && !statement.is(SqlStatement.Trait.NESTED_CHANGE);
    }

    /** An upsert's count is the engine's own affair: MySQL gives 2 for a row that it overwrites. */
    boolean reportsOwnRows() {
        return isPlainChange() && (found == null || !found.upserts());
    }
}
