package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.ChangeCatalog;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** PostgreSQL shows its whole catalog to every account, so only rows can be hidden. */
final class PostgresChangeCatalog implements ChangeCatalog {
    private static final Pattern PLANNED_ROWS = Pattern.compile(" rows=(\\d{1,18}) ");

    /** A change of a parent reaches its partitions and heirs. to_regclass would fail on a schema without USAGE. */
    private static final String FAMILY = """
            WITH RECURSIVE asked(schema, name) AS (SELECT ?::name, ?::name),
            target AS (
                SELECT c.oid, n.nspname, c.relname, c.relkind, c.relhassubclass
                FROM asked, pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relname = name AND CASE schema WHEN '' THEN c.oid = to_regclass(quote_ident(name)) ELSE n.nspname = schema END),
            family(oid) AS (
                SELECT oid FROM target UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = oid)
            """;

    /**
     * A key is not unique across the heirs of a table, so there it needs tableoid. A string's type goes without its
     * length, since a cast would cut a value that storing it refuses.
     */
    private static final String SHAPE = FAMILY + """
            , uniques AS (
                SELECT i.*, (SELECT relname::text FROM pg_catalog.pg_class WHERE oid = indexrelid) AS label,
                    CASE WHEN indisprimary THEN 0 ELSE indexrelid::bigint END AS rank,
                    indisexclusion OR to_jsonb(i) ->> 'indnullsnotdistinct' = 'true' OR EXISTS (
                        SELECT FROM unnest(indkey, indcollation) part(number, compared) WHERE compared <> (
                            SELECT attcollation FROM pg_catalog.pg_attribute WHERE attrelid = indrelid AND attnum = number)) AS loose
                FROM target JOIN pg_catalog.pg_index i ON indrelid = target.oid WHERE (indisunique OR indisexclusion) AND indisvalid)
            SELECT kind, a, b, c FROM (
                SELECT 'table' kind, nspname::text a, relname::text b, relkind NOT IN ('r', 'p') c, 0::bigint rank, 0::bigint place
                FROM target
                UNION ALL
                SELECT 'column', attname,
                    format_type(atttypid, CASE WHEN atttypid = ANY ('{varchar,bpchar,varchar[],bpchar[]}'::regtype[]) THEN -1 ELSE atttypmod END),
                    atthasdef AND to_jsonb(a) ->> 'attgenerated' <> '', 0, attnum
                FROM target JOIN pg_catalog.pg_attribute a ON attrelid = target.oid WHERE attnum > 0 AND NOT attisdropped
                UNION ALL
                SELECT 'unique', label, CASE WHEN indpred IS NULL THEN attname END, attnotnull AND indisunique, rank, place
                FROM uniques CROSS JOIN unnest(indkey) WITH ORDINALITY part(number, place)
                    LEFT JOIN pg_catalog.pg_attribute ON attrelid = indrelid AND attnum = number
                WHERE place <= array_length(indoption, 1)
                UNION ALL
                SELECT 'unique', label, 'tableoid', true, rank, 99 FROM uniques, target WHERE relkind = 'r' AND relhassubclass
                UNION ALL
                SELECT 'loose', label, '', true, 0, 0 FROM uniques WHERE loose
                UNION ALL
                SELECT 'heirs', '', '', true, 0, 0 FROM target WHERE relkind = 'r' AND relhassubclass
                UNION ALL
                SELECT 'related', '', '', true, 0, 0 FROM target
                WHERE relhassubclass OR EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = target.oid)
                UNION ALL
                SELECT 'trigger', tgname, event, tgtype & 1 = 0, 0, 0
                FROM family JOIN pg_catalog.pg_trigger ON tgrelid = family.oid
                    JOIN (VALUES (4, 'INSERT'), (8, 'DELETE'), (16, 'UPDATE')) events(bit, event) ON tgtype & bit > 0
                WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
                UNION ALL
                SELECT 'trigger', rulename, event, true, 0, 0
                FROM target JOIN pg_catalog.pg_rewrite ON ev_class = target.oid
                    JOIN (VALUES ('2', 'UPDATE'), ('3', 'INSERT'), ('4', 'DELETE')) events(type, event) ON ev_type::text = type
                UNION ALL
                SELECT 'rewritten', '', '', true, 0, 0 FROM target JOIN pg_catalog.pg_rewrite ON ev_class = target.oid
                UNION ALL
                SELECT 'filtered', '', '', true, 0, 0 FROM target WHERE row_security_active(oid)) shape
            ORDER BY rank, place, a""";

    /**
     * A key between partitioned tables has a copy for each partition, which must not count again. Names come from
     * subqueries, since planning a join of all these catalogs takes far longer than running it.
     */
    private static final String REFERENCING = FAMILY
            + """
            SELECT (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = k.connamespace),
                (SELECT relname FROM pg_catalog.pg_class WHERE oid = k.conrelid), k.conname,
                (SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = k.conrelid AND attnum = own),
                (SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = k.confrelid AND attnum = other),
                CASE k.confdeltype %1$s, CASE k.confupdtype %1$s
            FROM pg_catalog.pg_constraint k CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY part(own, other, place)
            WHERE k.contype = 'f' AND k.confrelid = ANY (ARRAY (SELECT oid FROM family)) AND NOT EXISTS (
                SELECT FROM pg_catalog.pg_constraint original
                WHERE original.oid = (to_jsonb(k) ->> 'conparentid')::oid AND original.confrelid IN (SELECT oid FROM family))
            ORDER BY k.oid, place""".formatted(
                            "WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE 'RESTRICT' END");

    private final Inquiry inquiry;

    PostgresChangeCatalog(Inquiry inquiry) {
        this.inquiry = inquiry;
    }

    @Override
    public TableShape shape(TableName name) {
        return new TableShape(name, inquiry.rows(about(SHAPE, name)));
    }

    @Override
    public List<ForeignKey> referencing(TableName parent) {
        return ForeignKey.of(inquiry.rows(about(REFERENCING, parent)));
    }

    @Override
    public boolean hidesTriggers(TableName table) {
        return false;
    }

    @Override
    public boolean hidesChildren(TableName parent) {
        return false;
    }

    @Override
    public boolean cascadesFireTriggers() {
        return true;
    }

    @Override
    public String lockClause(boolean exclusive) {
        return exclusive ? " FOR UPDATE" : " FOR NO KEY UPDATE";
    }

    @Override
    public String withoutTable() {
        return "";
    }

    /** The planner never runs a volatile function. */
    @Override
    public OptionalLong estimate(SqlText query, boolean harmless) {
        List<String> plan = new ArrayList<>();
        var _ = inquiry.attempt(
                new SqlBuilder().text("EXPLAIN ").part(query).statement(),
                Rows.asText(line -> plan.add(Objects.requireNonNullElse(line.getFirst(), ""))));
        return plan.stream()
                .limit(1)
                .flatMap(top -> PLANNED_ROWS.matcher(top).results())
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .findFirst();
    }

    private static SqlText about(String query, TableName table) {
        return SqlText.of(query, Objects.requireNonNullElse(table.schema(), ""), table.name());
    }
}
