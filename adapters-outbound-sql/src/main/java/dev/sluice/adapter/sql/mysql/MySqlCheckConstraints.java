package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.domain.name.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tables' CHECK constraints. MySQL has had them since 8.0.16, with their tables in one view and their conditions in another. */
record MySqlCheckConstraints(Queries queries, MySqlCatalog catalog, MySqlPrograms programs, boolean mariadb) {
    Sql query(@Nullable TableName only) {
        if (mariadb) {
            return programs.about(only, "CONSTRAINT_SCHEMA", "TABLE_NAME", chosen -> Sql.fill("""
                    SELECT CONSTRAINT_SCHEMA, TABLE_NAME, 'check', CONSTRAINT_NAME, CHECK_CLAUSE, 0
                    FROM information_schema.CHECK_CONSTRAINTS WHERE %s""", chosen));
        }
        return programs.about(only, "TABLE_SCHEMA", "TABLE_NAME", chosen -> Sql.fill("""
                SELECT TABLE_SCHEMA, TABLE_NAME, 'check', CONSTRAINT_NAME,
                  CONCAT('' /*!80016 , IF(ENFORCED = 'NO', ' not enforced', '') */), 0
                FROM information_schema.TABLE_CONSTRAINTS WHERE %s AND CONSTRAINT_TYPE = 'CHECK'""", chosen));
    }

    List<Row> rows(@Nullable TableName only) {
        if (mariadb) {
            return catalog.ifPermitted(query(only)).orElse(List.of());
        }
        List<Row> checks = query(only).rows(queries);
        if (checks.isEmpty()) {
            return checks;
        }
        Map<TableName, String> conditions = new HashMap<>();
        Sql.fill(
                        "SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, %s FROM information_schema.CHECK_CONSTRAINTS WHERE %s AND %s",
                        catalog.expression("CHECK_CLAUSE"),
                        Sql.in(
                                "CONSTRAINT_SCHEMA",
                                Row.column(checks, 0).stream().distinct().toList()),
                        only == null ? Sql.of("TRUE") : Sql.in("CONSTRAINT_NAME", Row.column(checks, 3)))
                .each(queries, row -> conditions.put(row.table(0), row.text(2)));
        return checks.stream()
                .map(row ->
                        row.with(4, conditions.getOrDefault(new TableName(row.text(0), row.text(3)), "") + row.text(4)))
                .toList();
    }
}
