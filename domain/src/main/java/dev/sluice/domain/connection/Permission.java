package dev.sluice.domain.connection;

import java.util.ArrayList;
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

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }

    public static List<String> labels(Set<Permission> permissions) {
        List<String> labels = new ArrayList<>();
        for (Permission permission : values()) {
            if (permissions.contains(permission)) {
                labels.add(permission.label);
            }
        }
        return labels;
    }

    public static boolean anyWrites(Set<Permission> permissions) {
        return permissions.size() > (permissions.contains(READ) ? 1 : 0);
    }
}
