package dev.sluice.domain.redis;

import static dev.sluice.domain.connection.Permission.DELETE;
import static dev.sluice.domain.connection.Permission.INSERT;
import static dev.sluice.domain.connection.Permission.READ;
import static dev.sluice.domain.connection.Permission.UPDATE;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a command needs on each of its keys: what its row says, as its options change that. */
final class CommandAccess {
    private CommandAccess() {}

    static RequiredAccess of(Command command) {
        if (command.sessionEnd().isPresent()) {
            return SessionEnd.needs();
        }
        Set<Permission> permissions = permissions(command);
        List<Access> accesses = new ArrayList<>();
        Integer destination = command.destination();
        for (int position : command.keyPositions()) {
            TableName key = TableName.of(command.word(position).text());
            for (Permission permission : permissions) {
                // RENAME a b deletes from a, and does the rest to b.
                if (destination == null || (position == destination) != (permission == DELETE)) {
                    accesses.add(Access.to(permission, key));
                }
            }
            accesses.add(Access.implied(READ, key));
        }
        if (command.keyPositions().isEmpty()) {
            permissions.forEach(permission -> accesses.add(Access.to(permission, null)));
        }
        RequiredAccess needs = RequiredAccess.of(accesses);
        return command.isScript() ? needs.with(RequiredAccess.Flag.RUNS_SCRIPT) : needs;
    }

    private static Set<Permission> permissions(Command command) {
        if (command.name().equals("SORT") && !command.has("STORE")) {
            return Set.of(READ);
        }
        Set<Permission> needed = EnumSet.copyOf(command.spec().permissions());
        if (createsOrOverwrites(command.spec()) && command.has("NX") != command.has("XX")) {
            needed.remove(command.has("NX") ? UPDATE : INSERT);
        }
        if (createsOrOverwrites(command.spec()) && command.has("FNX") != command.has("FXX")) {
            needed.remove(command.has("FNX") ? UPDATE : INSERT);
        }
        if (command.has("REPLACE")) {
            needed.add(UPDATE);
        }
        boolean trims = command.name().equals("XADD") && (command.has("MAXLEN") || command.has("MINID"));
        if (trims
                || Expiry.setBy(command)
                        .filter(expiry -> expiry.deletesAtOnce(0))
                        .isPresent()) {
            needed.add(DELETE);
        }
        return needed;
    }

    /** The least that each form of a command needs. SORT as a read is left to SORT_RO. */
    static List<Set<Permission>> ofEveryForm(CommandSpec spec) {
        boolean chooses = createsOrOverwrites(spec)
                && spec.options() != null
                && (spec.options().arguments().containsKey("NX")
                        || spec.options().arguments().containsKey("FNX"));
        return chooses ? List.of(Set.of(INSERT), Set.of(UPDATE)) : List.of(spec.permissions());
    }

    private static boolean createsOrOverwrites(CommandSpec spec) {
        return spec.permissions().contains(INSERT) && spec.permissions().contains(UPDATE);
    }
}
