package dev.sluice.adapter.sql.account;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an account made for one connection should be given, before any engine's syntax. */
public final class GrantPlan {
    private static final int LONGEST_ACCOUNT_NAME = 32;

    private final ConnectionSpec connection;
    private final Dialect dialect;
    private final List<TableName> tables;
    private final @Nullable String defaultSchema;

    public GrantPlan(ConnectionSpec connection, Catalog catalog) {
        this.connection = connection;
        this.dialect = catalog.dialect();
        this.defaultSchema = catalog.facts(Set.of()).defaultSchema();
        TableRules rules = connection.tables();
        List<TableName> listed = catalog.tablesWithoutEstimates().stream()
                .map(Catalog.TableSummary::name)
                .filter(rules::permits)
                .toList();
        // A view or a child table is denied with the table whose rows it shows.
        CatalogFacts facts = rules.deny().isEmpty() ? CatalogFacts.NONE : catalog.facts(Set.copyOf(listed));
        this.tables = listed.stream()
                .filter(table -> facts.isOpen(table, rules, null))
                .sorted(Comparator.comparing(TableName::toString))
                .toList();
    }

    /** A name that needs no quoting. */
    public String account() {
        String name = "sluice_" + connection.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        return name.substring(0, Math.min(name.length(), LONGEST_ACCOUNT_NAME));
    }

    public boolean allows(Permission permission) {
        return connection.access().contains(permission);
    }

    /** The schemas that the connection names, else the default one and those that hold its tables. */
    public List<String> schemas() {
        if (!connection.tables().schemas().isEmpty()) {
            return connection.tables().schemas();
        }
        return Stream.concat(
                        Stream.ofNullable(defaultSchema),
                        tables.stream().flatMap(table -> Stream.ofNullable(table.schema())))
                .distinct()
                .toList();
    }

    /** The row privileges that {@code access} lists, as a GRANT writes them. */
    public String rowPrivileges() {
        return rowPrivileges(connection.access());
    }

    public static String rowPrivileges(Set<Permission> access) {
        return access.stream()
                .sorted()
                .flatMap(permission -> permission.sqlPrivilege().stream())
                .collect(Collectors.joining(", "));
    }

    /** Whether tables differ in what they allow, so that a grant on a whole schema would give too much. */
    public boolean goesByTable() {
        return connection.tables().restrictsTables()
                || connection.tables().access().narrowsAnything();
    }

    /** A GRANT for each table that the rules permit, of the privileges that its access comes to. */
    public List<String> tableByTable(Function<Set<Permission>, String> privileges, String grantee) {
        return tables.stream()
                .map(table -> "GRANT " + privileges.apply(connection.accessOn(table)) + " ON TABLE "
                        + dialect.quote(table) + " TO " + grantee + ";")
                .toList();
    }

    public String quoted(String name) {
        return dialect.quote(name);
    }

    public boolean changesRows() {
        return Permission.about(Permission.Subject.ROWS).stream().anyMatch(each -> each.writes() && allows(each));
    }
}
