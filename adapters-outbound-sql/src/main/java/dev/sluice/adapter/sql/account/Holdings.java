package dev.sluice.adapter.sql.account;

import dev.sluice.application.port.Checkup;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers an account's privileges, and sorts out those that its connection has no use for. */
final class Holdings {
    private static final int EXAMPLES = 3;

    private final Set<Permission> access;
    private final Set<Permission> held = EnumSet.noneOf(Permission.class);
    private final Set<String> powers = new LinkedHashSet<>();
    private final Map<String, Set<String>> objectsByPrivilege = new LinkedHashMap<>();

    Holdings(ConnectionSpec connection) {
        this.access = connection.access();
    }

    /**
     * Records a privilege on an object.
     *
     * @param gives the permissions that it amounts to
     * @param inBounds false if it reaches anything that the connection's rules close
     */
    void add(String privilege, String object, Set<Permission> gives, boolean inBounds) {
        held.addAll(gives);
        if (!inBounds || !access.containsAll(gives)) {
            String label =
                    access.containsAll(gives) ? privilege + " beyond the connection's schemas and tables," : privilege;
            objectsByPrivilege.computeIfAbsent(label, _ -> new TreeSet<>()).add(object);
        }
    }

    /** Records something that no {@code access} calls for. */
    void addPower(String power) {
        powers.add(power);
    }

    /** Counts permissions as held, if the connection asks for them, where no object exists yet to hold them on. */
    void assume(Set<Permission> permissions) {
        permissions.stream().filter(access::contains).forEach(held::add);
    }

    Checkup checkup(String version, @Nullable String tls, List<String> grants) {
        List<String> excess = new ArrayList<>(powers);
        objectsByPrivilege.forEach((privilege, objects) -> excess.add(privilege + " on "
                + objects.stream().limit(EXAMPLES).collect(Collectors.joining(", "))
                + (objects.size() > EXAMPLES ? " and " + (objects.size() - EXAMPLES) + " more" : "")));
        return new Checkup(version, tls, held, excess, grants);
    }
}
