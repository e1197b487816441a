package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RoutineBody;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out from definitions whether a statement could set off a foreign key by way of a view, a trigger or a function.
 * Reading cannot find the rows of such a cascade. A definition that the account sees and the guard cannot read counts as
 * one that could.
 */
final class IndirectCascades {
    private final TableReader tables;
    private final ViewTargets views;
    private final boolean suspectsUnseen;

    private final Set<Access> followed = new HashSet<>();
    private final Set<String> bodies = new HashSet<>();

    /** @param suspectsUnseen whether code that the account's grants hide also counts as code that could */
    IndirectCascades(TableReader tables, ViewTargets views, boolean suspectsUnseen) {
        this.suspectsUnseen = suspectsUnseen;
        this.tables = tables;
        this.views = views;
    }

    /** @param functions those that it calls and that may change data */
    boolean maySetOff(RequiredAccess statement, Collection<String> functions) {
        return statement.accesses().stream().anyMatch(this::passesOn) || routinesSetOff(functions, null);
    }

    /** For a write that a view or stored code makes. */
    private boolean setsOff(Access access) {
        TableName name = access.table();
        return name != null
                && followed.add(access)
                && (!CascadeAccess.keysSetOff(tables, tables.shape(name), access)
                                .isEmpty()
                        || passesOn(access));
    }

    private boolean passesOn(Access access) {
        Permission permission = access.permission();
        if (access.table() == null || permission.subject() != Permission.Subject.ROWS || !permission.writes()) {
            return false;
        }
        TableShape table = tables.shape(access.table());
        if (table.isView()) {
            return views.behind(table.name(), access).orElse(List.of()).stream().anyMatch(this::setsOff);
        }
        if (suspectsUnseen && tables.catalog.hidesTriggers(table.name())) {
            return true;
        }
        return table.triggers().stream().anyMatch(trigger -> trigger.event().equals(permission.name()))
                && tables.catalog.triggerBodies(table.name(), permission.name()).stream()
                        .anyMatch(body -> bodySetsOff(body, table.name().schema()));
    }

    private boolean routinesSetOff(Collection<String> names, @Nullable String schema) {
        return !names.isEmpty()
                && tables.catalog.routineBodies(names).stream().anyMatch(body -> bodySetsOff(body, schema));
    }

    /** In stored code, a name without a schema means the code's own. */
    private boolean bodySetsOff(String text, @Nullable String schema) {
        if (text.isEmpty()) {
            return suspectsUnseen;
        }
        return bodies.add(schema + "." + text)
                && RoutineBody.read(text, views.dialect())
                        .map(body -> body.writes().stream().anyMatch(write -> setsOff(within(schema, write)))
                                || routinesSetOff(body.calls(), schema))
                        .orElse(true);
    }

    private static Access within(@Nullable String schema, Access write) {
        TableName table = write.table();
        return table == null || table.schema() != null
                ? write
                : Access.to(write.permission(), new TableName(schema, table.name()), write.columns());
    }
}
