package dev.sluice.domain.redis;

import static dev.sluice.domain.connection.Permission.DELETE;
import static dev.sluice.domain.connection.Permission.INSERT;
import static dev.sluice.domain.connection.Permission.READ;
import static dev.sluice.domain.connection.Permission.UPDATE;

import dev.sluice.domain.connection.Permission;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** How a command's options change what its row says that it needs. */
final class Permissions {
    private Permissions() {}

    static Set<Permission> of(Command command) {
        if (command.name().equals("SORT") && !command.has("STORE")) {
            return Set.of(READ);
        }
        Set<Permission> needed = EnumSet.copyOf(command.spec().permissions());
        if (createsOrOverwrites(command.spec()) && command.has("NX") != command.has("XX")) {
            needed.remove(command.has("NX") ? UPDATE : INSERT);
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
                && spec.options().arguments().containsKey("NX");
        return chooses ? List.of(Set.of(INSERT), Set.of(UPDATE)) : List.of(spec.permissions());
    }

    private static boolean createsOrOverwrites(CommandSpec spec) {
        return spec.permissions().contains(INSERT) && spec.permissions().contains(UPDATE);
    }
}
