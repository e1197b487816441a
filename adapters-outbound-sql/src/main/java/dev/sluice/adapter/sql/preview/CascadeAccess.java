package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.Columns;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Puts to the rules each table that a view or a foreign key could carry a statement on to. It goes by definitions and not
 * by rows: a permission must also hold where the rows cannot be read beforehand, or change a moment later.
 */
final class CascadeAccess {
    private final TableReader tables;
    private final ViewTargets views;
    private final Preview preview;
    private final Set<Acting> followed = new HashSet<>();
    private final Set<Access> throughViews = new HashSet<>();

    record Acting(ForeignKey key, boolean onDelete) {}

    CascadeAccess(TableReader tables, ViewTargets views, Preview preview) {
        this.tables = tables;
        this.views = views;
        this.preview = preview;
    }

    void require(RequiredAccess needs) {
        needs.accesses().forEach(this::follow);
    }

    private void follow(Access access) {
        Permission permission = access.permission();
        if (access.table() == null || permission.subject() != Permission.Subject.ROWS || !permission.writes()) {
            return;
        }
        TableShape table = tables.shape(access.table());
        if (table.isView()) {
            followView(table.name(), access);
            return;
        }
        keysSetOff(tables, table, access).forEach(this::follow);
    }

    /** The foreign keys that may act on the rows that an access changes. */
    static List<Acting> keysSetOff(TableReader tables, TableShape table, Access access) {
        List<Acting> keys = new ArrayList<>();
        if (access.permission() == Permission.DELETE || table.resolvesConflicts()) {
            keys.addAll(acting(tables, table, List.of()));
        }
        if (access.permission() == Permission.UPDATE) {
            List<String> updated = table.indexedColumns().stream()
                    .filter(column -> access.columns().mayInclude(column)
                            || table.computedColumns().contains(column))
                    .toList();
            keys.addAll(updated.isEmpty() ? List.of() : acting(tables, table, updated));
        }
        return keys;
    }

    private void followView(TableName view, Access access) {
        List<Access> behind = views.behind(view, access)
                .orElseThrow(
                        () -> Code.PERMISSION_DENIED.refusal("The write goes through a view whose definition Sluice"
                                + " cannot read, so table_access cannot be checked. Write to the table itself, or have the"
                                + " account granted the right to see the definition."));
        for (Access next : behind) {
            if (throughViews.add(next)) {
                preview.require(next, "A view could pass the change on to a table behind it.");
                follow(next);
            }
        }
    }

    private void follow(Acting acting) {
        if (followed.add(acting)) {
            ForeignKey key = acting.key();
            boolean deletes = acting.onDelete() && key.onDelete() != ForeignKey.Reaction.RESET;
            Columns columns = deletes ? new Columns.All() : new Columns.Named(Set.copyOf(key.columns()));
            preview.require(
                    new Access(deletes ? Permission.DELETE : Permission.UPDATE, key.child(), columns, true),
                    "A foreign key could carry a change on to another table.");
            acting(tables, tables.shape(key.child()), deletes ? List.of() : key.columns())
                    .forEach(this::follow);
        }
    }

    /** @param updated the columns that change; empty for a deletion */
    private static List<Acting> acting(TableReader tables, TableShape table, List<String> updated) {
        return Cascades.acting(tables, table, updated).stream()
                .map(key -> new Acting(key, updated.isEmpty()))
                .toList();
    }
}
