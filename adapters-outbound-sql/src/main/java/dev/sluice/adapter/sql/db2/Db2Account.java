package dev.sluice.adapter.sql.db2;

import dev.sluice.adapter.common.account.HeldPrivileges;
import dev.sluice.adapter.sql.account.GrantPlan;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Db2 has no read-only mode, so the account is the only layer under the guard. Groups, roles and PUBLIC all count. */
final class Db2Account {
    private static final String AUTHORITIES = """
            SELECT AUTHORITY FROM TABLE (SYSPROC.AUTH_LIST_AUTHORITIES_FOR_AUTHID(SESSION_USER, 'U')) a
            WHERE 'Y' IN (D_USER, D_GROUP, D_PUBLIC, ROLE_USER, ROLE_GROUP, ROLE_PUBLIC, D_ROLE)""";

    private static final String PRIVILEGES = """
            SELECT * FROM (
              SELECT RTRIM(PRIVILEGE) AS privilege, RTRIM(COALESCE(NULLIF(OBJECTSCHEMA, ''), OBJECTNAME)) AS owner,
                CASE WHEN OBJECTTYPE = 'SCHEMA' THEN '' ELSE RTRIM(OBJECTNAME) END AS name
              FROM SYSIBMADM.PRIVILEGES
              WHERE OBJECTTYPE IN ('TABLE', 'VIEW', 'MATERIALIZED QUERY TABLE', 'NICKNAME', 'SCHEMA', 'PROCEDURE')
                AND (AUTHID IN (SESSION_USER, 'PUBLIC')
                  OR AUTHIDTYPE = 'G' AND AUTHID IN (SELECT * FROM TABLE (SYSPROC.AUTH_LIST_GROUPS_FOR_AUTHID(SESSION_USER)) g)
                  OR AUTHIDTYPE = 'R' AND AUTHID IN (
                    SELECT ROLENAME FROM TABLE (SYSPROC.AUTH_LIST_ROLES_FOR_AUTHID(SESSION_USER, 'U')) r))) p
            WHERE owner NOT LIKE 'SYS%' AND owner NOT IN ('NULLID', 'SQLJ')""";

    private final ConnectionSpec connection;
    private final Queries queries;

    Db2Account(ConnectionSpec connection, Queries queries) {
        this.connection = connection;
        this.queries = queries;
    }

    AccountReport examine() {
        HeldPrivileges held = new HeldPrivileges(connection);
        TableRules rules = connection.tables();
        for (String authority : queries.texts(AUTHORITIES)) {
            if (!authority.equals("CONNECT")) {
                record(held, authority, "the database", !authority.equals("DATAACCESS") || !rules.restrictsAnything());
            }
        }
        for (Row row : queries.rows(PRIVILEGES)) {
            TableName table = new TableName(row.text(1), row.text(2));
            if (table.name().isEmpty()) {
                record(held, row.text(0), "schema " + row.text(1), rules.permitsSchema(row.text(1)));
            } else {
                record(held, row.text(0), table.toString(), row.text(0).equals("EXECUTE") || rules.permits(table));
            }
        }
        String version = queries.texts("SELECT SERVICE_LEVEL FROM TABLE (SYSPROC.ENV_GET_INST_INFO()) i")
                .getFirst();
        return held.report(version, grants());
    }

    private static void record(HeldPrivileges held, String privilege, String object, boolean inBounds) {
        Set<Permission> gives = switch (privilege) {
            case "SELECT", "SELECTIN" -> Set.of(Permission.READ);
            case "INSERT", "INSERTIN" -> Set.of(Permission.INSERT);
            case "UPDATE", "UPDATEIN" -> Set.of(Permission.UPDATE);
            case "DELETE", "DELETEIN" -> Set.of(Permission.DELETE);
            case "EXECUTE", "EXECUTEIN" -> Set.of(Permission.CALL);
            case "ALTER",
                    "INDEX",
                    "REFERENCE",
                    "REFERENCES",
                    "CREATEIN",
                    "ALTERIN",
                    "DROPIN",
                    "CREATETAB",
                    "IMPLICIT_SCHEMA" -> Set.of(Permission.DDL);
            case "CONTROL" -> EnumSet.complementOf(EnumSet.of(Permission.CALL, Permission.MAINTAIN));
            case "DATAACCESS" -> EnumSet.complementOf(EnumSet.of(Permission.DDL, Permission.MAINTAIN));
            default -> Set.of();
        };
        if (gives.isEmpty()) {
            held.addPower(privilege + " on " + object);
        } else {
            held.add(privilege, object, gives, inBounds);
        }
    }

    private List<String> grants() {
        GrantPlan plan = new GrantPlan(
                connection, new Db2Catalog(queries, connection.tables().schemas()));
        String role = "ROLE " + plan.account();
        List<String> grants = new ArrayList<>();
        grants.add("CREATE " + role + ";");
        grants.add(
                "GRANT CONNECT" + (plan.allows(Permission.DDL) ? ", CREATETAB" : "") + " ON DATABASE TO " + role + ";");
        grants.addAll(plan.tableByTable(GrantPlan::rowPrivileges, role));
        for (String schema : plan.schemas()) {
            if (plan.allows(Permission.DDL)) {
                grants.add("GRANT CREATEIN, ALTERIN, DROPIN ON SCHEMA " + plan.quoted(schema) + " TO " + role + ";");
            }
            if (plan.allows(Permission.CALL)) {
                grants.add("GRANT EXECUTE ON PROCEDURE " + plan.quoted(schema) + ".* TO " + role + ";");
            }
        }
        grants.add("GRANT " + role + " TO USER <operating system user>;");
        return grants;
    }
}
