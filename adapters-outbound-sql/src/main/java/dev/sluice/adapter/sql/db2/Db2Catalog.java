package dev.sluice.adapter.sql.db2;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlCatalog;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.adapter.sql.catalog.TypeNames;
import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.FunctionHazard;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.db2.Db2Dialect;
import dev.sluice.domain.value.Fields;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads Db2's SYSCAT views. They pad schema names with blanks, and hold -1 for a statistic that was never collected. */
final class Db2Catalog extends SqlCatalog {
    static final String NAME = "CAST(? AS VARCHAR(128))";
    static final String THE_TABLE = "t.TABSCHEMA = " + NAME + " AND t.TABNAME = " + NAME;

    static final String SUMMARY = """
            RTRIM(t.TABSCHEMA), t.TABNAME,
            CASE WHEN t.TYPE IN ('V', 'W') THEN 'view' WHEN t.TYPE = 'S' THEN 'materialized view'
              WHEN t.TYPE = 'A' THEN 'alias' WHEN t.TYPE = 'N' THEN 'nickname' WHEN t.TYPE = 'G' THEN 'temporary table'
              ELSE 'table' END,
            t.CARD, t.FPAGES * (SELECT s.PAGESIZE FROM SYSCAT.TABLESPACES s WHERE s.TBSPACEID = t.TBSPACEID), t.REMARKS""";

    static final String TYPE = """
            RTRIM(c.TYPENAME) || CASE
              WHEN c.TYPENAME = 'DECIMAL' THEN '(' || VARCHAR(c.LENGTH) || ',' || VARCHAR(c.SCALE) || ')'
              WHEN c.TYPENAME IN ('CHARACTER', 'VARCHAR', 'GRAPHIC', 'VARGRAPHIC', 'BINARY', 'VARBINARY')
                THEN '(' || VARCHAR(COALESCE(c.STRINGUNITSLENGTH, c.LENGTH)) || ')'
              ELSE '' END""";

    // A distinct type has the kind of the type that it was made from.
    static final String BASE_TYPE = """
            COALESCE((SELECT d.SOURCENAME FROM SYSCAT.DATATYPES d WHERE d.TYPESCHEMA = c.TYPESCHEMA
              AND d.TYPENAME = c.TYPENAME AND d.TYPEMODULENAME IS NULL), c.TYPENAME)""";

    // A bare name is sought in the current schema, then among public aliases. An alias may name another alias, and the
    // answer is the table at the end, with each alias on the way as a relative. So are an index's table and a typed
    // table's subtables and supertables.
    private static final String RESOLVE = """
            WITH asked (n, owner, name) AS (VALUES %s),
            chain (n, depth, owner, name, type, base_owner, base_name) AS (
              SELECT n, 0, t.TABSCHEMA, t.TABNAME, t.TYPE, t.BASE_TABSCHEMA, t.BASE_TABNAME FROM asked, SYSCAT.TABLES t
              WHERE t.TABNAME = asked.name AND (t.TABSCHEMA = COALESCE(NULLIF(asked.owner, ''), CURRENT SCHEMA)
                OR NULLIF(asked.owner, '') IS NULL AND t.TABSCHEMA = 'SYSPUBLIC' AND NOT EXISTS (
                  SELECT 1 FROM SYSCAT.TABLES own WHERE own.TABSCHEMA = CURRENT SCHEMA AND own.TABNAME = asked.name))
              UNION ALL SELECT n, depth + 1, t.TABSCHEMA, t.TABNAME, t.TYPE, t.BASE_TABSCHEMA, t.BASE_TABNAME
              FROM chain, SYSCAT.TABLES t WHERE depth < 100 AND t.TABSCHEMA = base_owner AND t.TABNAME = base_name),
            indexes AS (
              SELECT n, i.INDSCHEMA, i.INDNAME, i.TABSCHEMA, i.TABNAME FROM asked, SYSCAT.INDEXES i
              WHERE i.INDSCHEMA = COALESCE(NULLIF(asked.owner, ''), CURRENT SCHEMA) AND i.INDNAME = asked.name
                AND n NOT IN (SELECT n FROM chain))
            SELECT n, CASE WHEN owner IN ('SYSIBM', 'SYSCAT', 'SYSSTAT', 'SYSIBMADM') THEN 'system'
                WHEN c.HIDDEN = 'I' THEN 'invisible' ELSE 'table' END,
              RTRIM(owner), name, CASE WHEN c.HIDDEN <> 'S' THEN c.COLNAME END, %s, c.COLNO
            FROM chain JOIN SYSCAT.COLUMNS c ON c.TABSCHEMA = owner AND c.TABNAME = name WHERE type <> 'A'
            UNION ALL SELECT n, 'relative', RTRIM(owner), name, '', '', 0 FROM chain WHERE type = 'A'
            UNION ALL SELECT n, 'relative', RTRIM(other.SUB_SCHEMA), other.SUB_NAME, '', '', 0
            FROM chain, SYSCAT.HIERARCHIES own, SYSCAT.HIERARCHIES other
            WHERE own.METATYPE IN ('U', 'W') AND other.METATYPE = own.METATYPE
              AND (own.SUB_SCHEMA = owner AND own.SUB_NAME = name OR own.ROOT_SCHEMA = owner AND own.ROOT_NAME = name)
              AND other.ROOT_SCHEMA = own.ROOT_SCHEMA AND other.ROOT_NAME = own.ROOT_NAME
            UNION ALL SELECT n, 'relative', RTRIM(h.ROOT_SCHEMA), h.ROOT_NAME, '', '', 0 FROM chain, SYSCAT.HIERARCHIES h
            WHERE h.METATYPE IN ('U', 'W') AND h.SUB_SCHEMA = owner AND h.SUB_NAME = name
            UNION ALL SELECT n, 'table', RTRIM(INDSCHEMA), INDNAME, CAST(NULL AS VARCHAR(128)), '', 0 FROM indexes
            UNION ALL SELECT n, 'relative', RTRIM(TABSCHEMA), TABNAME, '', '', 0 FROM indexes
            UNION ALL SELECT n, 'generated', RTRIM(owner), name, '', '', 0 FROM chain WHERE type IN ('V', 'W', 'S') OR EXISTS (
              SELECT 1 FROM SYSCAT.COLUMNS g WHERE g.TABSCHEMA = owner AND g.TABNAME = name AND g.TEXT IS NOT NULL)
            UNION ALL SELECT 0, 'default', RTRIM(CURRENT SCHEMA), '', '', '', 0 FROM SYSIBM.SYSDUMMY1
            ORDER BY 7""";

    // Definitions are large objects, so the sorted query above only marks the tables that have any.
    // A materialized query table is in VIEWS too.
    private static final String DEFINITIONS = """
            SELECT %s, 'view', '', '', RTRIM(QUALIFIER), '', 0, TEXT FROM SYSCAT.VIEWS WHERE %s
            UNION ALL SELECT %s, 'generated', '', '', COLNAME, '', 0, SUBSTR(TEXT, LOCATE('(', TEXT)) FROM SYSCAT.COLUMNS t
            WHERE %s AND GENERATED <> ' ' AND LOCATE('(', TEXT) > 0""";

    private final Sql covered;

    Db2Catalog(Queries queries, List<String> schemas) {
        super(queries);
        this.covered = schemas.isEmpty() ? Sql.of("t.TABSCHEMA NOT LIKE 'SYS%'") : Sql.in("t.TABSCHEMA", schemas);
    }

    @Override
    public Dialect dialect() {
        return Db2Dialect.DB2;
    }

    @Override
    protected Sql resolving(List<TableName> names) {
        Stream<Sql> asked =
                Sql.numbered(names, (n, name) -> Sql.about(name, "(" + n + ", " + NAME + ", " + NAME + ")"));
        return Sql.fill(RESOLVE, Sql.join(", ", asked), Sql.of(BASE_TYPE));
    }

    @Override
    protected List<Row> fieldsIn(List<Row> resolved) {
        List<Sql> tables = resolved.stream()
                .filter(row -> row.text(1).equals("generated"))
                .map(row -> Sql.fill(
                        DEFINITIONS,
                        Sql.of(row.text(0)),
                        Sql.about(row.table(2), "VIEWSCHEMA = " + NAME + " AND VIEWNAME = " + NAME),
                        Sql.of(row.text(0)),
                        Sql.about(row.table(2), THE_TABLE)))
                .toList();
        return tables.isEmpty()
                ? List.of()
                : Sql.join(" UNION ALL ", tables.stream()).rows(queries);
    }

    @Override
    public Map<CalledFunction, FunctionHazard> hazards(Set<CalledFunction> called) {
        return Db2Functions.hazards(List.copyOf(called), queries);
    }

    @Override
    protected List<Row> defaults() {
        return Sql.fill("""
                SELECT RTRIM(c.TABSCHEMA), c.TABNAME, c.COLNAME, %s, VARCHAR(c."DEFAULT", 1000) FROM SYSCAT.COLUMNS c
                WHERE c."DEFAULT" IS NOT NULL AND c.TABSCHEMA NOT LIKE 'SYS%%'
                """, Sql.of(BASE_TYPE)).rows(queries);
    }

    @Override
    protected Column.Kind kind(String type) {
        return TypeNames.kind(type);
    }

    // Whether this is an HADR standby takes monitoring authority to learn, so it is left unsaid.
    @Override
    public Overview overview() {
        String version = queries.texts("SELECT SERVICE_LEVEL FROM TABLE (SYSPROC.ENV_GET_INST_INFO()) i")
                .getFirst();
        return new Overview(new Fields().put("version", version).build(), schemas(Sql.of("""
                SELECT RTRIM(SCHEMANAME), REMARKS FROM SYSCAT.SCHEMATA
                WHERE SCHEMANAME NOT LIKE 'SYS%' AND SCHEMANAME NOT IN ('NULLID', 'SQLJ')""")));
    }

    @Override
    protected Sql listing(boolean estimates) {
        return Sql.fill(
                "SELECT %s FROM SYSCAT.TABLES t WHERE t.TYPE NOT IN ('H', 'L') AND %s", Sql.of(SUMMARY), covered);
    }

    @Override
    protected Sql searching(List<Glob> patterns) {
        return Sql.fill("""
                SELECT RTRIM(t.TABSCHEMA), t.TABNAME, c.COLNAME, %s, c.REMARKS
                FROM SYSCAT.TABLES t JOIN SYSCAT.COLUMNS c ON c.TABSCHEMA = t.TABSCHEMA AND c.TABNAME = t.TABNAME
                WHERE %s AND %s""", Sql.of(TYPE), covered, Sql.like(patterns, "c.COLNAME", "c.REMARKS"));
    }

    @Override
    public SqlStructure whole() {
        return new Db2Structure(queries, covered);
    }
}
