package dev.sluice.adapter.sql.postgres;

import static dev.sluice.application.port.out.Check.Severity.NOTICE;
import static dev.sluice.application.port.out.Check.Severity.WARNING;

import dev.sluice.adapter.sql.catalog.CommonChecks;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.application.health.DuplicateIndexes;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The health checks of tables and indexes. They are run while tables are locked, so they call nothing that would wait for
 * one, as {@code pg_get_indexdef} does.
 */
final class PostgresTableChecks {
    private static final String OWN = "s.nspname !~ '^pg_' AND s.nspname <> 'information_schema'";
    private static final String TABLE = "s.nspname AS schema, c.relname AS table";
    private static final String RELATIONS =
            "pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace";
    private static final String INDEXES = RELATIONS + " " + """
            JOIN pg_catalog.pg_index i ON i.indrelid = c.oid JOIN pg_catalog.pg_class x ON x.oid = i.indexrelid""";
    private static final String NAME = "format('%I.%I', s.nspname, c.relname)";
    private static final String DROP = """
            format('DROP INDEX %s%I.%I', CASE WHEN x.relkind = 'i' THEN 'CONCURRENTLY ' END, s.nspname, x.relname)""";
    private static final String PAGE = "current_setting('block_size')::int8";
    private static final String ROWS = "GREATEST(c.reltuples::int8, pg_stat_get_live_tuples(c.oid))";
    private static final String LOCKED =
            "(SELECT relation FROM pg_catalog.pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL)";

    /** Each that is read stays locked until its query ends, and the server's table of locks is everyone's. */
    private static final int SEQUENCES_AT_ONCE = 500;

    /**
     * The columns that take the numbers of the sequence {@code c}: those that it fills, and the foreign keys to them, which
     * may be narrower. A default need not own its sequence, and one that computes, as {@code nextval('s') % 100} does, may
     * never reach its column's end. Every step goes by an index, since joins turn quadratic on a catalog's stale statistics.
     */
    private static final String TAKERS = """
            WITH filled AS (
              SELECT refobjid AS rel, refobjsubid AS num FROM pg_catalog.pg_depend
              WHERE classid = 1259 AND objid = c.oid AND refclassid = 1259 AND deptype IN ('a', 'i')
              UNION SELECT f.adrelid, f.adnum FROM pg_catalog.pg_depend d,
                LATERAL (SELECT * FROM pg_catalog.pg_attrdef WHERE oid = d.objid OFFSET 0) f
              WHERE d.refclassid = 1259 AND d.refobjid = c.oid AND d.classid = 2604 AND strpos(f.adbin::text, '{OPEXPR') = 0)
            SELECT rel, num, false AS refers FROM filled
            UNION SELECT k.conrelid, k.conkey[1], true FROM filled,
              LATERAL (SELECT objid FROM pg_catalog.pg_depend
                WHERE refclassid = 1259 AND refobjid = rel AND refobjsubid = num AND classid = 2606 OFFSET 0) d,
              LATERAL (SELECT * FROM pg_catalog.pg_constraint WHERE oid = d.objid OFFSET 0) k
            WHERE k.confrelid = rel AND k.confkey = ARRAY[num::int2]""";

    /**
     * One share of the sequences that could run out, once for each column that takes their numbers. The end is the
     * sequence's own, or the column's. A child table's columns are widened with its parent's.
     */
    private static final String SEQUENCES = """
            SELECT COALESCE(ts.nspname, s.nspname) AS schema, COALESCE(t.relname, c.relname) AS "table", a.attname, c.oid,
              q.seqincrement, q.seqstart, a.atttypid, a.attidentity, refers, %s AS name,
              CASE WHEN q.seqincrement > 0 THEN LEAST(q.seqmax, widest) ELSE GREATEST(q.seqmin, -widest) END AS last,
              has_sequence_privilege(c.oid, 'SELECT, USAGE') AND c.oid NOT IN %s
                AND (c.relpersistence = 'p' OR NOT pg_is_in_recovery()) AS readable
            FROM %s JOIN pg_catalog.pg_sequence q ON q.seqrelid = c.oid LEFT JOIN LATERAL (%s) takers ON true
            LEFT JOIN pg_catalog.pg_class t ON t.oid = rel
            LEFT JOIN pg_catalog.pg_namespace ts ON ts.oid = t.relnamespace
            LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = rel AND a.attnum = num,
            LATERAL (SELECT CASE a.atttypid WHEN 21 THEN 32767 WHEN 23 THEN 2147483647 END::int8 AS widest) type
            WHERE %s AND abs(hashoid(q.seqrelid)::int8) %% ?::int = ?::int AND NOT q.seqcycle
              AND COALESCE(a.attinhcount, 0) = 0
              AND (widest IS NOT NULL OR refers IS NOT TRUE AND q.seqmax::numeric - q.seqmin < 1e15)""".formatted(NAME, LOCKED, RELATIONS, TAKERS, OWN);

    private final Measurements sql;

    PostgresTableChecks(Measurements sql) {
        this.sql = sql;
    }

    List<Check> all() {
        return Stream.of(List.of(keyNearEnd()), indexes(), space())
                .flatMap(List::stream)
                .toList();
    }

    // An identity's sequence is widened with its column.
    private Check keyNearEnd() {
        String query = """
                SELECT * FROM (
                  SELECT schema, "table", attname AS column, CASE WHEN refers THEN 'foreign key' END AS kind,
                    CASE WHEN readable THEN COALESCE(floor(100
                      * (pg_sequence_last_value(oid)::numeric - seqstart) / NULLIF(last::numeric - seqstart, 0)), 0)
                    END AS used_percent,
                    concat_ws('; ', CASE WHEN atttypid IN (21, 23)
                        THEN format('ALTER TABLE %%I.%%I ALTER COLUMN %%I TYPE bigint', schema, "table", attname) END,
                      CASE WHEN refers IS NOT TRUE AND (COALESCE(attidentity, '') = '' OR atttypid = 20)
                        THEN format('ALTER SEQUENCE %%s AS bigint NO %%s', name, CASE WHEN seqincrement > 0 THEN 'MAXVALUE' ELSE 'MINVALUE' END) END) AS fix
                  FROM (%s) sequences OFFSET 0) measured
                WHERE COALESCE(used_percent > 0, true) ORDER BY kind NULLS FIRST""".formatted(SEQUENCES);
        Supplier<List<Value.Obj>> sequences = () -> {
            int count = Integer.parseInt(sql.rows("SELECT count(*) FROM pg_catalog.pg_sequence")
                    .getFirst()
                    .text(0));
            int shares = Math.ceilDiv(count, SEQUENCES_AT_ONCE);
            return IntStream.range(0, shares)
                    .mapToObj(share -> sql.figures(query, String.valueOf(shares), String.valueOf(share)))
                    .flatMap(List::stream)
                    .toList();
        };
        return CommonChecks.keyNearEnd()
                .needs("SELECT on every sequence, and none of them locked")
                .seesAllIf(() -> sequences.get().stream().allMatch(row -> row.get("used_percent") != null))
                .measures(sequences);
    }

    private List<Check> indexes() {
        return List.of(
                // An index is invalid while it is being built, too. Every role can see which tables the builder has
                // locked.
                Check.of("invalid_index", Topic.INDEXES)
                        .always(WARNING)
                        .why(
                                "Its build failed, so no read uses it, yet writes may pay for it. Drop it and build it anew.")
                        .measures(sql.of("""
                                SELECT %s, x.relname AS index, %s AS fix FROM %s WHERE %s AND NOT i.indisvalid
                                  AND c.oid NOT IN (SELECT relation FROM pg_catalog.pg_stat_progress_create_index
                                    JOIN pg_catalog.pg_locks USING (pid) WHERE relation IS NOT NULL)""".formatted(TABLE, DROP, INDEXES, OWN))),
                CommonChecks.unindexedForeignKey()
                        .by("rows")
                        .from(1_000, WARNING)
                        .measures(sql.of("""
                        SELECT %s, key.columns, %s AS rows,
                          format('CREATE INDEX CONCURRENTLY ON %%s (%%s)', %s, key.columns) AS fix
                        FROM %s JOIN (SELECT DISTINCT conrelid, conkey FROM pg_catalog.pg_constraint WHERE contype = 'f') k
                          ON k.conrelid = c.oid,
                        LATERAL (SELECT string_agg(quote_ident(attname), ', ' ORDER BY array_position(k.conkey, attnum)) AS columns
                          FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum = ANY (k.conkey)) key
                        WHERE %s AND c.relkind = 'r' AND NOT EXISTS (
                          SELECT FROM pg_catalog.pg_index i WHERE i.indrelid = c.oid AND i.indisvalid
                            AND (i.indpred IS NULL OR i.indpred::text LIKE '{NULLTEST%%nulltesttype 1%%')
                            AND (i.indkey::int2[])[0:LEAST(cardinality(k.conkey), i.indnkeyatts) - 1] <@ k.conkey
                            AND (i.indisunique OR i.indnkeyatts >= cardinality(k.conkey)))""".formatted(TABLE, ROWS, NAME, RELATIONS, OWN))),
                DuplicateIndexes.check(this::shapes),
                CommonChecks.unusedIndex().by("bytes").from(1 << 20, NOTICE).measures(sql.of("""
                        SELECT %s, x.relname AS index, x.relpages * %s AS bytes, (SELECT stats_reset::date
                            FROM pg_catalog.pg_stat_database WHERE datname = current_database()) AS counted_since, %s AS fix
                        FROM %s WHERE %s AND i.indisvalid AND NOT (i.indisunique OR i.indisexclusion OR x.relispartition)
                          AND x.relpages > 2 AND pg_stat_get_numscans(x.oid) = 0
                          AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint k
                            WHERE k.conrelid = c.oid AND k.contype = 'f' AND i.indkey[0] = ANY (k.conkey))""".formatted(
                                TABLE, PAGE, DROP, INDEXES, OWN))));
    }

    private List<Check> space() {
        return List.of(
                Check.of("dead_rows", Topic.SPACE)
                        .by("dead_percent")
                        .from(40, WARNING)
                        .why(
                                "Autovacuum is not keeping up, and reads wade through deleted rows. An old transaction can be why.")
                        .measures(sql.of("""
                                SELECT %s, dead AS dead_rows, 100 * dead / (dead + pg_stat_get_live_tuples(c.oid)) AS dead_percent,
                                  'VACUUM ' || %s AS fix
                                FROM %s, pg_stat_get_dead_tuples(c.oid) dead
                                WHERE %s AND c.relkind IN ('r', 'm') AND dead >= 10000""".formatted(TABLE, NAME, RELATIONS, OWN))),
                // A row takes 28 bytes beside its columns.
                Check.of("bloat", Topic.SPACE)
                        .by("empty_percent")
                        .from(60, NOTICE)
                        .why(
                                "By estimate its pages are mostly empty, and scans read them all. VACUUM FULL locks the table; pg_repack does not.")
                        .measures(sql.of("""
                                SELECT %1$s, c.relpages * %2$s AS bytes, 'VACUUM FULL ' || %3$s AS fix,
                                  floor(100 - 100 * GREATEST(c.reltuples, 0) * (28 + (SELECT sum(avg_width * (1 - null_frac))
                                      FROM pg_catalog.pg_stats WHERE schemaname = s.nspname AND tablename = c.relname AND NOT inherited))
                                    / (c.relpages * %2$s * COALESCE(substring(c.reloptions::text, 'fillfactor=(\\d+)')::int, 100) / 100)
                                  ) AS empty_percent
                                FROM %4$s WHERE %5$s AND c.relkind IN ('r', 'm') AND c.relpages >= 1000""".formatted(TABLE, PAGE, NAME, RELATIONS, OWN))),
                // The size of a table that is locked, or about to be, is what its last VACUUM or ANALYZE saw.
                Check.of("largest_tables", Topic.SPACE).by("bytes").measures(sql.of("""
                        SELECT %1$s, %2$s AS rows,
                          CASE WHEN c.oid IN %3$s THEN c.relpages * %4$s ELSE pg_total_relation_size(c.oid) END AS bytes,
                          CASE WHEN c.oid NOT IN %3$s THEN pg_indexes_size(c.oid) END AS index_bytes
                        FROM %5$s WHERE %6$s AND c.relkind IN ('r', 'm')""".formatted(
                                TABLE, ROWS, LOCKED, PAGE, RELATIONS, OWN))));
    }

    /** Expressions are compared as their trees, less their positions in the text. An index with INCLUDE matches only its like. */
    private List<DuplicateIndexes.Shape> shapes() {
        return sql.rows("""
                SELECT %s, x.relname, (SELECT string_agg(concat_ws(':', i.indkey[k], i.indclass[k], i.indcollation[k], i.indoption[k]),
                    ' ' ORDER BY k) FROM generate_series(0, i.indnkeyatts - 1) k),
                  concat_ws(' ', x.relam, CASE WHEN i.indnatts > i.indnkeyatts THEN i.indkey::text END,
                    md5(regexp_replace(concat(i.indexprs, '/', i.indpred), ':location -{0,1}\\d+', '', 'g'))),
                  x.relam = 403, CASE WHEN x.relispartition OR i.indisreplident OR i.indisclustered
                      OR x.oid IN (SELECT conindid FROM pg_catalog.pg_constraint) THEN 'CONSTRAINT'
                    WHEN i.indisunique THEN 'UNIQUE' ELSE 'NONE' END, %s
                FROM %s WHERE %s AND i.indisvalid
                  AND c.oid IN (SELECT indrelid FROM pg_catalog.pg_index GROUP BY indrelid, indkey[0] HAVING count(*) > 1)""".formatted(TABLE, DROP, INDEXES, OWN)).stream()
                .map(row -> new DuplicateIndexes.Shape(
                        row.table(0),
                        row.text(2),
                        List.of(row.text(3).split(" ", -1)),
                        row.text(4),
                        row.flag(5),
                        DuplicateIndexes.Duty.valueOf(row.text(6)),
                        row.text(7)))
                .toList();
    }
}
