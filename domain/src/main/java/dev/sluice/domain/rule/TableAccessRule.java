package dev.sluice.domain.rule;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableAccess;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Applies {@code table_access} to what each name really resolves to. Every entry allows read. */
final class TableAccessRule implements Rule {
    @Override
    public Set<TableName> factsWanted(AccessRequest call) {
        return applies(call) ? call.needs().allTables() : Set.of();
    }

    @Override
    public Optional<Refusal> objection(AccessRequest call) {
        if (!applies(call)) {
            return Optional.empty();
        }
        return Stream.concat(
                        call.needs().accesses().stream().flatMap(access -> toAccess(access, call).stream()),
                        call.needs().newNames().stream().flatMap(name -> toNewName(name, call).stream()))
                .findFirst();
    }

    private static boolean applies(AccessRequest call) {
        return call.connection().tables().access().narrowsAnything()
                && call.needs().writes();
    }

    private static Optional<Refusal> toAccess(Access access, AccessRequest call) {
        TableName table = access.table();
        if (table == null) {
            return Optional.empty();
        }
        return forbidding(access.permission(), table, call).map(entry -> {
            // A cascade may have reached a table whose name the caller is not to learn.
            boolean open = call.facts().isOpen(table, call.connection().tables(), call.schema());
            return refusal("This needs " + access.permission().label() + " on "
                    + (open ? table + ", and " + describe(entry, call) : "a closed table, which does not allow it")
                    + ".");
        });
    }

    /** Otherwise {@code ALTER TABLE customers RENAME TO c} and then {@code DELETE FROM c} would get past it. */
    private static Optional<Refusal> toNewName(RequiredAccess.NewName name, AccessRequest call) {
        return call.connection().access().stream()
                .filter(permission -> forbidding(permission, name.name(), call).isEmpty())
                .flatMap(permission -> forbidding(permission, name.table(), call).stream()
                        .map(entry -> refusal("This would allow " + permission.label() + " on " + name.table()
                                + " under the name " + name.name() + ", and " + describe(entry, call)
                                + ". Choose a name that is limited as much.")))
                .findFirst();
    }

    private static Optional<TableAccess.Entry> forbidding(Permission permission, TableName name, AccessRequest call) {
        TableAccess limits = call.connection().tables().access();
        return call.resolve(name).stream()
                .flatMap(table -> limits.forbidding(permission, table.name(), table.relatives()).stream())
                .findFirst();
    }

    private static String describe(TableAccess.Entry entry, AccessRequest call) {
        String pattern = entry.pattern().pattern();
        // "Only read on *" would deny what a more specific entry allows.
        String tables = pattern.contains("*") ? "that table, by its entry \"" + pattern + "\"" : pattern;
        return call.connection().name() + " allows only " + String.join(", ", Permission.labels(entry.permissions()))
                + " on " + tables;
    }

    private static Refusal refusal(String reason) {
        return Code.PERMISSION_DENIED.refusal(
                reason + " Only a person can change that, in the connection's table_access.");
    }
}
