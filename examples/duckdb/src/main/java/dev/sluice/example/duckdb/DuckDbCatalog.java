package dev.sluice.example.duckdb;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlCatalog;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.adapter.sql.catalog.TypeNames;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Fields;
import java.util.List;

/** One query for each shape of row that {@link SqlCatalog} asks for. */
final class DuckDbCatalog extends SqlCatalog {
    static final String TABLES = """
            (SELECT schema_name, table_name, 'table', estimated_size, NULL, comment, NULL, internal FROM duckdb_tables()
            UNION ALL SELECT schema_name, view_name, 'view', NULL, NULL, comment, sql, internal FROM duckdb_views())
            AS t (schema_name, table_name, kind, tuples, bytes, comment, definition, internal)""";

    // Case never matters. A bare name may be in the call's schema, in main or among the engine's own, and the file's
    // name
    // may stand for a schema. Each table that a name could mean is reported, and the rules must permit them all.
    private static final String RESOLVE = """
            WITH asked (n, qualifier, name) AS (VALUES %s)
            SELECT n, if(internal, 'system', 'table'), schema_name, table_name, column_name, data_type, column_index, NULL
            FROM asked JOIN duckdb_columns() ON lower(table_name) = name
              AND (lower(schema_name) = qualifier OR qualifier IN ('', lower(database_name))
                AND schema_name IN (current_schema(), 'main', 'pg_catalog'))
            UNION ALL SELECT n, 'view', NULL, NULL, NULL, NULL, 0, sql FROM asked JOIN duckdb_views() ON lower(view_name) = name
              AND (lower(schema_name) = qualifier OR qualifier IN ('', lower(database_name))
                AND schema_name IN (current_schema(), 'main'))
            UNION ALL SELECT 0, 'default', current_schema(), NULL, NULL, NULL, 0, NULL ORDER BY 7""";

    private final Sql covered;

    DuckDbCatalog(Queries queries, List<String> schemas) {
        super(queries);
        this.covered =
                Sql.fill("NOT internal AND %s", schemas.isEmpty() ? Sql.of("true") : Sql.in("schema_name", schemas));
    }

    @Override
    public Dialect dialect() {
        return DuckDbDialect.DUCKDB;
    }

    @Override
    public Overview overview() {
        String version = queries.texts("SELECT 'DuckDB ' || version()").getFirst();
        return new Overview(
                new Fields().put("version", version).build(),
                schemas(Sql.of(
                        "SELECT schema_name, comment FROM duckdb_schemas() WHERE database_name = current_database()")));
    }

    @Override
    protected Sql resolving(List<TableName> names) {
        return Sql.fill(
                RESOLVE,
                Sql.join(", ", Sql.numbered(names, (n, name) -> Sql.about(name, "(" + n + ", lower(?), lower(?))"))));
    }

    @Override
    protected Column.Kind kind(String type) {
        return TypeNames.kind(type);
    }

    @Override
    protected Sql listing(boolean estimates) {
        return Sql.fill("SELECT * FROM " + TABLES + " WHERE %s", covered);
    }

    @Override
    protected Sql searching(List<Glob> patterns) {
        return Sql.fill(
                "SELECT schema_name, table_name, column_name, data_type, comment FROM duckdb_columns() WHERE %s AND %s",
                covered, Sql.like(patterns, "column_name", "comment"));
    }

    @Override
    public SqlStructure whole() {
        return new DuckDbStructure(queries, covered);
    }
}
