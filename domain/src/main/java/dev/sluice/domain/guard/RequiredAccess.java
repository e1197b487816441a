package dev.sluice.domain.guard;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.name.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an operation needs from a connection. For {@code UPDATE orders SET paid = true FROM customers …} that is update
 * on {@code orders.paid}, and an implied read on both tables.
 *
 * @param accesses with read on every table that the text names, whatever else it does there
 * @param schemas schemas that it names without naming a table in them, as {@code SHOW TABLES FROM} does
 * @param newNames the names under which it lets a table's rows be changed from then on
 */
public record RequiredAccess(Set<Access> accesses, Set<String> schemas, Set<NewName> newNames, Set<Flag> flags) {
    public static final RequiredAccess NONE = of(List.of());

    public enum Flag {
        /** It holds code that the caller wrote and the guard cannot see into. */
        RUNS_SCRIPT,
        /** It changes grants, policies or owners, or adds an extension. It counts as a script too. */
        CHANGES_PRIVILEGES,
        /** It may destroy data in tables that it does not name, as {@code TRUNCATE … CASCADE} does. */
        REACHES_UNNAMED,
        /** It works on tables without naming them, as MySQL's {@code DROP TRIGGER} and a bare {@code VACUUM} do. */
        HIDES_TABLE,
        /** It cancels or ends a session, on a server that may hold other databases too. */
        ENDS_SESSION,
        /** It only asks how it would run. It needs the permissions all the same, and changes nothing. */
        PLAN_ONLY
    }

    /** A table's name after a rename, or a table that comes to share its rows. */
    public record NewName(TableName table, TableName name) {}

    public RequiredAccess {
        accesses = Collections.unmodifiableSet(new LinkedHashSet<>(accesses));
        schemas = Collections.unmodifiableSet(new LinkedHashSet<>(schemas));
        newNames = Collections.unmodifiableSet(new LinkedHashSet<>(newNames));
        flags = Set.copyOf(flags);
    }

    public static RequiredAccess of(Collection<Access> accesses) {
        return new RequiredAccess(new LinkedHashSet<>(accesses), Set.of(), Set.of(), Set.of());
    }

    public static RequiredAccess toRead(Collection<TableName> tables) {
        return of(
                tables.isEmpty()
                        ? List.of(Access.to(Permission.READ, null))
                        : tables.stream()
                                .map(table -> Access.to(Permission.READ, table))
                                .toList());
    }

    /** What the connection's {@code access} must list. */
    public Set<Permission> permissions() {
        Set<Permission> permissions = EnumSet.noneOf(Permission.class);
        for (Access access : accesses) {
            if (!access.implied()) {
                permissions.add(access.permission());
            }
        }
        return permissions;
    }

    /** The tables that the call names, which are those that it may read. One that only a cascade reaches is not. */
    public Set<TableName> tables() {
        Set<TableName> tables = new LinkedHashSet<>();
        for (Access access : accesses) {
            if (access.permission() == Permission.READ && access.table() != null) {
                tables.add(access.table());
            }
        }
        return tables;
    }

    /** Also those that it reaches through a view or a foreign key, once they have been found. */
    public Set<TableName> allTables() {
        return accesses.stream()
                .flatMap(access -> Stream.ofNullable(access.table()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public boolean writes() {
        return Permission.anyWrites(permissions());
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    public RequiredAccess and(Collection<Access> more) {
        Set<Access> all = new LinkedHashSet<>(accesses);
        all.addAll(more);
        return new RequiredAccess(all, schemas, newNames, flags);
    }

    public RequiredAccess with(Flag flag) {
        Set<Flag> all = EnumSet.of(flag);
        all.addAll(flags);
        return new RequiredAccess(accesses, schemas, newNames, all);
    }
}
