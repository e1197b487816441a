package dev.sluice.domain.connection;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a connection's {@code access} can list. All that is true of a permission on every engine is stated here. */
public enum Permission {
    READ(Subject.ROWS, false, "SELECT"),
    INSERT(Subject.ROWS, true, "INSERT"),
    UPDATE(Subject.ROWS, true, "UPDATE"),
    DELETE(Subject.ROWS, true, "DELETE"),
    DDL(Subject.DEFINITIONS, true, null),
    CALL(Subject.ROUTINES, true, null),
    MAINTAIN(Subject.UPKEEP, true, null);

    /** What a permission is about. */
    public enum Subject {
        ROWS,
        DEFINITIONS,
        /** A routine belongs to no table, so {@code table_access} cannot list the permission. */
        ROUTINES,
        /** The server's sessions, and how tables are stored. */
        UPKEEP
    }

    private final String label = name().toLowerCase(Locale.ROOT);
    private final Subject subject;
    private final boolean writes;
    private final @Nullable String sqlPrivilege;

    Permission(Subject subject, boolean writes, @Nullable String sqlPrivilege) {
        this.subject = subject;
        this.writes = writes;
        this.sqlPrivilege = sqlPrivilege;
    }

    /** Its name in the config, in answers and in the audit trail. */
    public String label() {
        return label;
    }

    public Subject subject() {
        return subject;
    }

    /** Whether it can change anything, so that only a write tool may use it. */
    public boolean writes() {
        return writes;
    }

    /** The privilege on a table that gives just this, where standard SQL has one. */
    public Optional<String> sqlPrivilege() {
        return Optional.ofNullable(sqlPrivilege);
    }

    public static Optional<Permission> ofSqlPrivilege(String privilege) {
        return Stream.of(values())
                .filter(permission -> privilege.equals(permission.sqlPrivilege))
                .findFirst();
    }

    public static Set<Permission> about(Subject subject) {
        Set<Permission> permissions = EnumSet.allOf(Permission.class);
        permissions.removeIf(permission -> permission.subject != subject);
        return permissions;
    }

    /** In the order of the constants. */
    public static List<String> labels(Set<Permission> permissions) {
        return permissions.stream().sorted().map(Permission::label).toList();
    }

    public static boolean anyWrites(Set<Permission> permissions) {
        return permissions.stream().anyMatch(Permission::writes);
    }
}
