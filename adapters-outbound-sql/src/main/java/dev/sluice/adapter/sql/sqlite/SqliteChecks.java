package dev.sluice.adapter.sql.sqlite;

import static dev.sluice.application.port.out.Check.Severity.NOTICE;

import dev.sluice.adapter.sql.catalog.CommonChecks;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.application.health.DuplicateIndexes;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.guard.Topic;
import java.util.List;

/** The health checks of a file. SQLite keeps no record of sessions, of statements or of the use of an index. */
final class SqliteChecks {
    /** Each table's bytes, with its indexes. This reads every page. A join would read the schema again for each table. */
    static final String SIZES = """
            SELECT tbl_name, sum(bytes) AS bytes, sum(iif(type = 'index', bytes, 0)) AS index_bytes FROM (
              SELECT max(tbl_name) AS tbl_name, max(type) AS type, sum(pgsize) AS bytes FROM (
                SELECT name, NULL AS tbl_name, NULL AS type, pgsize FROM dbstat('main', 1)
                UNION ALL SELECT name, tbl_name, type, 0 FROM sqlite_schema WHERE rootpage > 0) GROUP BY name)
            WHERE tbl_name IS NOT NULL GROUP BY tbl_name""";

    private static final String OWN = "m.type = 'table' AND m.rootpage > 0 AND m.name NOT LIKE 'sqlite!_%' ESCAPE '!'";

    private SqliteChecks() {}

    static List<Check> all(Measurements sql) {
        return List.of(
                // A primary key that is the rowid has no index to list.
                CommonChecks.unindexedForeignKey().always(NOTICE).measures(sql.of("""
                        SELECT 'main' AS schema, m.name AS "table", group_concat(k."from", ', ' ORDER BY k.seq) AS columns,
                          format('CREATE INDEX "%%w_%%w" ON "%%w" (%%s)', m.name, group_concat(k."from", '_' ORDER BY k.seq), m.name,
                            group_concat(format('"%%w"', k."from"), ', ' ORDER BY k.seq)) AS fix
                        FROM sqlite_schema m, pragma_foreign_key_list(m.name) k WHERE %s GROUP BY m.name, k.id
                        HAVING NOT max(k."from" COLLATE NOCASE IN (
                          SELECT c.name FROM pragma_index_list(m.name) i, pragma_index_info(i.name) c
                            WHERE c.seqno = 0 AND c.name IS NOT NULL AND NOT i.partial
                          UNION ALL SELECT name FROM pragma_table_info(m.name) WHERE pk = 1))""".formatted(OWN))),
                DuplicateIndexes.check(() -> shapes(sql)),
                Check.of("bloat", Topic.SPACE)
                        .by("empty_percent")
                        .from(50, NOTICE)
                        .why(
                                "The file is mostly free pages. VACUUM copies the rest, and keeps writers waiting meanwhile.")
                        .measures(sql.of("""
                                SELECT freelist_count * page_size AS free_bytes, 100 * freelist_count / page_count AS empty_percent,
                                  'VACUUM' AS fix
                                FROM pragma_freelist_count, pragma_page_count, pragma_page_size WHERE free_bytes >= 8 << 20""")),
                Check.of("largest_tables", Topic.SPACE)
                        .by("bytes")
                        .measures(sql.of("SELECT 'main' AS schema, tbl_name AS \"table\", bytes, index_bytes FROM ("
                                + SIZES + ")")));
    }

    /** The pragmas give neither a predicate nor an expression, so an index that has one is like no other. */
    private static List<DuplicateIndexes.Shape> shapes(Measurements sql) {
        return sql.rows("""
                SELECT 'main', m.name, i.name, group_concat(c.cid || '/' || c."desc" || '/' || lower(c.coll), ' ' ORDER BY c.seqno),
                  iif(i.partial OR min(c.cid) < -1, i.name, ''),
                  CASE WHEN i.origin <> 'c' THEN 'CONSTRAINT' WHEN i."unique" THEN 'UNIQUE' ELSE 'NONE' END,
                  format('DROP INDEX "%%w"', i.name)
                FROM sqlite_schema m, pragma_index_list(m.name) i, pragma_index_xinfo(i.name) c
                WHERE %s AND c.key GROUP BY m.name, i.name""".formatted(OWN)).stream()
                .map(row -> new DuplicateIndexes.Shape(
                        row.table(0),
                        row.text(2),
                        List.of(row.text(3).split(" ", -1)),
                        row.text(4),
                        true,
                        DuplicateIndexes.Duty.valueOf(row.text(5)),
                        row.text(6)))
                .toList();
    }
}
