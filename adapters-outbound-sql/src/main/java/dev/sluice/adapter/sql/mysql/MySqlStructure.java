package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.domain.name.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes tables on MySQL and MariaDB. Views of information_schema are joined here, for the servers do that slowly. */
final class MySqlStructure extends SqlStructure {
    private final MySqlCatalog catalog;
    private final boolean mariadb;
    private final List<String> schemas;
    private final MySqlPrograms programs;
    private final MySqlCheckConstraints checks;
    private final MySqlForeignKeys keys;

    MySqlStructure(Queries queries, MySqlCatalog catalog, boolean mariadb, List<String> schemas) {
        super(queries);
        this.catalog = catalog;
        this.mariadb = mariadb;
        this.schemas = schemas;
        this.programs = new MySqlPrograms(queries, catalog);
        this.checks = new MySqlCheckConstraints(queries, catalog, programs, mariadb);
        this.keys = new MySqlForeignKeys(queries, catalog, programs, schemas);
    }

    /** The query for one table or for all. It is given the condition on TABLE_SCHEMA and TABLE_NAME. */
    private Sql about(@Nullable TableName only, Function<Sql, Sql> query) {
        return only == null ? catalog.inEachSchema("TABLE_SCHEMA", query) : query.apply(MySqlCatalog.naming(only));
    }

    @Override
    protected List<Sql> describing(TableName table) {
        Stream<Sql> parts = Stream.of(
                summaryQuery(table),
                columnQuery(table),
                indexQuery(table),
                checks.query(table),
                programs.triggerQuery(table));
        return Stream.concat(parts, keys.firstQuery(table).stream()).toList();
    }

    @Override
    protected List<Sql> describingFurther(TableName table) {
        return keys.laterQueries(table);
    }

    @Override
    protected List<Sql> findingKeys(TableName table) {
        return List.of(indexQuery(table), columnQuery(table));
    }

    @Override
    protected List<Row> summaries(@Nullable TableName only) {
        return only == null ? allSummaries() : summaryQuery(only).rows(queries);
    }

    private Sql summaryQuery(TableName only) {
        Sql it = MySqlCatalog.naming(only);
        return Sql.fill("""
                SELECT %s, (SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE %s),
                  DATA_LENGTH AS data_bytes, INDEX_LENGTH AS index_bytes, ENGINE AS storage, TABLE_COLLATION AS `collation`,
                  CAST(CREATE_TIME AS CHAR) AS created, CAST(UPDATE_TIME AS CHAR) AS updated,
                  (SELECT MAX(CONCAT(PARTITION_METHOD, ' (', PARTITION_EXPRESSION, ')')) FROM information_schema.PARTITIONS
                   WHERE %s) AS partitioned_by,
                  (SELECT NULLIF(COUNT(PARTITION_NAME), 0) FROM information_schema.PARTITIONS WHERE %s) AS `partitions`
                FROM information_schema.TABLES WHERE %s""", MySqlCatalog.summaryCells(true), it, it, it, it);
    }

    // The server writes the database before every name in a view. Without it, two databases' views can be alike.
    private List<Row> allSummaries() {
        Map<TableName, String> views = texts(about(null, all -> Sql.fill("""
                SELECT TABLE_SCHEMA, TABLE_NAME, REPLACE(VIEW_DEFINITION, CONCAT('`', COALESCE(DATABASE(), ''), '`.`'), '`')
                FROM information_schema.VIEWS WHERE %s""", all)));
        Map<TableName, String> partitioning = texts(about(null, all -> Sql.fill("""
                SELECT DISTINCT TABLE_SCHEMA, TABLE_NAME, CONCAT(PARTITION_METHOD, ' (', PARTITION_EXPRESSION, ')')
                FROM information_schema.PARTITIONS WHERE %s AND PARTITION_NAME IS NOT NULL""", all)));
        return about(null, all -> Sql.fill("""
                SELECT %s, NULL, NULL AS partitioned_by, ENGINE AS storage, TABLE_COLLATION AS `collation`
                FROM information_schema.TABLES WHERE %s""", MySqlCatalog.summaryCells(false), all)).rows(queries).stream()
                .map(row -> row.with(6, views.get(row.table(0))).with(7, partitioning.get(row.table(0))))
                .toList();
    }

    private Map<TableName, String> texts(Sql tablesWithText) {
        Map<TableName, String> texts = new HashMap<>();
        tablesWithText.each(queries, row -> texts.put(row.table(0), row.text(2)));
        return texts;
    }

    @Override
    protected List<Row> columns(@Nullable TableName only) {
        return columnQuery(only).rows(queries);
    }

    private Sql columnQuery(@Nullable TableName only) {
        return Sql.fill(
                "%s ORDER BY 10",
                about(
                        only,
                        chosen -> Sql.fill(
                                """
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, COLUMN_TYPE AS kind, IS_NULLABLE,
                  IF(GENERATION_EXPRESSION <> '', CONCAT('generated always as (', %s, ')'),
                    CONCAT_WS(' ', %s, NULLIF(LOWER(TRIM(REPLACE(EXTRA, 'DEFAULT_GENERATED', ''))), ''))),
                  COLUMN_COMMENT, COLLATION_NAME, ORDINAL_POSITION
                FROM information_schema.COLUMNS WHERE %s""", catalog.expression("GENERATION_EXPRESSION"), catalog.defaultValue(), chosen)));
    }

    // Asking for a cardinality makes MySQL open the table.
    @Override
    protected List<Row> indexes(@Nullable TableName only) {
        return indexQuery(only).rows(queries);
    }

    private Sql indexQuery(@Nullable TableName only) {
        Sql expression = mariadb ? Sql.of("NULL") : catalog.expression("COALESCE(/*!80013 EXPRESSION, */ NULL)");
        String unused = mariadb
                ? "/*M!100600 , IF(IGNORED = 'YES', ' (ignored)', '') */"
                : "/*!80000 , IF(IS_VISIBLE = 'NO', ' (invisible)', '') */";
        return Sql.fill(
                "%s ORDER BY 5 DESC, 3, 10",
                about(
                        only,
                        chosen -> Sql.fill(
                                """
                SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, COALESCE(CONVERT(COLUMN_NAME USING utf8mb4), %s), INDEX_NAME = 'PRIMARY',
                  NON_UNIQUE = 0, CONCAT(LOWER(INDEX_TYPE) %s), %s,
                  CONCAT(COALESCE(CONCAT('(', SUB_PART, ')'), ''), IF(COLLATION = 'D', ' DESC', '')), SEQ_IN_INDEX
                FROM information_schema.STATISTICS WHERE %s""",
                                expression, Sql.of(unused), Sql.of(only == null ? "NULL" : "CARDINALITY"), chosen)));
    }

    @Override
    protected List<Row> foreignKeyColumns(@Nullable TableName only) {
        return keys.rows(only);
    }

    @Override
    protected List<Row> clauses(@Nullable TableName only) {
        return Stream.concat(checks.rows(only).stream(), programs.triggers(only).stream())
                .toList();
    }

    @Override
    public List<TableSummary> objectNames() {
        return programs.routineNames();
    }

    @Override
    public List<SchemaObject> objects(@Nullable TableName named) {
        return programs.routines(named).stream()
                .map(row -> object(row, Map.of()))
                .toList();
    }

    @Override
    public Set<String> unseenKinds() {
        return programs.unseenKinds(schemas);
    }

    @Override
    public List<String> otherSchemas() {
        return schemas.isEmpty()
                ? List.of()
                : queries
                        .texts("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME NOT IN "
                                + MySqlCatalog.SYSTEM + " ORDER BY 1")
                        .stream()
                        .filter(name -> !schemas.contains(name))
                        .toList();
    }

    @Override
    public List<TableName> tablesIn(String otherSchema) {
        return queries.list(
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?",
                List.of(otherSchema),
                row -> row.table(0));
    }
}
