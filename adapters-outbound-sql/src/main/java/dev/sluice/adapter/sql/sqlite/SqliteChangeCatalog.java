package dev.sluice.adapter.sql.sqlite;

import dev.sluice.adapter.sql.session.ChangeCatalog;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import java.util.List;
import java.util.OptionalLong;

/** SQLite has no accounts to hide anything from, and no estimates. */
final class SqliteChangeCatalog implements ChangeCatalog {
    /**
     * An INTEGER PRIMARY KEY has no index of its own. Any other may hold NULLs, and then the rowid is the key. A
     * trigger's event is only in its text, so it counts for each event that is named before its body.
     */
    private static final String SHAPE = """
            WITH target AS (
                SELECT l.name, l.type, l.wr, s.sql FROM pragma_table_list(?) l JOIN sqlite_schema s ON s.name = l.name
                WHERE l.schema = 'main' AND s.type <> 'trigger')
            SELECT kind, a, b, c FROM (
                SELECT 'table' kind, 'main' a, name b, type = 'view' c, 0 rank, 0 place FROM target
                UNION ALL
                SELECT 'column', x.name, NULL, hidden > 1, 0, cid FROM target, pragma_table_xinfo(target.name) x
                UNION ALL
                SELECT 'defined', x.name, x.type, 0, 0, 0 FROM target, pragma_table_xinfo(target.name) x
                UNION ALL
                SELECT 'rewritten', '', '', 1, 0, 0 FROM target WHERE type IN ('virtual', 'shadow')
                UNION ALL
                SELECT 'unlisted', x.name, NULL, 0, 0, 0 FROM target, pragma_table_xinfo(target.name) x WHERE hidden > 0
                UNION ALL
                SELECT 'unique', '', x.name, 1, 0, 0 FROM target, pragma_table_xinfo(target.name) x
                WHERE pk = 1 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(target.name) WHERE origin = 'pk')
                UNION ALL
                SELECT 'unique', l.name, CASE WHEN NOT l.partial THEN i.name END, x."notnull" OR (wr AND origin = 'pk'),
                    CASE origin WHEN 'pk' THEN 0 ELSE l.seq + 1 END, i.seqno
                FROM target, pragma_index_list(target.name) l, pragma_index_info(l.name) i
                    LEFT JOIN pragma_table_xinfo(target.name) x ON x.cid = i.cid
                WHERE l."unique"
                UNION ALL
                SELECT 'collates', l.name, i.name, i.coll, 0, 0
                FROM target, pragma_index_list(target.name) l, pragma_index_xinfo(l.name) i WHERE l."unique" AND i.key
                UNION ALL
                SELECT 'unique', '_rowid_', '_rowid_', 1, 1e9, 0 FROM target WHERE type <> 'view' AND NOT wr
                UNION ALL
                SELECT 'trigger', s.name, column1, 0, 0, 0
                FROM target, sqlite_schema s, (VALUES ('INSERT'), ('UPDATE'), ('DELETE'))
                WHERE s.type = 'trigger' AND s.tbl_name = target.name COLLATE NOCASE
                    AND ' ' || upper(s.sql) GLOB '*[^A-Z0-9_]' || column1 || '[^A-Z0-9_]*ON[^A-Z0-9_]*[^A-Z0-9_]BEGIN[^A-Z0-9_]*'
                UNION ALL
                SELECT 'resolves', '', '', 1, 0, 0 FROM target, (VALUES ('IGNORE'), ('REPLACE'))
                WHERE upper(sql) GLOB '*[^A-Z0-9_]ON[^A-Z0-9_]*CONFLICT[^A-Z0-9_]*' || column1 || '*')
            ORDER BY rank, place""";

    /** A key that names no column refers to the parent's primary key. */
    private static final String REFERENCING = """
            SELECT 'main', s.name, k.id, k."from", (
                    SELECT p.name FROM pragma_table_xinfo(k."table") p
                    WHERE CASE WHEN k."to" IS NULL THEN p.pk = k.seq + 1 ELSE p.name = k."to" COLLATE NOCASE END),
                k.on_delete, k.on_update
            FROM sqlite_schema s, pragma_foreign_key_list(s.name) k
            WHERE s.type = 'table' AND k."table" = ? COLLATE NOCASE AND (SELECT foreign_keys FROM pragma_foreign_keys)
            ORDER BY s.name, k.id, k.seq""";

    private final Inquiry inquiry;

    SqliteChangeCatalog(Inquiry inquiry) {
        this.inquiry = inquiry;
    }

    @Override
    public TableShape shape(TableName name) {
        return new TableShape(name, inquiry.rows(SqlText.of(SHAPE, name.name())));
    }

    @Override
    public List<ForeignKey> referencing(TableName parent) {
        return ForeignKey.of(inquiry.rows(SqlText.of(REFERENCING, parent.name())));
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
        return "";
    }

    @Override
    public String withoutTable() {
        return "";
    }

    @Override
    public OptionalLong estimate(SqlText query, boolean harmless) {
        return OptionalLong.empty();
    }
}
