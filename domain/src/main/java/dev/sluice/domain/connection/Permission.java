package dev.sluice.domain.connection;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What a connection's {@code access} can list. */
public enum Permission {
    READ,
    INSERT,
    UPDATE,
    DELETE,
    DDL,
    CALL;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static List<String> labels(Set<Permission> permissions) {
        return permissions.stream().sorted().map(Permission::label).toList();
    }

    public static boolean anyWrites(Set<Permission> permissions) {
        return permissions.size() > (permissions.contains(READ) ? 1 : 0);
    }
}
