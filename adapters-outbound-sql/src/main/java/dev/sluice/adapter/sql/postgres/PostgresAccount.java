package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.common.account.HeldPrivileges;
import dev.sluice.adapter.sql.account.GrantPlan;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks PostgreSQL's privilege functions, which count ownership, inherited roles and PUBLIC. */
final class PostgresAccount {
    private static final String USERS_SCHEMA = "s.nspname !~ '^pg_' AND s.nspname <> 'information_schema'";

    private static final String POWERS = """
            SELECT power || CASE WHEN r.rolname = current_user THEN '' ELSE ' through the role ' || r.rolname END
            FROM pg_catalog.pg_roles r, LATERAL (VALUES ('SUPERUSER', rolsuper), ('CREATEROLE', rolcreaterole),
              ('CREATEDB', rolcreatedb), ('REPLICATION', rolreplication), ('BYPASSRLS', rolbypassrls)) AS p (power, held)
            WHERE held AND pg_has_role(r.oid, 'MEMBER')
            UNION ALL SELECT 'the role ' || rolname FROM pg_catalog.pg_roles WHERE pg_has_role(oid, 'MEMBER')
              AND rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program',
                'pg_signal_backend', 'pg_checkpoint', 'pg_maintain', 'pg_create_subscription')""";

    // Partitions are judged with their parents. Extensions grant SELECT on their own tables to everyone.
    private static final String TABLES = """
            SELECT s.nspname, c.relname, concat_ws(',',
              CASE WHEN has_any_column_privilege(c.oid, 'SELECT') THEN 'SELECT' END,
              CASE WHEN has_any_column_privilege(c.oid, 'INSERT') THEN 'INSERT' END,
              CASE WHEN has_any_column_privilege(c.oid, 'UPDATE') THEN 'UPDATE' END,
              CASE WHEN has_table_privilege(c.oid, 'DELETE') THEN 'DELETE' END,
              CASE WHEN has_table_privilege(c.oid, 'TRUNCATE') THEN 'TRUNCATE' END,
              CASE WHEN has_table_privilege(c.oid, 'TRIGGER') THEN 'TRIGGER' END,
              CASE WHEN pg_has_role(c.relowner, 'USAGE') THEN 'OWNER' END),
              has_schema_privilege(s.oid, 'USAGE'),
              c.relispartition OR EXISTS (SELECT FROM pg_catalog.pg_depend
                WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND
            """ + USERS_SCHEMA;

    /** The tables that a foreign key can change, and whose rows the account cannot all read. */
    private static final String HIDDEN_CHILDREN = """
            SELECT DISTINCT conrelid::regclass::text, has_table_privilege(conrelid, 'SELECT'), quote_ident(current_user)
            FROM pg_catalog.pg_constraint
            WHERE contype = 'f' AND (confdeltype IN ('c', 'n', 'd') OR confupdtype IN ('c', 'n', 'd'))
              AND (NOT has_table_privilege(conrelid, 'SELECT') OR row_security_active(conrelid))
            ORDER BY 1""";

    private final ConnectionSpec connection;
    private final Queries queries;
    private final HeldPrivileges held;

    PostgresAccount(ConnectionSpec connection, Queries queries) {
        this.connection = connection;
        this.queries = queries;
        this.held = new HeldPrivileges(connection);
    }

    AccountReport examine() {
        Row server = queries.rows("""
                SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1), current_database(),
                  current_setting('is_superuser') = 'on', has_database_privilege(current_database(), 'CREATE')""").getFirst();
        String database = "database " + server.text(1);
        if (server.flag(2)) {
            held.addPower("SUPERUSER");
            held.add("ALL PRIVILEGES", database, EnumSet.allOf(Permission.class), true);
        } else {
            queries.texts(POWERS).forEach(this::addPower);
            if (server.flag(3)) {
                held.add("CREATE", database, Set.of(Permission.DDL), true);
            }
            readTables();
            readSchemasAndProcedures();
        }
        return held.report(server.text(0), grants(server.text(1)))
                .with(
                        rowSecurity(),
                        Stream.concat(temporaryFiles().stream(), forPreviews().stream())
                                .toList());
    }

    private void addPower(String power) {
        boolean maintains =
                Set.of("the role pg_signal_backend", "the role pg_maintain").contains(power);
        if (maintains) {
            held.hold(Set.of(Permission.MAINTAIN));
        }
        if (!maintains || !connection.access().contains(Permission.MAINTAIN)) {
            held.addPower(power);
        }
    }

    private List<String> rowSecurity() {
        List<String> filtered = queries.rows("""
                SELECT s.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
                WHERE c.relrowsecurity AND row_security_active(c.oid) AND has_any_column_privilege(c.oid, 'SELECT')
                ORDER BY 1, 2""").stream()
                .map(row -> row.table(0))
                .filter(connection.tables()::permits)
                .map(TableName::toString)
                .toList();
        return filtered.isEmpty()
                ? List.of()
                : List.of("Row-level security filters this account on " + HeldPrivileges.examples(filtered)
                        + ".\nRows and counts from there cover only what its policies allow.");
    }

    /** This is asked in a read's own session, where Sluice has set a limit if it may. */
    private List<String> temporaryFiles() {
        return queries
                .texts("SELECT quote_ident(session_user) WHERE current_setting('temp_file_limit', true) = '-1'")
                .stream()
                .map(role ->
                        "One read can fill the server's disk with temporary files, and this account may not limit them."
                                + "\nAn administrator can: ALTER ROLE " + role + " SET temp_file_limit = '1GB';")
                .toList();
    }

    private List<String> forPreviews() {
        if (!connection.isProduction()
                || Collections.disjoint(connection.access(), Set.of(Permission.UPDATE, Permission.DELETE))) {
            return List.of();
        }
        List<Row> hidden = queries.rows(HIDDEN_CHILDREN);
        Map<String, List<String>> tablesByGrant = hidden.stream()
                .collect(Collectors.groupingBy(
                        row -> row.flag(1)
                                ? "ALTER ROLE " + row.text(2) + " BYPASSRLS;"
                                : "GRANT SELECT ON each TO " + row.text(2) + ";",
                        TreeMap::new,
                        Collectors.mapping(row -> row.text(0), Collectors.toList())));
        return tablesByGrant.entrySet().stream()
                .map(grant ->
                        "A write's preview cannot count cascades into " + HeldPrivileges.examples(grant.getValue())
                                + ", and says so.\nThis would let it: " + grant.getKey())
                .toList();
    }

    private void readTables() {
        List<Row> tables = queries.rows(TABLES);
        if (tables.isEmpty()) {
            held.assume(Permission.about(Permission.Subject.ROWS));
        }
        for (Row row : tables) {
            if (!row.flag(3) || row.text(2).isEmpty()) {
                continue;
            }
            TableName table = new TableName(row.text(0), row.text(1));
            for (String privilege : row.text(2).split(",", -1)) {
                held.add(
                        privilege,
                        table.toString(),
                        gives(privilege),
                        row.flag(4) || connection.allowsOn(table, gives(privilege)));
            }
        }
    }

    private static Set<Permission> gives(String privilege) {
        return privilege.equals("TRUNCATE")
                ? Set.of(Permission.DELETE)
                : Set.of(Permission.ofSqlPrivilege(privilege).orElse(Permission.DDL));
    }

    private void readSchemasAndProcedures() {
        for (String schema : queries.texts(
                "SELECT s.nspname FROM pg_catalog.pg_namespace s WHERE has_schema_privilege(s.oid, 'CREATE') AND "
                        + USERS_SCHEMA)) {
            held.add(
                    "CREATE",
                    "schema " + schema,
                    Set.of(Permission.DDL),
                    connection.tables().permitsSchema(schema));
        }
        List<Row> procedures = queries.rows("""
                SELECT s.nspname, p.proname, has_function_privilege(p.oid, 'EXECUTE') AND has_schema_privilege(s.oid, 'USAGE'),
                  p.prosecdef
                FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace s ON s.oid = p.pronamespace WHERE p.prokind = 'p' AND
                """ + USERS_SCHEMA);
        if (procedures.isEmpty()) {
            held.assume(Set.of(Permission.CALL));
        }
        for (Row procedure : procedures) {
            // Everyone may execute a procedure by default, but only SECURITY DEFINER lets it do more than its caller.
            if (procedure.flag(2) && procedure.flag(3)) {
                held.add(
                        "EXECUTE",
                        "procedure " + procedure.text(0) + "." + procedure.text(1),
                        Set.of(Permission.CALL),
                        true);
            } else if (procedure.flag(2)) {
                held.assume(Set.of(Permission.CALL));
            }
        }
    }

    private List<String> grants(String database) {
        GrantPlan plan = new GrantPlan(
                connection, new PostgresCatalog(queries, connection.tables().schemas()));
        String role = plan.account();
        String to = " TO " + role + ";";
        List<String> grants = new ArrayList<>();
        grants.add("CREATE ROLE " + role + " LOGIN PASSWORD <password>;");
        grants.add("GRANT CONNECT ON DATABASE " + plan.quoted(database) + to);
        for (String name : plan.schemas()) {
            String schema = "SCHEMA " + plan.quoted(name);
            grants.add("GRANT USAGE" + (plan.allows(Permission.DDL) ? ", CREATE" : "") + " ON " + schema + to);
            if (!plan.goesByTable()) {
                grants.add("GRANT " + plan.rowPrivileges() + " ON ALL TABLES IN " + schema + to);
                grants.add(
                        "ALTER DEFAULT PRIVILEGES IN " + schema + " GRANT " + plan.rowPrivileges() + " ON TABLES" + to);
            }
            if (plan.allows(Permission.INSERT)) {
                grants.add("GRANT USAGE ON ALL SEQUENCES IN " + schema + to);
            }
            if (plan.allows(Permission.CALL)) {
                grants.add("GRANT EXECUTE ON ALL PROCEDURES IN " + schema + to);
            }
        }
        if (plan.goesByTable()) {
            grants.addAll(plan.tableByTable(GrantPlan::rowPrivileges, role));
        }
        if (plan.allows(Permission.MAINTAIN)) {
            grants.add("GRANT pg_signal_backend, pg_read_all_stats" + to);
            grants.add(
                    "-- To vacuum a table, " + role + " needs its owner's role, or from PostgreSQL 17 MAINTAIN on it.");
        }
        if (plan.allows(Permission.DDL)) {
            grants.add("-- Only a table's owner may alter or drop it. To allow that, grant the owner's role to " + role
                    + ".");
        }
        return grants;
    }
}
