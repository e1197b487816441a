package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.catalog.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the engine's catalog. */
public final class SqlCatalogs {
    private SqlCatalogs() {}

    /**
     * Runs no query until the catalog is asked something.
     *
     * @param schema the call's schema; null for the database's default
     * @param onlySchema whether listings keep to that schema
     */
    public static Catalog open(
            ConnectionSpec connection, @Nullable String schema, boolean onlySchema, Queries queries) {
        List<String> covered = onlySchema && schema != null
                ? List.of(schema)
                : connection.tables().schemas();
        return switch (connection.engine()) {
            case POSTGRESQL -> new PostgresCatalog(queries, covered);
            case MYSQL, MARIADB -> new MysqlCatalog(queries, connection, covered);
            case SQLITE -> new SqliteCatalog(queries);
            case DB2 -> new Db2Catalog(queries, covered);
            case REDIS, MONGODB, ELASTICSEARCH -> throw new IllegalArgumentException("Not a SQL engine");
        };
    }
}
