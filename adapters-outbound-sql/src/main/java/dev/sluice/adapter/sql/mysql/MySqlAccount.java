package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.common.account.HeldPrivileges;
import dev.sluice.adapter.sql.account.GrantPlan;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.NameRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads SHOW GRANTS, which unlike information_schema counts active roles. Its lines may hold a password's hash. */
final class MySqlAccount {
    private static final List<String> DDL = List.of("CREATE", "ALTER", "DROP", "INDEX", "REFERENCES", "CREATE VIEW");
    private static final List<String> STORED_CODE = List.of("TRIGGER", "CREATE ROUTINE", "ALTER ROUTINE");

    /** To see other accounts' sessions, and to end them in MySQL's and in MariaDB's spelling. */
    private static final Set<String> SESSIONS = Set.of("PROCESS", "CONNECTION_ADMIN", "CONNECTION ADMIN");

    private final ConnectionSpec connection;
    private final Queries queries;
    private final HeldPrivileges held;
    private final GrantPlan plan;

    MySqlAccount(ConnectionSpec connection, Queries queries) {
        this.connection = connection;
        this.queries = queries;
        this.held = new HeldPrivileges(connection);
        this.plan = new GrantPlan(
                connection,
                new MySqlCatalog(queries, connection, connection.tables().schemas()));
    }

    AccountReport examine() {
        String version =
                queries.texts("SELECT SUBSTRING_INDEX(VERSION(), '-', 1)").getFirst();
        List<String> lines = queries.texts("SHOW GRANTS");
        lines.forEach(this::addPowers);
        MySqlGrants granted = new MySqlGrants(lines);
        granted.all().forEach(this::add);
        return held.report(connection.engine().title() + " " + version, grants())
                .with(List.of(), forPreviews(granted));
    }

    private List<String> forPreviews(MySqlGrants granted) {
        if (!connection.isProduction() || !plan.changesRows()) {
            return List.of();
        }
        List<String> advice = new ArrayList<>();
        for (String schema : plan.schemas()) {
            String on = " ON " + plan.quoted(schema) + ".* TO <this account>;";
            if (!granted.holds("TRIGGER", new TableName(schema, "*"))) {
                advice.add("A write's preview may not see the triggers of " + schema + ", and says so.\nGRANT TRIGGER"
                        + on + " shows them, and also lets the account create them.");
            }
            if (!granted.holds("SELECT", new TableName(schema, "*"))) {
                advice.add("Cascades into tables of " + schema
                        + " that the account cannot read are not counted.\nGRANT SELECT" + on
                        + " lets Sluice count them. Table rules still close them to the model.");
            }
        }
        return advice;
    }

    private void addPowers(String line) {
        if (line.contains(" WITH GRANT OPTION")) {
            held.addPower("GRANT OPTION");
        }
        if (line.startsWith("GRANT PROXY ON ")) {
            held.addPower("PROXY");
        }
    }

    private void add(MySqlGrants.Grant grant) {
        String object = grant.database() + "." + grant.table();
        List<String> powers = new ArrayList<>();
        if (object.equals("*.*") && !Collections.disjoint(grant.privileges(), Set.of("ALL PRIVILEGES", "SUPER"))) {
            held.assume(Set.of(Permission.MAINTAIN));
        }
        for (String privilege : grant.privileges()) {
            Set<Permission> gives = gives(privilege);
            if (SESSIONS.contains(privilege) && plan.allows(Permission.MAINTAIN)) {
                held.hold(privilege.equals("PROCESS") ? Set.of() : Set.of(Permission.MAINTAIN));
            } else if (!gives.isEmpty()) {
                held.add(privilege, object, gives, inBounds(grant.database(), grant.table(), gives));
            } else if (!privilege.equals("USAGE")) {
                powers.add(privilege);
            }
        }
        if (!powers.isEmpty()) {
            held.addPower(HeldPrivileges.examples(powers) + " on " + object);
        }
    }

    private static Set<Permission> gives(String privilege) {
        Optional<Permission> onRows = Permission.ofSqlPrivilege(privilege);
        if (onRows.isPresent()) {
            return Set.of(onRows.get());
        }
        return switch (privilege) {
            case "ALL PRIVILEGES" -> EnumSet.complementOf(EnumSet.of(Permission.MAINTAIN));
            case "SHOW VIEW" -> Set.of(Permission.READ);
            case "EXECUTE" -> Set.of(Permission.CALL);
            default -> DDL.contains(privilege) || STORED_CODE.contains(privilege) ? Set.of(Permission.DDL) : Set.of();
        };
    }

    private boolean inBounds(String database, String table, Set<Permission> gives) {
        String schema = NameRules.withoutQuotes(database).replaceAll("\\\\([_%\\\\])", "$1");
        return plan.schemas().contains(schema)
                && (table.equals("*")
                        ? !connection.tables().restrictsTables()
                                && connection.tables().access().leavesEverywhere(gives)
                        : connection.allowsOn(new TableName(schema, NameRules.withoutQuotes(table)), gives));
    }

    private List<String> grants() {
        String user = "'" + plan.account() + "'@'%'";
        Function<Set<Permission>, String> onTables = access -> GrantPlan.rowPrivileges(access) + ", SHOW VIEW"
                + (access.contains(Permission.DDL) ? ", " + String.join(", ", DDL) : "");
        List<String> onSchemas = new ArrayList<>();
        List<String> grants = new ArrayList<>(List.of("CREATE USER " + user + " IDENTIFIED BY <password>;"));
        if (plan.goesByTable()) {
            grants.addAll(plan.tableByTable(onTables, user));
        } else {
            onSchemas.add(onTables.apply(connection.access()));
        }
        if (plan.allows(Permission.DDL) && connection.writes().allowScripts()) {
            onSchemas.addAll(STORED_CODE);
        }
        if (plan.allows(Permission.CALL)) {
            onSchemas.add("EXECUTE");
        }
        // In a grant on a whole database _ and % are wildcards, unless MySQL's partial_revokes is on.
        boolean wildcards = queries.rows("SHOW GLOBAL VARIABLES LIKE 'partial_revokes'").stream()
                .noneMatch(row -> row.text(1).equals("ON"));
        for (String schema : onSchemas.isEmpty() ? List.<String>of() : plan.schemas()) {
            String literal = wildcards ? schema.replaceAll("[_%\\\\]", "\\\\$0") : schema;
            grants.add("GRANT " + String.join(", ", onSchemas) + " ON " + plan.quoted(literal) + ".* TO " + user + ";");
        }
        if (plan.allows(Permission.MAINTAIN)) {
            boolean mariaDb = connection.engine().equals(MariaDbEngine.ENGINE);
            grants.add("GRANT PROCESS, " + (mariaDb ? "CONNECTION ADMIN" : "CONNECTION_ADMIN") + " ON *.* TO " + user
                    + ";");
            grants.add("-- OPTIMIZE TABLE also takes INSERT on the table.");
        }
        return grants;
    }
}
