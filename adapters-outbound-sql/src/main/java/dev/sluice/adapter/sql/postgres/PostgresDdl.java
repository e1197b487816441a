package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Consequence;
import dev.sluice.adapter.sql.session.Consequence.Remark;
import dev.sluice.adapter.sql.session.DdlCatalog;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.DdlAction;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What DDL does on PostgreSQL. */
final class PostgresDdl implements DdlCatalog {
    /**
     * Any function of these names that is volatile or not built in. An operator, a cast or a domain's check calls a
     * function without naming it, so one that is volatile counts wherever it is.
     */
    private static final String MAY_ACT = """
            SELECT 1 FROM pg_catalog.pg_proc p
            WHERE pg_catalog.lower(p.proname) = ANY (pg_catalog.string_to_array(?, E'\\n'))
                AND (p.provolatile = 'v' OR p.pronamespace <> 'pg_catalog'::regnamespace)
            UNION ALL
            SELECT 1 FROM pg_catalog.pg_depend d JOIN pg_catalog.pg_proc p ON p.oid = d.refobjid
            WHERE d.refclassid = 'pg_catalog.pg_proc'::regclass AND p.provolatile = 'v'
                AND (d.classid IN ('pg_catalog.pg_operator'::regclass, 'pg_catalog.pg_cast'::regclass)
                    OR d.classid = 'pg_catalog.pg_constraint'::regclass
                        AND d.objid IN (SELECT oid FROM pg_catalog.pg_constraint WHERE contypid <> 0))
            LIMIT 1""";

    /** Those of the table, or of an index's table, and of its partitions and TOAST tables. A partitioned index has no data. */
    private static final String INVALID_INDEXES = """
            WITH RECURSIVE named(oid) AS (SELECT pg_catalog.to_regclass(?)::oid), family(oid) AS (
                SELECT coalesce((SELECT indrelid FROM pg_catalog.pg_index WHERE indexrelid = oid), oid) FROM named
                UNION SELECT inhrelid FROM family JOIN pg_catalog.pg_inherits ON inhparent = oid)
            SELECT pg_catalog.format('%I.%I', n.nspname, x.relname)
            FROM family JOIN pg_catalog.pg_class t USING (oid)
                JOIN pg_catalog.pg_index i ON i.indrelid IN (t.oid, t.reltoastrelid) AND NOT i.indisvalid
                JOIN pg_catalog.pg_class x ON x.oid = i.indexrelid AND x.relkind = 'i'
                JOIN pg_catalog.pg_namespace n ON n.oid = x.relnamespace
            ORDER BY 1""";

    private final Inquiry inquiry;

    PostgresDdl(Inquiry inquiry) {
        this.inquiry = inquiry;
    }

    @Override
    public List<Consequence> consequences(DdlAction action, Predicate<Column> masked) {
        PostgresDependants dependants = new PostgresDependants(this, inquiry);
        return switch (action) {
            case DdlAction.Truncate truncate -> dependants.of(truncate);
            case DdlAction.DropTables drop -> dependants.of(drop);
            case DdlAction.DropColumn drop -> dependants.of(drop);
            case DdlAction.DropWithDependants drop -> dependants.of(drop);
            case DdlAction.Retype retype -> new PostgresRetype(this, inquiry, retype).consequences(masked);
            case DdlAction.Alter(TableName table) ->
                List.of(new Remark("Most forms of ALTER TABLE lock " + table.name()
                        + " against reads and writes until the transaction ends."));
            case DdlAction.BuildIndex(TableName table, boolean concurrently) ->
                List.of(
                        concurrently
                                ? new Consequence.Warning(
                                        null,
                                        "It runs outside a transaction, and may leave an invalid index if it fails.")
                                : new Remark("Writes to " + table.name()
                                        + " wait while the index is built. With CONCURRENTLY they would not."));
            default -> plainLosses(action);
        };
    }

    @Override
    public Dialect dialect() {
        return PostgresDialect.POSTGRESQL;
    }

    @Override
    public boolean onlyRead(Set<String> functions) {
        return inquiry.ifAllowed(SqlText.of(MAY_ACT, String.join("\n", functions)))
                .map(List::isEmpty)
                .orElse(false);
    }

    /** Else the DDL would wait for an open transaction, and then destroy values that the count could not see. */
    @Override
    public void holdStill(TableName table) {
        var _ = inquiry.ifAllowed(SqlText.of("LOCK TABLE " + quote(table) + " IN SHARE ROW EXCLUSIVE MODE"));
    }

    /** A table is a type too. Any schema counts, since a trigger's function may have a path of its own. */
    @Override
    public boolean isTaken(TableName name) {
        String query = """
                SELECT 1 FROM (SELECT relname, relnamespace FROM pg_catalog.pg_class
                  UNION ALL SELECT typname, typnamespace FROM pg_catalog.pg_type) named (name, home)
                WHERE name = ?::name AND home <> pg_catalog.pg_my_temp_schema()
                  AND NOT pg_catalog.pg_is_other_temp_schema(home)""";
        return !inquiry.rows(SqlText.of(query, name.name())).isEmpty();
    }

    @Override
    public String leftBehind(DdlAction.BuildIndex build) {
        List<Row> invalid = inquiry.rows(SqlText.of(INVALID_INDEXES, quote(build.table())));
        return invalid.stream()
                .map(row -> "The index " + row.text(0) + " is left invalid: queries do not use it, but writes may still"
                        + " maintain it. Remove it with DROP INDEX CONCURRENTLY " + row.text(0) + ".")
                .collect(Collectors.joining(" "));
    }
}
