package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.Found;
import dev.sluice.adapter.sql.session.Activity;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import java.util.Map;
import java.util.Set;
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

    /** What the server's counters must show of the statement itself. */
    Activity.Sent sent(long reported) {
        Set<Permission> permissions = statement.permissions();
        boolean changes =
                statement.kind() == SqlStatement.Kind.CHANGE || statement.is(SqlStatement.Trait.NESTED_CHANGE);
        boolean inserts = permissions.contains(Permission.INSERT);
        boolean deletes = permissions.contains(Permission.DELETE);
        boolean updates = permissions.contains(Permission.UPDATE);
        boolean isUpdate = updates && !inserts;
        boolean wholeRows =
                !updates && inserts != deletes && statement.written().size() == 1;
        return new Activity.Sent(
                changes ? 1 : 0,
                isUpdate ? 1 : 0,
                deletes ? 1 : 0,
                isUpdate ? Math.max(0, reported) : 0,
                wholeRows ? Map.of(statement.written().iterator().next(), Math.max(0, reported)) : Map.of());
    }
}
