package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.FactsOutdated;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Confirms kept facts in a read's own round trip. Only a plain table has a stamp, which holds all of its facts: the default
 * schema, the table's schema and name, and each column's type and name. A view, a relative, a generated column or a column
 * of a row type depends on more than that.
 */
final class TableStamps {
    // A mismatch divides by zero. That ends the transaction, so the statement behind it never runs.
    private static final String CONFIRM = """
            SELECT 1 / ((
              SELECT ARRAY[COALESCE(pg_catalog.current_schema(), '')::text, s.nspname::text, c.relname::text] || ARRAY(
                SELECT pg_catalog.concat(a.atttypid, CASE WHEN %s IS NULL THEN ' ' ELSE '=' END, a.attname)
                FROM pg_catalog.pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum)
              FROM %s
              WHERE c.oid = (SELECT pg_catalog.to_regclass($1::text)::oid) AND c.relkind IN ('r', 'p', 'f', 'S')
                AND NOT EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = c.oid OFFSET 0)
                AND NOT EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = c.oid OFFSET 0)
            ) IS NOT DISTINCT FROM $2::text[])::int""".formatted(PostgresFacts.GENERATED, PostgresFacts.RELATIONS);

    private static final String DIVISION_BY_ZERO = "22012";
    private static final String NO_PRIVILEGE = "42501";

    private final SideQuery confirm;
    private final boolean usable;
    private int unconfirmed;

    TableStamps(PostgresLink link, boolean prepared) {
        this.confirm = new SideQuery(link, "sluice_stamp", CONFIRM, prepared);
        if (prepared) {
            confirm.tryOut("NULL", "NULL");
        }
        this.usable = !prepared || confirm.isUsable();
    }

    /** From the rows of {@link PostgresFacts#resolving}. Empty unless every name leads to a plain table. */
    static Map<TableName, List<String>> of(List<TableName> names, List<Row> resolved) {
        String defaultSchema = "";
        List<Row> columns = new ArrayList<>();
        for (Row row : resolved) {
            if (row.text(1).equals("default")) {
                defaultSchema = row.text(2);
            } else if (isPlainColumn(row)) {
                columns.add(row);
            } else {
                return Map.of();
            }
        }
        Map<TableName, List<String>> stamps = new HashMap<>();
        for (Row column : columns) {
            List<String> stamp =
                    stamps.computeIfAbsent(names.get(Integer.parseInt(column.text(0))), _ -> new ArrayList<>());
            if (stamp.isEmpty()) {
                stamp.addAll(List.of(defaultSchema, column.text(2), column.text(3)));
            }
            stamp.add(column.text(8) + " " + column.text(4));
        }
        return stamps.size() == names.size() ? stamps : Map.of();
    }

    /** The columns of a function's result all have the position 0. */
    private static boolean isPlainColumn(Row row) {
        return row.text(1).equals("table")
                && row.optional(4) != null
                && PostgresFacts.kind(row.text(5)) != Column.Kind.COMPOSITE
                && !row.text(6).equals("0")
                && row.optional(7) == null;
    }

    /** The statement's search path must be in force. */
    void queue(Map<TableName, List<String>> stamps) {
        unconfirmed = stamps.size();
        if (unconfirmed > 0 && !usable) {
            throw new FactsOutdated();
        }
        stamps.forEach((name, stamp) -> confirm.queue(
                List.of(RequiredSettings.literal(PostgresFacts.quoted(name)), SideQuery.array(stamp)),
                _ -> unconfirmed--));
    }

    /** Throws if the failure is a stamp's. The caller's own statement can divide by zero too, but only after them. */
    void explain(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (unconfirmed > 0 && (state.equals(DIVISION_BY_ZERO) || state.equals(NO_PRIVILEGE))) {
            throw new FactsOutdated();
        }
    }
}
