package dev.sluice.example.duckdb;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.domain.name.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One query for each shape of row that {@link SqlStructure} asks for. */
final class DuckDbStructure extends SqlStructure {
    private static final String CONSTRAINTS = "(SELECT *, false AS internal FROM duckdb_constraints())";

    private final Sql covered;

    DuckDbStructure(Queries queries, Sql covered) {
        super(queries);
        this.covered = covered;
    }

    private Sql chosen(@Nullable TableName only) {
        return only == null
                ? covered
                : Sql.about(only, "lower(schema_name) = lower(?) AND lower(table_name) = lower(?)");
    }

    @Override
    protected List<Row> summaries(@Nullable TableName only) {
        return Sql.fill("SELECT * EXCLUDE (internal) FROM %s WHERE %s", Sql.of(DuckDbCatalog.TABLES), chosen(only))
                .rows(queries);
    }

    @Override
    protected List<Row> columns(@Nullable TableName only) {
        return Sql.fill("""
                SELECT schema_name, table_name, column_name, data_type, data_type, is_nullable, column_default, comment, NULL
                FROM duckdb_columns() WHERE %s ORDER BY column_index""", chosen(only)).rows(queries);
    }

    @Override
    protected List<Row> indexes(@Nullable TableName only) {
        return Sql.fill("""
                SELECT schema_name, table_name, constraint_name, unnest(constraint_column_names), constraint_type = 'PRIMARY KEY',
                  true, 'art', NULL, NULL
                FROM %s WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE') AND %s""", Sql.of(CONSTRAINTS), chosen(only)).rows(queries);
    }

    @Override
    protected List<Row> foreignKeyColumns(@Nullable TableName only) {
        return Sql.fill(
                        """
                SELECT schema_name, table_name, constraint_name, unnest(constraint_column_names),
                  schema_name, referenced_table, unnest(referenced_column_names), NULL, NULL, NULL
                FROM %s WHERE constraint_type = 'FOREIGN KEY' AND %s""",
                        Sql.of(CONSTRAINTS),
                        only == null
                                ? covered
                                : Sql.about(only, "schema_name = ? AND ? IN (table_name, referenced_table)"))
                .rows(queries);
    }
}
