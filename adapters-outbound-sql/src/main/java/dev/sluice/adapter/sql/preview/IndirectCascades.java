package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RoutineBody;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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

    boolean maySetOff(CascadeWatch.Reach reach) {
        return reach.accesses().stream().anyMatch(access -> passesOn(access) || readsCode(access))
                || routinesSetOff(reach.functions(), null);
    }

    /** Whether a trigger could set off a foreign key with no statement of its own, as by {@code SET NEW.slug = …}. */
    boolean mayRewriteKey(CascadeWatch.Reach reach) {
        return reach.accesses().stream().anyMatch(this::rewritesKey);
    }

    private boolean rewritesKey(Access access) {
        if (access.table() == null || access.permission() != Permission.UPDATE) {
            return false;
        }
        TableShape table = tables.shape(access.table());
        if (table.isView()) {
            return views.behind(table.name(), access).orElse(List.of()).stream().anyMatch(this::rewritesKey);
        }
        List<String> columns = triggerBodies(table, Permission.UPDATE).stream()
                .flatMap(body -> assignedIn(body, table))
                .toList();
        return !columns.isEmpty() && !Cascades.acting(tables, table, columns).isEmpty();
    }

    /** A hidden trigger is taken to leave the primary key alone, or each that stamps a time would be suspect. */
    private Stream<String> assignedIn(String trigger, TableShape table) {
        return Optional.of(trigger)
                .filter(text -> !text.isEmpty())
                .flatMap(text -> RoutineBody.read(text, views.dialect()))
                .map(body -> body.assigned().stream().flatMap(column -> table.column(column).stream()))
                .orElseGet(() -> table.uniques().stream()
                        .flatMap(index -> index.columns().stream())
                        .filter(column -> !table.key().contains(column)));
    }

    private boolean readsCode(Access access) {
        TableName table = access.table();
        return suspectsUnseen
                && table != null
                && tables.shape(table).isView()
                && viewsSetOff(Set.of(table.name()), tables.shape(table).name().schema());
    }

    /** For a write that a view or stored code makes. */
    private boolean setsOff(Access access) {
        TableName name = access.table();
        return name != null
                && followed.add(access)
                && (!CascadeAccess.keysSetOff(tables, tables.shape(name), access)
                                .isEmpty()
                        || passesOn(access)
                        || (suspectsUnseen && rewritesKey(access)));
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
        if (suspectsUnseen && (!table.exists() || tables.catalog.hidesTriggers(table.name()))) {
            return true;
        }
        return triggerBodies(table, permission).stream()
                .anyMatch(body -> bodySetsOff(body, table.name().schema()));
    }

    private List<String> triggerBodies(TableShape table, Permission event) {
        return table.triggers().stream().anyMatch(trigger -> trigger.event().equals(event.name()))
                ? tables.catalog.triggerBodies(table.name(), event.name())
                : List.of();
    }

    /** A view changes nothing itself, but a function that it calls may. */
    private boolean viewsSetOff(Collection<String> names, @Nullable String schema) {
        return !names.isEmpty()
                && tables.catalog.viewBodies(names).stream().anyMatch(body -> bodySetsOff(body, schema));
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
                                || (suspectsUnseen && mayReachUnseen(body, schema))
                                || routinesSetOff(body.calls(), schema)
                                || viewsSetOff(body.names(), schema))
                        .orElse(true);
    }

    /** A name that the catalog does not know may be a view or a routine that it hides. */
    private boolean mayReachUnseen(RoutineBody body, @Nullable String schema) {
        return tables.catalog.hidesCode(schema) || body.schemas().stream().anyMatch(tables.catalog::hidesCode);
    }

    private static Access within(@Nullable String schema, Access write) {
        TableName table = write.table();
        return table == null || table.schema() != null
                ? write
                : Access.to(write.permission(), new TableName(schema, table.name()), write.columns());
    }
}
